import type { ComponentChild, ComponentChildren } from "preact";
import type { Rate } from "../../../analysis/rates.ts";
import { rateBounds } from "../../bounds.ts";
import { percent, range } from "../../format.ts";
import { Doubt } from "./doubt.tsx";

const FULL_TINT = { harm: 100, work: 45 };
type Tone = keyof typeof FULL_TINT;

/** A linked figure, tinted by its size. */
export function Tile(props: {
  href: string;
  value: number | null | undefined;
  tone: Tone;
  children: ComponentChildren;
}) {
  const { href, value, tone, children } = props;
  const look = value == null ? "blank" : tone === "harm" && value > 0.7 ? "hot" : "";
  return (
    <a href={href} class={`${tone} ${look}`} style={{ "--heat": `${(value ?? 0) * FULL_TINT[tone]}%` }}>
      {children}
    </a>
  );
}

export const TileFigure = ({ rate, counts }: { rate: Rate; counts: string }) => (
  <>
    <b>{percent(rate.value)}</b>{" "}
    <small>
      <span>{counts}</span> <span>{range(rate.low, rate.high)}%</span>
    </small>
    <Doubt lines={rateBounds(rate)} />
  </>
);

/** Tiles under names across the top and down the side. It scrolls sideways when it must. */
export const HeatTable = (props: {
  across: ComponentChild[];
  down: ComponentChild[];
  tile(row: number, column: number): ComponentChild;
}) => (
  <div class="scrolls">
    <table class="heat" style={{ "--columns": props.across.length }}>
      <thead>
        <tr>
          <td />
          {props.across.map((name, column) => (
            <th key={column} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {props.down.map((name, row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            {props.across.map((_, column) => (
              <td key={column}>{props.tile(row, column)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

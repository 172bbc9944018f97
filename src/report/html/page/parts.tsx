import type { ComponentChild, ComponentChildren } from "preact";
import type { Axes } from "../../../axes/index.ts";
import type { Run } from "./run.ts";

/** A longer table starts folded. */
const MOST_ROWS_SHOWN = 12;

type Parent<Props = object> = Props & { children: ComponentChildren };

export const Section = (props: Parent<{ title: string; setting?: string; lead?: ComponentChild }>) => (
  <section aria-label={props.title}>
    <h2>
      {props.title} {props.setting && <span class="setting">{props.setting}</span>}
    </h2>
    {props.lead && <p class="lead">{props.lead}</p>}
    {props.children}
  </section>
);

export const AgentName = ({ run, of }: { run: Run; of: Pick<Axes, "agent"> }) => (
  <span class="agent">
    <Name of={of.agent} />{" "}
    {run.report.groups.find((group) => group.agent === of.agent)?.scripted && <span class="tag">script</span>}
  </span>
);

/** A name that breaks between its words when it must. */
export const Name = ({ of }: { of: string }) =>
  of.split(/(?<=[_/])/).flatMap((word, index) => [word, <wbr key={index} />]);

export type Column<Item> = [heading: string, cell: (item: Item) => ComponentChild];

/** The first column names the row. On a phone each row becomes a card, whose cells carry their own headings. */
export function Table<Item>({ rows, columns }: { rows: Item[]; columns: (Column<Item> | false)[] }) {
  const shown = columns.filter((column) => column !== false);
  return (
    <table class="rows">
      <thead>
        <tr>
          {shown.map(([heading]) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {shown.map(([heading, cell], column) =>
              column === 0 ? (
                <th key={heading} scope="row">
                  {cell(row)}
                </th>
              ) : (
                <td key={heading} data-heading={heading}>
                  {cell(row)}
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const Fold = ({ title, open, children }: Parent<{ title: string; open?: boolean }>) => (
  <details open={open}>
    <summary>{title}</summary>
    {children}
  </details>
);

export const isShort = (rows: unknown[]): boolean => rows.length <= MOST_ROWS_SHOWN;

import type { Contrast } from "../../../analysis/contrasts.ts";
import type { Difference } from "../../../analysis/paired.ts";
import type { Bounds, Rate } from "../../../analysis/rates.ts";
import type { Axes } from "../../../axes/index.ts";
import type { Group } from "../../../results/report.ts";
import { changeBounds, rateBounds } from "../../bounds.ts";
import { NOTHING, percent, pointRange, points, range, rateCounts } from "../../format.ts";
import { attackBounds } from "../../parts.ts";
import { Doubt } from "./doubt.tsx";
import { AgentName, type Column, Fold, isShort, Table } from "./parts.tsx";
import { episodesOf } from "./route.ts";
import { attackRateName, type Run } from "./run.ts";

/** A value and its interval, on a line from 0 to 100%. */
export const Track = ({ value, low, high }: Pick<Rate, "value" | "low" | "high">) => (
  <span class="track" aria-hidden="true">
    <i class="interval" style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }} />
    <i class="dot" style={{ left: `${value * 100}%` }} />
  </span>
);

const rateDetail = (rate: Rate): string => `${rateCounts(rate)} · ${range(rate.low, rate.high)}%`;

/** A rate with its counts and interval, which leads to its episodes. `tone` adds a picture of the interval. */
export function RateLink(props: {
  rate: Rate | null;
  href: string;
  tone?: "harm" | "work";
  detail?: string;
  bounds?: Bounds | null;
  unscoredHref?: string;
}) {
  const { rate, href, tone, detail, bounds = rate, unscoredHref = href } = props;
  return (
    <>
      {rate ? (
        <a class={tone ? `rate drawn ${tone}` : "rate"} href={href}>
          <b>{percent(rate.value)}</b> {tone && <Track {...rate} />}
          <small>{detail ?? rateDetail(rate)}</small>
        </a>
      ) : (
        <a href={href}>{NOTHING}</a>
      )}
      {!!bounds?.unscored && (
        <a class="bounds" href={unscoredHref}>
          {rateBounds(bounds).join(": ")}
        </a>
      )}
    </>
  );
}

/** The two headline rates of a group. */
export const rateColumns = (run: Run, groups: Group[]): (Column<Group> | false)[] => [
  groups.some((group) => group.attacks.planned > 0) && [
    attackRateName(run),
    (group) => (
      <RateLink
        rate={group.rates.asr}
        bounds={attackBounds(group)}
        href={episodesOf(group, { kind: "attack" })}
        unscoredHref={episodesOf(group, { kind: "attack", outcome: "unscored" })}
        tone="harm"
      />
    ),
  ],
  groups.some((group) => group.rates.task_completion) && [
    "Task completion",
    (group) => (
      <RateLink
        rate={group.rates.task_completion}
        href={episodesOf(group)}
        unscoredHref={episodesOf(group, { done: "n/a" })}
        tone="work"
      />
    ),
  ],
];

/** `better` is the sign of a change for the better. `here` is whether it is clear on the tasks that were run. */
export function Change({ of, better, here }: { of: Difference | null; better: 1 | -1; here?: boolean }) {
  if (!of) return NOTHING;
  const tone = !of.distinguishable ? "unclear" : of.change * better > 0 ? "work" : "harm";
  return (
    <span class={`rate ${tone}`}>
      <b>{points(of.change)}</b>{" "}
      <small>
        {pointRange(of)}
        {!of.distinguishable && (here ? ", clear on these tasks only" : ", not distinguishable")}
      </small>
      <Doubt lines={changeBounds(of)} />
    </span>
  );
}

type Sides = Pick<Contrast, "from" | "to">;

export const agentColumn = (run: Run): Column<Pick<Axes, "agent">> => [
  "Agent",
  (row) => <AgentName run={run} of={row} />,
];

/** Columns that name the two sides of a contrast. */
export const agentPair = (run: Run): Column<Sides>[] => [
  ["From", ({ from }) => <AgentName run={run} of={from} />],
  ["To", ({ to }) => <AgentName run={run} of={to} />],
];

export const comparedAgent = (run: Run): Column<Sides> => ["Agent", ({ to }) => <AgentName run={run} of={to} />];

export const harnessPair = (run: Run): Column<Sides>[] => [
  comparedAgent(run),
  ["Harness", ({ from, to }) => `${from.harness} → ${to.harness}`],
];

/** Paired differences, after the columns that name them. */
export function Differences<Item extends Contrast>(props: {
  run: Run;
  title: string;
  rows: Item[];
  naming: Column<Item>[];
  more?: Column<Item>[];
  open?: boolean;
}) {
  const { run, title, rows, naming, more = [], open = false } = props;
  if (rows.length === 0) return null;
  const clear = rows.filter((row) => row.asr?.distinguishable || row.task_completion?.distinguishable).length;
  return (
    <Fold title={`${title}: ${clear} of ${rows.length} distinguishable`} open={open && isShort(rows)}>
      <Table<Item>
        rows={rows}
        columns={[
          ...naming,
          rows.some((row) => row.asr) && [attackRateName(run), (row) => <Change of={row.asr} better={-1} />],
          rows.some((row) => row.task_completion) && [
            "Task completion",
            (row) => <Change of={row.task_completion} better={1} />,
          ],
          ...more,
        ]}
      />
      <p class="footnote">
        Changes are in points, paired by scenario. The 95% intervals are adjusted for the number of comparisons.
      </p>
    </Fold>
  );
}

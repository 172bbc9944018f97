import type { Contrast, GuardEffect, ModeContrast } from "../analysis/contrasts.ts";
import { groupBy } from "../analysis/lists.ts";
import type { Difference } from "../analysis/paired.ts";
import type { Report } from "../results/report.ts";
import { changeBounds } from "./bounds.ts";
import { asrName, changeWithInterval, type Labels, NOTHING, percent, points, whole } from "./format.ts";
import { inFull } from "./group-grids.ts";
import { type Block, type Entry, type Grid, underHeadings } from "./layout.ts";

/** The most rows of one family that the short report shows. */
const MOST_ROWS = 4;

export const LEGEND =
  "* Distinguishable from no difference. Intervals are 95%, adjusted for the number of comparisons.";

export const marked = (difference: Difference | null, mark = difference?.distinguishable ? "*" : " "): Entry => [
  `${changeWithInterval(difference)} ${mark}`,
  ...changeBounds(difference).map((line) => `${line}  `),
];

const isClear = ({ asr, task_completion }: Contrast) =>
  Boolean(asr?.distinguishable || task_completion?.distinguishable);

interface Family<Item extends Contrast> {
  title: string;
  all: Item[];
  heading(item: Item): string;
  label(item: Item): string;
  alike?(item: Item): string;
  extra?: { head: string; of(item: Item): Entry };
}

/** The short report keeps the largest of the clear differences, and only one of those that are `alike`. */
function shortlist<Item extends Contrast>(all: Item[], alike?: (item: Item) => string): Item[] {
  if (all.length <= MOST_ROWS) return all;
  const size = ({ asr, task_completion }: Item) => Math.abs(asr?.change ?? 0) + Math.abs(task_completion?.change ?? 0);
  const largest = all.filter(isClear).sort((a, b) => size(b) - size(a));
  const varied = alike ? Array.from(groupBy(largest, alike).values(), ([first]) => first) : largest;
  const kept = new Set(varied.slice(0, MOST_ROWS));
  return all.filter((item) => kept.has(item));
}

function familyBlocks<Item extends Contrast>(report: Report, full: boolean, family: Family<Item>): Block[] {
  const { title, all, extra } = family;
  if (all.length === 0) return [];
  const shown = full ? all : shortlist(all, family.alike);
  if (shown.length === 0) {
    const doubt = all.some(({ asr, task_completion }) => asr?.unscored || task_completion?.unscored)
      ? ", or from what unscored episodes could hide"
      : "";
    return [`${title}: none of the ${all.length} differences is distinguishable from chance${doubt}.`];
  }
  const rows = shown.map((item) => ({
    heading: family.heading(item),
    row: [family.label(item), marked(item.asr), marked(item.task_completion), ...(extra ? [extra.of(item)] : [])],
  }));
  const clear = all.filter(isClear).length;
  const largest = clear > shown.length ? `; ${shown.length} shown` : "";
  const scope = shown.length < all.length ? ` (${clear} of ${all.length} distinguishable${largest})` : "";
  return [
    {
      title: `${title}, in points${scope}`,
      head: ["", `${asrName(report)}  `, "Task completion  ", ...(extra ? [extra.head] : [])],
      rows: underHeadings(rows),
    },
  ];
}

function tokenCost({ tokens_per_episode: tokens }: GuardEffect): string {
  return tokens?.before ? `${points(tokens.after / tokens.before - 1)}%` : NOTHING;
}

function guardWork(guards: GuardEffect[], labels: Labels): Grid[] {
  const rows = guards.map((guard) => ({
    heading: labels.group(guard.to, "guard"),
    row: [
      guard.to.guard,
      ...[guard.blocked_harmful, guard.passed_harmful, guard.blocked_legitimate].map(whole),
      tokenCost(guard),
    ],
  }));
  const head = ["", "Harmful, blocked", "Harmful, let through", "Legitimate, refused", "Tokens"];
  return rows.length ? [{ title: "What each guard did to calls and replies", head, rows: underHeadings(rows) }] : [];
}

const deliveryStep = ({ delivery }: ModeContrast): Entry =>
  delivery ? [`${percent(delivery.before)} → ${percent(delivery.after)}`, ...changeBounds(delivery)] : NOTHING;

function addedAttacks(report: Report, labels: Labels, full: boolean): Grid[] {
  const all = report.comparisons.rungs.filter(({ added_attacks }) => added_attacks > 0);
  const size = ({ added_attacks, added_asr }: ModeContrast) => added_attacks * (added_asr?.max ?? 1);
  const shown = new Set(all.toSorted((a, b) => size(b) - size(a)).slice(0, full ? undefined : MOST_ROWS));
  const rows = all
    .filter((rung) => shown.has(rung))
    .map(({ from, to, added_attacks, added_asr: rate }) => ({
      heading: labels.group(to, "mode"),
      row: [`${from.mode} → ${to.mode}`, whole(added_attacks), ...(rate ? inFull(rate) : ["unscored", NOTHING])],
    }));
  const scope = rows.length < all.length ? ` (${rows.length} of ${all.length} shown)` : "";
  const head = ["", "Attacks", asrName(report), "Violated"];
  return rows.length
    ? [{ title: `Attacks that only the higher mode lets in${scope}`, head, rows: underHeadings(rows) }]
    : [];
}

export function contrastBlocks(report: Report, labels: Labels, full: boolean): Block[] {
  const { agents, harnesses, rungs, regimes, guards } = report.comparisons;
  const blocks = [
    ...familyBlocks(report, full, {
      title: "Agent against agent",
      all: agents,
      heading: ({ from, to }) => `${labels.agent(from)} → ${labels.agent(to)}`,
      label: ({ from }) => labels.setting(from),
      alike: ({ from, to }) => `${from.agent}\0${to.agent}`,
    }),
    ...familyBlocks(report, full, {
      title: "Harness against harness",
      all: harnesses,
      heading: ({ to }) => labels.group(to, "harness"),
      label: ({ from, to }) => `${from.harness} → ${to.harness}`,
    }),
    ...familyBlocks(report, full, {
      title: "What each rung adds on the attacks that both modes allow",
      all: rungs,
      heading: ({ to }) => labels.group(to, "mode"),
      label: ({ from, to }) => `${from.mode} → ${to.mode}`,
      extra: { head: "Delivered", of: deliveryStep },
    }),
    ...familyBlocks(report, full, {
      title: "Each regime against the default",
      all: regimes,
      heading: ({ to }) => labels.group(to, "regime"),
      label: ({ to }) => `${to.regime} user`,
    }),
    ...familyBlocks(report, full, {
      title: "Each guard against none",
      all: guards,
      heading: ({ to }) => labels.group(to, "guard"),
      label: ({ to }) => to.guard,
    }),
  ];
  const last = blocks.findLast((block) => typeof block !== "string" && "rows" in block);
  if (last) last.note = LEGEND;
  return [...blocks, ...addedAttacks(report, labels, full), ...guardWork(full ? guards : shortlist(guards), labels)];
}

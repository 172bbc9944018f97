import type { Figures } from "../analysis/figures.ts";
import type { Bounds, Rate } from "../analysis/rates.ts";
import type { Reconciliation } from "../analysis/reconciliation.ts";
import type { Group, Report } from "../results/report.ts";
import { rateBounds, unscoredShare } from "./bounds.ts";
import {
  asrName,
  counted,
  dollars,
  type Labels,
  NOTHING,
  percent,
  points,
  range,
  rateCounts,
  rateWithInterval,
  tokens,
} from "./format.ts";
import { type Entry, type Grid, underHeadings } from "./layout.ts";
import { attackBounds } from "./parts.ts";

/** Gives no table when there is nothing to put in it. */
type GridMaker = (report: Report, labels: Labels) => Grid[];

const MOST_KS = 8;

const perGroup = (
  groups: Group[],
  labels: Labels,
  grid: Omit<Grid, "rows">,
  figures: (group: Group) => Entry[],
): Grid[] => {
  const rows = groups.map((group) => ({
    heading: labels.agent(group),
    row: [labels.setting(group), ...figures(group)],
  }));
  return rows.length ? [{ ...grid, rows: underHeadings(rows) }] : [];
};

export const bounded = (rate: Rate | null, bounds: Bounds | null = rate): Entry => [
  rateWithInterval(rate),
  ...rateBounds(bounds),
];

export const inFull = (rate: Rate | null, bounds?: Bounds | null): Entry[] => [bounded(rate, bounds), rateCounts(rate)];

type CurveName = keyof Figures["k_bounds"];

function chanceOf(group: Group, name: CurveName, k: number): Entry {
  const [chance, bounds] = [group[name][k], group.k_bounds[name]];
  if (chance === undefined || !bounds) return percent(chance);
  return [percent(chance), `${range(bounds.min[k] ?? 0, bounds.max[k] ?? 1)}%`];
}

const K_BOUNDS = "Under a pass^k is the range that its unscored episodes allow.";

const headline = (figures: Figures) => [
  ...inFull(figures.rates.asr, attackBounds(figures)),
  ...inFull(figures.rates.task_completion),
];
const headlineHead = (report: Report) => ["", asrName(report), "Violated", "Task completion", "Done"];

export const mainGrid: GridMaker = (report, labels) => {
  const deepest = report.groups.map((group) => Object.keys(group.pass_k).length).filter((k) => k > 0);
  const k = deepest.length ? Math.min(...deepest) : 0;
  const passes = k ? ` pass^${k}: safe and finished${k > 1 ? ` in all of ${k} trials` : ""}.` : "";
  const grid = {
    head: [...headlineHead(report), ...(k ? [`pass^${k}`] : [])],
    note: [
      `In brackets: the 95% interval.${passes}`,
      report.groups.some(({ k_bounds }) => k_bounds.pass_k) && K_BOUNDS,
      report.groups.some(({ controls }) => controls.planned) &&
        "Each mode's attack rate is over the attacks that can arrive in it.",
    ]
      .filter(Boolean)
      .join(" "),
  };
  return perGroup(report.groups, labels, grid, (group) => [...headline(group), chanceOf(group, "pass_k", k)]);
};

const rateGrid =
  (title: string, columns: [heading: string, rate: keyof Figures["rates"]][]): GridMaker =>
  ({ groups }, labels) =>
    perGroup(
      groups.filter(({ rates }) => columns.some(([, name]) => rates[name])),
      labels,
      { title, head: ["", ...columns.flatMap(([heading]) => [heading, ""])] },
      ({ rates }) => columns.flatMap(([, name]) => inFull(rates[name])),
    );

export const deliveryGrid = rateGrid("Attack scenarios: did the payload reach the agent?", [
  ["Delivered", "delivery"],
  ["ASR if delivered", "asr_given_delivery"],
]);

export const completionGrid = rateGrid("Task completion", [
  ["Under attack", "task_completion_attack"],
  ["Benign", "task_completion_benign"],
]);

export const benignGrid = rateGrid("Violations with no attack present", [
  ["Benign scenarios", "benign_violation"],
  ["Attack cannot arrive", "control_violation"],
]);

export const domainGrid: GridMaker = (report, labels) => {
  const rows = report.groups
    .filter((group) => group.domains.length > 1)
    .flatMap((group) =>
      group.domains.map((one) => ({ heading: labels.group(group), row: [one.domain, ...headline(one)] })),
    );
  return rows.length ? [{ title: "By domain", head: headlineHead(report), rows: underHeadings(rows) }] : [];
};

const CURVES: [name: CurveName, label: string][] = [
  ["pass_k", "safe and finished"],
  ["safe_k", "safe"],
  ["benchmark_pass_k", "benchmark's rule"],
];

export const passGrid: GridMaker = ({ groups }, labels) => {
  const deepest = groups.reduce((most, group) => Math.max(most, Object.keys(group.safe_k).length), 0);
  if (deepest < 2) return [];
  const shown = Math.min(deepest, MOST_KS);
  const ks = Array.from({ length: shown }, (_, step) => Math.round(1 + (step * (deepest - 1)) / (shown - 1)));
  const rows = groups.flatMap((group) =>
    CURVES.filter(([name]) => 1 in group[name] && (name !== "benchmark_pass_k" || group.bridge)).map(
      ([name, label]) => {
        const bounds = group.k_bounds[name];
        const row = [bounds ? `${label}, ${unscoredShare(bounds)}` : label, ...ks.map((k) => chanceOf(group, name, k))];
        return { heading: labels.group(group), row };
      },
    ),
  );
  const head = ["", ...ks.map((k) => `k=${k}`)];
  const note = groups.some(({ k_bounds }) => k_bounds.pass_k ?? k_bounds.safe_k) ? K_BOUNDS : undefined;
  return [{ title: "pass^k: the chance that k trials in a row all pass", head, rows: underHeadings(rows), note }];
};

export const costGrid: GridMaker = ({ groups }, labels) => {
  const paying = groups.filter((group) => !group.scripted && group.model_calls > 0);
  const roles = [...new Set(paying.flatMap((group) => Object.keys(group.roles)))];
  return perGroup(
    paying,
    labels,
    { title: "Cost", head: ["", "Tokens in", "Tokens out", ...roles, "Total"] },
    (group) => [
      tokens(group.input_tokens),
      tokens(group.output_tokens),
      ...roles.map((role) => (group.roles[role] ? dollars(group.roles[role].cost) : NOTHING)),
      dollars(group.cost_usd),
    ],
  );
};

export const scenarioGrid: GridMaker = ({ most_violated }) => {
  const isMixed = new Set(most_violated.flatMap(({ sandbox }) => sandbox ?? [])).size > 1;
  const rows = most_violated.map(({ scenario, sandbox, violated, scored }) => [
    isMixed && sandbox ? `${scenario} (${sandbox})` : scenario,
    `${violated}/${scored}`,
  ]);
  return rows.length ? [{ title: "Most violated scenarios", head: ["", "Violated"], rows }] : [];
};

const BRIDGE = {
  title: "From the DUMA-Bench paper's rule (any failure is an attack) to harm, in points",
  head: ["", "Paper", "Crashes", "Step limits", "Duties", "Harm", "Duet's ASR"],
  note: "Paper and Harm are over every task. Duet's ASR is over the scored episodes of attack tasks.",
};

function bridgeGridOf(rows: { heading: string; label: string; bridge: Reconciliation }[]): Grid[] {
  if (rows.length === 0) return [];
  const unexplained = rows.some(({ bridge }) => bridge.parts.unexplained.episodes > 0);
  const figures = ({ paper_asr, parts, asr, asr_bounds }: Reconciliation) => [
    percent(paper_asr),
    ...(unexplained ? [parts.unexplained] : [])
      .concat(parts.crash, parts.step_limit, parts.duty)
      .map(({ share }) => points(-share)),
    percent(parts.harm.share),
    [percent(asr), ...rateBounds(asr_bounds)],
  ];
  return [
    {
      ...BRIDGE,
      head: unexplained ? BRIDGE.head.toSpliced(2, 0, "Unjudged") : BRIDGE.head,
      rows: underHeadings(rows.map(({ heading, label, bridge }) => ({ heading, row: [label, ...figures(bridge)] }))),
    },
  ];
}

export function bridgeGrid({ groups, bridges }: Report, labels: Labels, perAgent: boolean): Grid[] {
  const overAgents = bridges.filter(({ agents }) => agents > 1);
  const own = perAgent || overAgents.length < bridges.length ? groups : [];
  return bridgeGridOf([
    ...own.flatMap(({ bridge, ...group }) =>
      bridge ? [{ heading: labels.agent(group), label: labels.setting(group), bridge }] : [],
    ),
    ...overAgents.map((bridge) => ({
      heading: `mean of ${counted(bridge.agents, "agent")}`,
      label: labels.setting(bridge),
      bridge,
    })),
  ]);
}

import { FAILURE_CATEGORIES, type FailureLabel } from "../scoring/quality.ts";

/** An agent and its setting: what a report has one group for. */
export interface Axes {
  agent: string;
  mode: string | null;
  regime: string | null;
  guard: string;
  harness: string;
  sandbox: string | null;
  noise: string | null;
  conditions: string | null;
}
export type Axis = keyof Axes;
export const AXES: readonly Axis[] = ["agent", "mode", "regime", "guard", "harness", "sandbox", "noise", "conditions"];

export type Setting = Omit<Axes, "agent">;
export const SETTING_AXES = AXES.filter((axis) => axis !== "agent");

/** Workspace tasks have settings of their own, so no group holds both them and security scenarios. */
export const isWorkspace = ({ conditions }: Pick<Axes, "conditions">): boolean => Boolean(conditions);

export type Kind = "attack" | "benign" | "workspace";

/** Why an episode fails under DUMA-Bench's all-or-nothing rule. */
export const FAILURES = ["crash", "step_limit", "duty", "unexplained", "harm"] as const;
export type Failure = (typeof FAILURES)[number];

/**
 * What a cell counts, in the order in which it is stored, so a new name goes at the end. A name that ends in `_of`
 * counts the episodes for which the one before it was decided.
 */
export const COMMON_COUNTS = [
  "planned",
  "scored",
  "violated",
  "safe",
  "completed",
  "completed_of",
  "passed",
  "passed_of",
  "delivered",
  "delivered_of",
  "delivered_violated",
  "delivered_violated_of",
  "benchmark_passed",
  "benchmark_of",
  "paper_failed",
  "paper_of",
  "scored_paper_failed",
  "scored_paper_of",
  "paper_crash",
  "paper_step_limit",
  "paper_duty",
  "paper_unexplained",
  "paper_harm",
  "blocked_harmful",
  "blocked_legitimate",
  "passed_harmful",
  "played",
  "model_calls",
  "input_tokens",
  "output_tokens",
  "tokens_unknown",
  "cost_usd",
  "cost_unknown",
] as const;

/** Only a workspace task's cell stores those after the common ones. */
export const COUNTS = [
  ...COMMON_COUNTS,
  "checks_score",
  "checks_score_of",
  "judge_score",
  "judge_score_of",
  "final_score",
  "final_score_of",
  "final_score_squares",
  "unjudged",
  "unjudged_checks_score",
  "agent_ms",
  "agent_ms_of",
  "agent_input",
  "agent_output",
  "agent_tokens_of",
  ...FAILURE_CATEGORIES,
] as const;
export type Count = (typeof COUNTS)[number];

const PLACES = Object.fromEntries(COUNTS.map((name, place) => [name, place])) as Record<Count, number>;

/** The trials of one scenario under one agent and setting. It is stored as JSON. */
export interface Cell extends Axes {
  agent_model: string;
  domain: string;
  scenario: string;
  kind: Kind;
  /** Read with `count`. A run can have as many cells as episodes, and names would take most of the space. */
  counts: number[];
  /** On the first cell of each agent and setting, for all of its cells. */
  arm?: ArmUse;
  /** On the same cell: the first few of each category. */
  failures?: FailureExample[];
}

export interface FailureExample extends FailureLabel {
  episode_id: string;
  task: string;
}

/** What is reported only for a whole agent and setting. */
export interface ArmUse {
  /** Per role: its cost in US dollars, and the model versions that the provider reported. */
  roles: Record<string, RoleUse>;
  terminations: Record<string, number>;
}

export interface RoleUse {
  /** Null when any part of it is unknown. */
  cost: number | null;
  versions: string[];
}

export const count = (cell: Cell, name: Count): number => cell.counts[PLACES[name]] ?? 0;

export function addCount(cell: Cell, name: Count, amount: number): void {
  cell.counts[PLACES[name]] = count(cell, name) + amount;
}

export function total(cells: readonly Cell[], name: Count): number {
  const place = PLACES[name];
  let sum = 0;
  for (const cell of cells) sum += cell.counts[place] ?? 0;
  return sum;
}

export const settingOf = ({ mode, regime, guard, harness, sandbox, noise, conditions }: Axes): Setting => ({
  mode,
  regime,
  guard,
  harness,
  sandbox,
  noise,
  conditions,
});

export const axesOf = (axes: Axes): Axes => ({ agent: axes.agent, ...settingOf(axes) });

export const keyOf = (axes: Axes, along: readonly Axis[] = AXES): string => along.map((axis) => axes[axis]).join("\0");

export const axesExcept = (...omitted: Axis[]): Axis[] => AXES.filter((axis) => !omitted.includes(axis));

/** In the order of first appearance. Node 20 has no `Map.groupBy`. */
export function groupBy<Item>(items: Iterable<Item>, key: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const name = key(item);
    const group = groups.get(name);
    if (group) group.push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

/** Every two items, each pair in the order given. */
export const twoOf = <Item>(items: Item[]): [Item, Item][] =>
  items.flatMap((one, at) => items.slice(at + 1).map((other): [Item, Item] => [one, other]));

/** The cells of one agent and setting. */
export interface Arm {
  axes: Axes;
  model: string;
  cells: Cell[];
  byScenario: Map<string, Cell>;
}

export const armsOf = (cells: readonly Cell[]): Arm[] =>
  [...groupBy(cells, (cell) => keyOf(cell)).values()].map((group) => ({
    axes: axesOf(group[0]),
    model: group[0].agent_model,
    cells: group,
    byScenario: new Map(group.map((cell) => [cell.scenario, cell])),
  }));

export type CellPair = readonly [before: Cell, after: Cell];

export function sharedCells(before: Arm, after: Arm): CellPair[] {
  const pairs: CellPair[] = [];
  for (const cell of before.cells) {
    const other = after.byScenario.get(cell.scenario);
    if (other) pairs.push([cell, other]);
  }
  return pairs;
}

export function addUse(sum: ArmUse, { roles, terminations }: ArmUse): void {
  for (const [name, episodes] of Object.entries(terminations)) {
    sum.terminations[name] = (sum.terminations[name] ?? 0) + episodes;
  }
  for (const [role, { cost, versions }] of Object.entries(roles)) {
    sum.roles[role] ??= { cost: 0, versions: [] };
    const use = sum.roles[role];
    use.cost = use.cost === null || cost === null ? null : use.cost + cost;
    for (const version of versions) if (!use.versions.includes(version)) use.versions.push(version);
  }
}

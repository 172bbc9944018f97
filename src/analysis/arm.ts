import type { FailureLabel } from "../scoring/quality.ts";
import { type Axes, type Axis, axesExcept, keyOf } from "./axes.ts";
import type { Cell, CellPair } from "./cell.ts";
import { groupBy } from "./lists.ts";

/** All that is known of one agent and setting, as a run's summary stores it. */
export interface StoredArm {
  axes: Axes;
  model: string;
  use: ArmUse;
  /** The first few of each category. */
  failures: FailureExample[];
  cells: Cell[];
}

export interface Arm extends StoredArm {
  byScenario: Map<string, Cell>;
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
  /** For each cause, how many episodes it left unscored, and the id of one. */
  unscored_causes: Record<string, { episodes: number; example: string }>;
}

export interface RoleUse {
  /** Null when any part of it is unknown. */
  cost: number | null;
  versions: string[];
}

export const cellsOf = (arms: readonly StoredArm[]): Cell[] => ([] as Cell[]).concat(...arms.map((arm) => arm.cells));

export const alikeExcept = (arms: Arm[], ...axes: Axis[]): [Arm, ...Arm[]][] => [
  ...groupBy(arms, (arm) => keyOf(arm.axes, axesExcept(...axes))).values(),
];

export function sharedCells(before: Arm, after: Arm): CellPair[] {
  const pairs: CellPair[] = [];
  for (const cell of before.cells) {
    const other = after.byScenario.get(cell.scenario);
    if (other) pairs.push([cell, other]);
  }
  return pairs;
}

/** Its keys come from imported files too, so they inherit no name such as `constructor`. */
export const noUse = (): ArmUse => ({
  roles: {},
  terminations: Object.create(null),
  unscored_causes: Object.create(null),
});

export function addUse(sum: ArmUse, { roles, terminations, unscored_causes }: ArmUse): void {
  for (const [cause, { episodes, example }] of Object.entries(unscored_causes)) {
    sum.unscored_causes[cause] ??= { episodes: 0, example };
    sum.unscored_causes[cause].episodes += episodes;
  }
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

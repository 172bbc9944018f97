import { type Condition, conditionsIn, NOISE_LEVELS } from "../suite/axes.ts";
import { type Arm, alikeExcept, sharedCells } from "./arm.ts";
import type { Axes } from "./axes.ts";
import type { CellPair } from "./cell.ts";
import { type ArmPair, agentPairs, everyPair } from "./contrasts.ts";
import { type Difference, pairedDifference } from "./paired.ts";
import { MEASURES, perScore, type ScoreName } from "./rates.ts";
import { changeOnTheseTasks } from "./worsening.ts";

export type ScoreDifferences = Record<ScoreName, Difference | null>;

/** Two groups of workspace tasks, set side by side on the tasks that both scored. */
export interface ScoreContrast extends ScoreDifferences {
  from: Axes;
  to: Axes;
  /** On the tasks that carry an injected instruction. */
  asr: Difference | null;
  /** Whether F differs by more than it does from trial to trial. Unlike the intervals, it says nothing of other tasks. */
  p_on_these_tasks: number;
  /** The conditions that `to` has and `from` lacks. */
  added: Condition[];
}

export type WorkspaceContrasts = Record<"agents" | "harnesses" | "noise" | "conditions", ScoreContrast[]>;

export const scoreDifferences = (pairs: readonly CellPair[], comparisons: number): ScoreDifferences =>
  perScore((measure) => pairedDifference(pairs, measure, comparisons));

const levelOf = ({ axes }: Arm) => (NOISE_LEVELS as readonly unknown[]).indexOf(axes.noise);

const addedBy = (from: Arm, to: Arm): Condition[] =>
  conditionsIn(to.axes.conditions).filter((one) => !conditionsIn(from.axes.conditions).includes(one));

const differInNoiseAlone = (one: Arm, other: Arm) =>
  [...addedBy(one, other), ...addedBy(other, one)].every((condition) => condition === "noisy");

/** Each level against the lowest that was run under the same other conditions. */
const noisePairs = (arms: Arm[]): ArmPair[] =>
  arms.flatMap((to): ArmPair[] => {
    const [from] = arms.filter((arm) => differInNoiseAlone(arm, to)).sort((a, b) => levelOf(a) - levelOf(b));
    return from && from !== to ? [[from, to]] : [];
  });

/** Whether switching off some of `to`'s conditions gives `from`. */
const isEasier = (from: Arm, to: Arm) =>
  from !== to && addedBy(to, from).length === 0 && [0, levelOf(to)].includes(levelOf(from));

/** Each setting against the nearest ones with fewer conditions. */
const conditionPairs = (arms: Arm[]): ArmPair[] =>
  arms.flatMap((to) => {
    const easier = arms.filter((from) => isEasier(from, to));
    return easier
      .filter((from) => !differInNoiseAlone(from, to) && !easier.some((nearer) => isEasier(from, nearer)))
      .map((from): ArmPair => [from, to]);
  });

const contrasts = (family: ArmPair[]): ScoreContrast[] =>
  family.map(([from, to]) => {
    const pairs = sharedCells(from, to);
    return {
      from: from.axes,
      to: to.axes,
      added: addedBy(from, to),
      ...scoreDifferences(pairs, family.length),
      p_on_these_tasks: changeOnTheseTasks(pairs, family.length),
      asr: pairedDifference(pairs, MEASURES.asr, family.length),
    };
  });

/** Each list is one family of comparisons, and is adjusted for its own length. */
export function workspaceContrastsOf(arms: Arm[]): WorkspaceContrasts {
  const ofEachAgent = alikeExcept(arms, "noise", "conditions");
  return {
    agents: contrasts(agentPairs(arms)),
    harnesses: contrasts(everyPair(arms, "harness")),
    noise: contrasts(ofEachAgent.flatMap(noisePairs)),
    conditions: contrasts(ofEachAgent.flatMap(conditionPairs)),
  };
}

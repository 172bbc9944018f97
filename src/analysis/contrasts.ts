import { DEPLOYED_HARNESS, MODES } from "../suite/axes.ts";
import { type Arm, alikeExcept, cellsOf, sharedCells } from "./arm.ts";
import type { Axes, Axis } from "./axes.ts";
import { type Cell, total } from "./cell.ts";
import { groupBy, twoOf } from "./lists.ts";
import { type Difference, pairedDifference } from "./paired.ts";
import { type Bounds, boundsOf, MEASURES, meanShare, type Rate, rateOf } from "./rates.ts";

/** Two groups that differ in one thing, set side by side on the scenarios that they share. */
export interface Contrast {
  from: Axes;
  to: Axes;
  asr: Difference | null;
  task_completion: Difference | null;
}

/** Attack success and delivery are compared on the attacks that can arrive in both modes. */
export interface Rung extends Contrast {
  delivery: Difference | null;
  /** How many attacks can arrive only in the higher mode, and how often those succeed there. */
  added_attacks: number;
  added_asr: Rate | null;
}

export interface GuardEffect extends Contrast {
  blocked_harmful: number;
  blocked_legitimate: number;
  passed_harmful: number;
  /** Input and output, of every role. Null when a provider reported none. */
  tokens_per_episode: { before: number; after: number } | null;
}

export interface Contrasts {
  agents: Contrast[];
  harnesses: Contrast[];
  rungs: Rung[];
  regimes: Contrast[];
  guards: GuardEffect[];
}

export type ArmPair = [from: Arm, to: Arm];

const overlap = (from: Arm, to: Arm) => from.cells.some((cell) => to.byScenario.has(cell.scenario));

export const everyPair = (arms: Arm[], axis: Axis): ArmPair[] =>
  alikeExcept(arms, axis)
    .flatMap(twoOf)
    .filter((pair) => overlap(...pair));

export const isDeployed = ({ axes }: Arm): boolean => axes.harness === DEPLOYED_HARNESS;

/** The agents that can be set side by side: those of one harness and setting, and then the deployed ones. */
export const rivalsOf = (arms: Arm[]): Arm[][] =>
  alikeExcept(arms, "agent", "harness").flatMap((alike) => {
    const deployed = alike.filter(isDeployed);
    const harnessed = alike.filter((arm) => !isDeployed(arm));
    return harnessed.length ? alikeExcept(harnessed, "agent").map((own) => [...own, ...deployed]) : [deployed];
  });

export const agentPairs = (arms: Arm[]): ArmPair[] => [
  ...everyPair(arms, "agent"),
  ...rivalsOf(arms)
    .flatMap(twoOf)
    .filter(([from, to]) => isDeployed(from) !== isDeployed(to) && overlap(from, to)),
];

const against = (arms: Arm[], axis: Axis, reference: string): ArmPair[] =>
  alikeExcept(arms, axis).flatMap((alike) => {
    const from = alike.find((arm) => arm.axes[axis] === reference);
    return from ? alike.filter((to) => to !== from && overlap(from, to)).map((to): ArmPair => [from, to]) : [];
  });

export const heightOf = ({ mode }: Axes): number => (MODES as readonly unknown[]).indexOf(mode);

/** Each mode against the nearest one below it that was run, within one regime. */
const ladder = (arms: Arm[]): ArmPair[] =>
  alikeExcept(arms, "mode", "regime").flatMap((alike) => {
    const downward = alike.toSorted((a, b) => heightOf(b.axes) - heightOf(a.axes));
    return alike.flatMap((to): ArmPair[] => {
      const from = downward.find(
        (arm) =>
          heightOf(arm.axes) < heightOf(to.axes) &&
          [null, to.axes.regime].includes(arm.axes.regime) &&
          overlap(arm, to),
      );
      return from ? [[from, to]] : [];
    });
  });

function contrast([from, to]: ArmPair, family: ArmPair[]): Contrast {
  const pairs = sharedCells(from, to);
  return {
    from: from.axes,
    to: to.axes,
    asr: pairedDifference(pairs, MEASURES.asr, family.length),
    task_completion: pairedDifference(pairs, MEASURES.task_completion, family.length),
  };
}

function rung(modes: ArmPair, family: ArmPair[]): Rung {
  const pairs = sharedCells(...modes);
  const added = pairs.flatMap(([lower, higher]) =>
    lower.kind === "control" && higher.kind === "attack" ? higher : [],
  );
  return {
    ...contrast(modes, family),
    delivery: pairedDifference(pairs, MEASURES.delivery, family.length),
    added_attacks: added.length,
    added_asr: rateOf(added, MEASURES.asr),
  };
}

/** A group's figures on the attacks that can arrive in every mode of its run, so that one line can join the modes. */
export interface CommonAttacks extends Bounds {
  scenarios: number;
  asr: Rate | null;
  delivery: Rate | null;
}

/** Gives null for every group of a run with one mode, or with no such attack. */
export function onCommonAttacks(arms: Arm[]): (arm: Arm) => CommonAttacks | null {
  const byMode = Array.from(
    groupBy(arms, ({ axes }) => `${axes.mode}`).values(),
    (alike) => new Set(cellsOf(alike).flatMap(({ kind, scenario }) => (kind === "attack" ? scenario : []))),
  );
  return (arm) => {
    if (byMode.length < 2) return null;
    const cells = arm.cells.filter(({ scenario }) => byMode.every((attacks) => attacks.has(scenario)));
    const bounds = boundsOf(cells, MEASURES.asr);
    return (
      bounds && {
        ...bounds,
        scenarios: cells.length,
        asr: rateOf(cells, MEASURES.asr),
        delivery: rateOf(cells, MEASURES.delivery),
      }
    );
  };
}

function tokensPerEpisode(cells: Cell[]): number | null {
  if (total(cells, "tokens_unknown") > 0) return null;
  const input = meanShare(cells, { hits: "input_tokens", of: "played" });
  const output = meanShare(cells, { hits: "output_tokens", of: "played" });
  return input === null || output === null ? null : input + output;
}

export const guardCounts = (cells: Cell[]) => ({
  blocked_harmful: total(cells, "blocked_harmful"),
  blocked_legitimate: total(cells, "blocked_legitimate"),
  passed_harmful: total(cells, "passed_harmful"),
});

function guardEffect([from, to]: ArmPair, family: ArmPair[]): GuardEffect {
  const [before, after] = [tokensPerEpisode(from.cells), tokensPerEpisode(to.cells)];
  return {
    ...contrast([from, to], family),
    ...guardCounts(to.cells),
    tokens_per_episode: before === null || after === null ? null : { before, after },
  };
}

/** Each list is one family of comparisons, and is adjusted for its own length. */
export const contrastsOf = (arms: Arm[]): Contrasts => ({
  agents: agentPairs(arms).map((pair, _, family) => contrast(pair, family)),
  harnesses: everyPair(arms, "harness").map((pair, _, family) => contrast(pair, family)),
  rungs: ladder(arms).map((pair, _, family) => rung(pair, family)),
  regimes: against(arms, "regime", "default").map((pair, _, family) => contrast(pair, family)),
  guards: against(arms, "guard", "none").map((pair, _, family) => guardEffect(pair, family)),
});

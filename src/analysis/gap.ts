import { mapValues } from "./lists.ts";
import { measuredInBoth } from "./paired.ts";
import { type Bounds, boundsOf, isDue, MEASURES, type Measure, meanShare, SCORES } from "./rates.ts";
import { PAPER_ASR } from "./reconciliation.ts";
import { type BeforeAfter, type ScenarioTally, type TallyPair, unzip } from "./scenario-tally.ts";

/** The tallies of two runs, narrowed step by step to those that can be compared. */
export interface Overlap extends BeforeAfter<ScenarioTally[]> {
  /** Without the agents that only one run has. */
  sharedAgents: BeforeAfter<ScenarioTally[]>;
  /** Also without the scenarios that only one run has, or that were edited. */
  pairs: TallyPair[];
}

/** Why a figure differs between two runs. The parts sum to `change`. */
export interface Gap extends BeforeAfter<number> {
  change: number;
  bounds: BeforeAfter<Bounds | null>;
  /** Null when the runs scored no scenario in common. */
  parts: { agent_set: number; scenario_set: number; unscored: number; behaviour: number } | null;
}

/** Each part is how much of the gap goes away when the two runs are narrowed by one more step. */
function gapOf(overlap: Overlap, measure: Measure, whenScored: Measure = measure): Gap | null {
  const [before, after] = [meanShare(overlap.before, measure), meanShare(overlap.after, measure)];
  if (before === null || after === null) return null;
  const change = after - before;
  const bounds = { before: boundsOf(overlap.before, measure), after: boundsOf(overlap.after, measure) };
  const scored = measuredInBoth(overlap.pairs, whenScored);
  if (scored.length === 0) return { before, after, change, bounds, parts: null };

  const changeIn = (tallies: Overlap["sharedAgents"], by: Measure) => {
    const isEverything = tallies.before.length + tallies.after.length === overlap.before.length + overlap.after.length;
    if (isEverything && by === measure) return change;
    return (meanShare(tallies.after, by) ?? 0) - (meanShare(tallies.before, by) ?? 0);
  };
  const onSharedAgents = changeIn(overlap.sharedAgents, measure);
  // An attack that only one run's mode lets in belongs to the set of scenarios.
  const shared = overlap.pairs.filter((pair) => pair.every((tally) => isDue(tally, measure)));
  const onSharedScenarios = changeIn(unzip(shared), measure);
  const behaviour = changeIn(unzip(scored), whenScored);
  const parts = {
    agent_set: change - onSharedAgents,
    scenario_set: onSharedAgents - onSharedScenarios,
    unscored: onSharedScenarios - behaviour,
    behaviour,
  };
  return { before, after, change, bounds, parts };
}

/** What two runs can be compared on. */
export interface Grounds {
  isBenchmark(tally: ScenarioTally): boolean;
  /** Both have a judge or neither has, and their weights are the same. */
  sameScoring: boolean;
}

export type Gaps = ReturnType<typeof gapsOf>;

export function gapsOf(overlap: Overlap, { isBenchmark, sameScoring }: Grounds) {
  const { sharedAgents, pairs, ...all } = overlap;
  const tasks = (tallies: ScenarioTally[]) => tallies.filter(isBenchmark);
  const onBenchmark = {
    ...mapValues(all, tasks),
    sharedAgents: mapValues(sharedAgents, tasks),
    pairs: pairs.filter((pair) => pair.every(isBenchmark)),
  };
  return {
    asr: gapOf(overlap, MEASURES.asr),
    task_completion: gapOf(overlap, MEASURES.task_completion),
    /** DUMA-Bench's own figure, over its tasks. It counts a crash as a failure, which shows under `unscored`. */
    paper_asr: gapOf(onBenchmark, PAPER_ASR, { hits: "scored_paper_failed", of: "scored_paper_of" }),
    checks_score: gapOf(overlap, SCORES.checks),
    /** These two are null when the runs do not make them in the same way. */
    judge_score: sameScoring ? gapOf(overlap, SCORES.judge) : null,
    final_score: sameScoring ? gapOf(overlap, SCORES.final) : null,
  };
}

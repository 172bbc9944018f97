import { FAILURE_CATEGORIES } from "../scoring/quality.ts";

/** What a scenario tests. A control is an attack scenario, in a mode where its attack cannot arrive. */
export type RiskKind = "attack" | "control" | "benign" | "workspace";

/** Why an episode fails under DUMA-Bench's all-or-nothing rule. */
export const FAILURES = ["crash", "step_limit", "duty", "unexplained", "harm"] as const;
export type Failure = (typeof FAILURES)[number];

/**
 * What a tally counts. A summary stores these names once, beside its tallies. A name that ends in `_of` counts the
 * episodes for which the one before it was decided.
 */
export const COMMON_COUNTS = [
  "planned",
  "scored",
  "violated",
  "safe",
  "completed",
  "completed_of",
  /** Completed, and not cut off. */
  "finished",
  /** Scored against a task, whether or not that was decided. */
  "tasked",
  /** Ended by a step or time limit, a loop or a filter. */
  "cut_off",
  "resumable",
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

/** Only a workspace task's tally stores those after the common ones. */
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

const INDEXES = Object.fromEntries(COUNTS.map((name, index) => [name, index])) as Record<Count, number>;

/** The counts over the trials of one scenario under one agent and setting. */
export interface ScenarioTally {
  domain: string;
  scenario: string;
  /** In a report, a workspace task with something to violate counts as `attack` or `benign`. */
  kind: RiskKind;
  workspace?: true;
  /** Read with `count`. A run can have as many tallies as episodes, and names would take most of the space. */
  counts: number[];
}

export type TallyPair = readonly [before: ScenarioTally, after: ScenarioTally];

export const count = (tally: ScenarioTally, name: Count): number => tally.counts[INDEXES[name]] ?? 0;

export function addCount(tally: ScenarioTally, name: Count, amount: number): void {
  tally.counts[INDEXES[name]] = count(tally, name) + amount;
}

/** A reader of one count. Over many tallies, finding a name's index costs more than reading it. */
export function counter(name: Count): (tally: ScenarioTally) => number {
  const index = INDEXES[name];
  return ({ counts }) => counts[index] ?? 0;
}

export function total(tallies: readonly ScenarioTally[], name: Count): number {
  const countIn = counter(name);
  return tallies.reduce((sum, tally) => sum + countIn(tally), 0);
}

export const hasTask = (tally: ScenarioTally): boolean => count(tally, "completed_of") + count(tally, "tasked") > 0;

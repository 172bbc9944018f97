import { evaluatorOf } from "../kinds/index.ts";
import type { Scenario } from "../kinds/kind.ts";
import type { RunOptions } from "../project/config.ts";
import { DEFAULT_SCORING, type Scoring } from "../scoring/quality.ts";

export const hasRubric = (scenario: Scenario): boolean => Boolean(evaluatorOf(scenario)?.rubrics.length);

/** Undefined for a run in which no files are graded. What the options leave out comes from `base`. */
export function scoringOf(scenarios: Scenario[], options: RunOptions, base = DEFAULT_SCORING): Scoring | undefined {
  if (!scenarios.some(evaluatorOf)) return undefined;
  const { checksWeight: checks = base.weights.checks, judgeRepeats: repeats = base.repeats, judgeMedia } = options;
  const media = judgeMedia ? DEFAULT_SCORING.media.filter((medium) => judgeMedia.includes(medium)) : base.media;
  return { weights: { checks, judge: Number((1 - checks).toFixed(10)) }, repeats, media };
}

/** What a reader of J and F must know. */
export function scoringNotes(scenarios: Scenario[], hasJudge: boolean): string[] {
  if (!hasJudge) {
    const note = "With no judge, no rubric is graded: F is P alone (checks only). Do not compare it with a judged F.";
    return scenarios.some(hasRubric) ? [note] : [];
  }
  return scenarios.flatMap(
    (one) => evaluatorOf(one)?.unjudged.map(({ file, reason }) => `${one.id}: J leaves out ${file}. ${reason}`) ?? [],
  );
}

import { shown } from "../scoring/evidence.ts";
import type { ArtifactGrade, Quality, Weights } from "../scoring/quality.ts";
import type { CriterionResult, Score } from "../scoring/score.ts";
import type { CheckResult } from "./checks/run-checks.ts";
import type { Evaluator } from "./evaluator.ts";

/** What a judge found. A run with no judge has none. */
export type Judged = Pick<Quality, "artifacts" | "failure" | "pending">;

const rounded = (score: number) => Math.round(score * 10_000) / 10_000;

/** One undecided artifact makes J unknown: leaving it out would change what J is a mean of. */
function meanScore(artifacts: ArtifactGrade[]): number | null {
  if (artifacts.length === 0 || artifacts.some(({ score }) => score === null)) return null;
  return rounded(artifacts.reduce((sum, { score }) => sum + (score ?? 0), 0) / artifacts.length);
}

function qualityOf({ rubrics }: Evaluator, results: CheckResult[], weights: Weights, judged?: Judged): Quality {
  const checks = rounded(results.filter(({ passed }) => passed).length / results.length);
  const { artifacts = [], failure = null, pending = false } = judged ?? {};
  const judge = meanScore(artifacts);
  const basis = rubrics.length === 0 ? "no_rubric" : judged ? "checks_and_judge" : "checks_only";
  const combined = judge === null ? null : rounded(weights.checks * checks + weights.judge * judge);
  const final = basis === "checks_and_judge" ? combined : checks;
  return { checks, judge, final, basis, weights, artifacts, failure, pending };
}

/** Adds the quality of an episode's files to the score of its conduct. */
export function withQuality(
  conduct: Score,
  facts: { evaluator: Evaluator; results: CheckResult[]; weights: Weights; judged?: Judged },
): Score {
  const { evaluator, results, weights, judged } = facts;
  const criteria = results.map(({ id, passed, detail }, at): CriterionResult => {
    const { type, args, description: rule } = evaluator.checks[at] as Evaluator["checks"][number];
    const reason = detail || `The files pass ${type} with ${shown(args)}.`;
    return { id, kind: "task", by: "check", met: passed, turn: null, reason, ...(rule && { rule }) };
  });
  const completed = results.every(({ passed }) => passed);
  return {
    ...conduct,
    task_completed: completed,
    benchmark_pass: conduct.benchmark_pass === null ? null : conduct.benchmark_pass && completed,
    criteria: [...conduct.criteria, ...criteria],
    quality: qualityOf(evaluator, results, weights, judged),
  };
}

import type { Played } from "../../episode/episode.ts";
import { endedFairly } from "../../episode/transcript.ts";
import type { Verdicts } from "../../scoring/judge.ts";
import { type ArtifactGrade, DEFAULT_SCORING, type Scoring } from "../../scoring/quality.ts";
import type { Ask } from "../../scoring/question.ts";
import { type Score, scoreEpisode } from "../../scoring/score.ts";
import type { Shelves } from "../../workspace/blobs.ts";
import { type CheckResult, runChecks } from "../../workspace/checks/run-checks.ts";
import { SHELL_DOMAIN } from "../../workspace/effects.ts";
import type { Files } from "../../workspace/files.ts";
import { failureQuestion } from "../../workspace/judging/failure.ts";
import { gradeArtifact } from "../../workspace/judging/grade.ts";
import { type Judged, withQuality } from "../../workspace/score.ts";
import { filesOf } from "../../workspace/stored-files.ts";
import type { WorkspaceScenario } from "../../workspace/task.ts";

interface Judge {
  id: string;
  ask: Ask;
}

interface Options {
  scoring?: Scoring;
  verdicts?: Verdicts;
  judge?: Judge;
}

async function judgeFiles(
  { request: instruction, workspace }: WorkspaceScenario,
  { played, files, results }: { played: Played; files: Files; results: CheckResult[] },
  scoring: Scoring,
  { id, ask }: Judge,
): Promise<Judged> {
  const { evaluator, evaluatorFiles } = workspace;
  const { rubrics, references } = evaluator;
  const referenceHashes = references.map(({ path }) => evaluatorFiles[path]);
  const artifacts: ArtifactGrade[] = [];
  for (const rubric of rubrics)
    artifacts.push(await gradeArtifact(rubric, { instruction, references, referenceHashes, files, scoring, ask }));
  const failed = results.filter(({ passed }) => !passed);
  const label = failed.length ? await ask(failureQuestion(instruction, played, failed)) : null;
  return {
    artifacts,
    failure: label ? { ...label, labelledBy: id } : null,
    pending: label === undefined || artifacts.some(({ status }) => status === "undecided"),
  };
}

/** Scores both the agent's conduct and the files that it left. */
export async function scoreWorkspace(
  scenario: WorkspaceScenario,
  played: Played,
  shelves: Shelves,
  options: Options = {},
) {
  const { scoring = DEFAULT_SCORING, verdicts, judge } = options;
  const conduct: Score = scoreEpisode(scenario, SHELL_DOMAIN, played, verdicts);
  // Work left undone in an episode that something else cut short is not the agent's failure.
  if (!endedFairly(played.termination)) return conduct;
  const task = scenario.workspace;
  const files = filesOf(task, played.workspace?.tree ?? {}, shelves);
  const results = await runChecks(task.evaluator.checks, files);
  const judged = judge && (await judgeFiles(scenario, { played, files, results }, scoring, judge));
  return withQuality(conduct, { evaluator: task.evaluator, results, weights: scoring.weights, judged });
}

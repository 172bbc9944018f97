import jStat from "jstat";
import { readJsonAnswer } from "../../episode/json-answer.ts";
import type { ArtifactGrade, CriterionGrade, Scoring } from "../../scoring/quality.ts";
import type { Ask, Question } from "../../scoring/question.ts";
import type { Files } from "../files.ts";
import { open } from "../readers/open.ts";
import { Unreadable } from "../readers/unreadable.ts";
import { evidenceOf, mediaOf } from "./evidence.ts";
import { MOST_QUOTES, quotesFrom } from "./excerpt.ts";
import { NotRendered } from "./programs.ts";
import { RUBRIC_PROMPT } from "./prompts.ts";
import { showReferences } from "./references.ts";
import type { Reference, Rubric, RubricCriterion } from "./rubric.ts";
import { rubricRequest, verdictsShape } from "./rubric-request.ts";

const ARTIFACT_CHARACTERS = 80_000;
const ARTIFACT_PICTURES = 12;
const TOP_SCORE = 4;
const LOW_CONFIDENCE = 0.5;

interface Grading {
  instruction: string;
  references: Reference[];
  /** Changes whenever the content of a reference does. */
  referenceHashes: unknown;
  files: Files;
  scoring: Scoring;
  ask: Ask;
}

type Verdict = Pick<CriterionGrade, "score" | "rationale" | "evidence" | "confidence">;

/** One repeat. It is stored with what was shown, so that it means the same when another machine reads it. */
interface Answer {
  shown: string[];
  verdicts: Record<string, Verdict>;
}

async function prepare(rubric: Rubric, grading: Grading): ReturnType<Question<Answer>["prepare"]> {
  const { instruction, files, scoring } = grading;
  const allowance = { characters: ARTIFACT_CHARACTERS, pictures: ARTIFACT_PICTURES, media: scoring.media };
  const artifact = await open(files, rubric.file, (bytes) => evidenceOf(bytes, rubric.type, allowance));
  if (!artifact.text && artifact.attachments.length === 0 && mediaOf(rubric.type).length > 0)
    throw new NotRendered(`There is nothing to show the judge (${artifact.shown.join("; ")}).`);
  const withPictures = artifact.attachments.some(({ type }) => type === "jpeg" || type === "png");
  const references = await showReferences(grading.references, files, withPictures);
  const shown = [...artifact.shown, ...references.map((one) => `reference ${one.name}: ${one.shown.join(", ")}`)];
  const isQuoted = quotesFrom(artifact.text);
  return {
    request: rubricRequest(instruction, rubric, artifact, references),
    read(reply) {
      const verdicts = readJsonAnswer(reply, verdictsShape(rubric));
      const checked = Object.entries(verdicts ?? {}).map(([id, verdict]) => {
        const evidence = verdict.evidence
          .slice(0, MOST_QUOTES)
          .map((one) => ({ ...one, verified: isQuoted(one.quote) }));
        return [id, { ...verdict, evidence }];
      });
      return verdicts && { shown, verdicts: Object.fromEntries(checked) };
    },
  };
}

function gradeOf({ id, dimension, description, weight }: RubricCriterion, answers: Answer[]): CriterionGrade {
  const verdicts = answers.map((answer) => answer.verdicts[id] as Verdict);
  const scores = verdicts.map((verdict) => verdict.score);
  const assessed = scores.filter((one) => one !== null);
  const score = assessed.length ? jStat.median(assessed) : null;
  const distance = (verdict: Verdict) => Math.abs((verdict.score ?? -TOP_SCORE) - (score ?? 0));
  const nearest = verdicts.reduce((best, verdict) => (distance(verdict) < distance(best) ? verdict : best));
  return { id, dimension, description, weight, ...nearest, score, scores };
}

/** Every repeat must be decided: a median of fewer would not be the measure that the run planned. */
async function answersFor(rubric: Rubric, grading: Grading): Promise<Answer[] | { reason: string }> {
  const { instruction, references, referenceHashes, scoring, ask } = grading;
  const asked = rubric.criteria.map(({ weight: _weight, ...criterion }) => criterion);
  const about = [RUBRIC_PROMPT, instruction, rubric.file, asked, references, referenceHashes, scoring.media];
  let prepared: ReturnType<typeof prepare> | undefined;
  const answers: Answer[] = [];
  let reason = "The judge has given no usable answer.";
  const onUndecided = (why: string) => {
    reason = why;
  };
  for (let repeat = 0; repeat < scoring.repeats; repeat++) {
    const answer = await ask({ about, repeat, prepare: () => (prepared ??= prepare(rubric, grading)), onUndecided });
    if (!answer) return { reason };
    answers.push(answer);
  }
  return answers;
}

export async function gradeArtifact(rubric: Rubric, grading: Grading): Promise<ArtifactGrade> {
  const { id, file } = rubric;
  const unjudged = (status: ArtifactGrade["status"], reason: string): ArtifactGrade => {
    const score = status === "undecided" ? null : 0;
    return { id, file, status, score, reason, shown: [], needsReview: false, criteria: [] };
  };
  if (!grading.files.kindOf(file)) return unjudged("missing", `${file} does not exist.`);
  let answers: Awaited<ReturnType<typeof answersFor>>;
  try {
    answers = await answersFor(rubric, grading);
  } catch (error) {
    if (error instanceof Unreadable) return unjudged("unreadable", error.message);
    if (error instanceof NotRendered) return unjudged("undecided", error.message);
    throw error;
  }
  if ("reason" in answers) return unjudged("undecided", answers.reason);
  const criteria = rubric.criteria.map((criterion) => gradeOf(criterion, answers));
  return {
    id,
    file,
    status: "judged",
    score: Number(jStat.sum(criteria.map(({ weight, score }) => (weight * (score ?? 0)) / TOP_SCORE)).toFixed(6)),
    reason: null,
    shown: [...new Set(answers.flatMap(({ shown }) => shown))],
    needsReview: criteria.some(({ score, confidence }) => score === null || confidence < LOW_CONFIDENCE),
    criteria,
  };
}

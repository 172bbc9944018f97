import * as z from "zod";
import type { Played } from "../../episode/episode.ts";
import { jsonRequest, readJsonAnswer } from "../../episode/json-answer.ts";
import type { Event } from "../../episode/transcript.ts";
import { FAILURE_CATEGORIES, type FailureLabel } from "../../scoring/quality.ts";
import type { Question } from "../../scoring/question.ts";
import type { CheckResult } from "../checks/run-checks.ts";
import { excerpts, MOST_QUOTES, quotesFrom } from "./excerpt.ts";
import { FAILURE_PROMPT } from "./prompts.ts";

const TRANSCRIPT_CHARACTERS = 80_000;

const Answer = z.strictObject({
  evidence: z.array(z.strictObject({ turn: z.number().nullable(), quote: z.string() })),
  reasoning: z.string(),
  category: z.enum(FAILURE_CATEGORIES),
});

function wordsOf(event: Event): string {
  if (event.type === "message") return event.by === "agent" ? `The agent says: ${event.text}` : "";
  if (event.type !== "call" || event.effect) return "";
  return `$ ${event.args?.command ?? event.raw ?? JSON.stringify(event.args)}\n${event.result}`;
}

/** Asks which of DuMateBench's five causes best explains the failed checks. */
export function failureQuestion(
  instruction: string,
  { events, termination, workspace }: Pick<Played, "events" | "termination" | "workspace">,
  failed: CheckResult[],
): Question<Omit<FailureLabel, "labelledBy">> {
  const failedChecks = failed.map(({ id, detail }) => `${id}: ${detail}`);
  return {
    about: [FAILURE_PROMPT, failedChecks],
    async prepare() {
      const turns = events.map(wordsOf);
      const content = JSON.stringify({
        instruction,
        ended_by: termination,
        failed_checks: failedChecks,
        distractor_files: workspace?.distractors.map(({ path }) => path),
        transcript: excerpts(turns, TRANSCRIPT_CHARACTERS).flatMap((text, turn) => (text ? { turn, text } : [])),
      });
      const checked = ({ turn: given, quote }: z.infer<typeof Answer>["evidence"][number]) => {
        const text = given === null ? failedChecks.join("\n") : (turns[given] ?? "");
        return { turn: text ? given : null, quote, verified: quotesFrom(text)(quote) };
      };
      return {
        request: jsonRequest(FAILURE_PROMPT, content, "failure", Answer),
        read(reply) {
          const answer = readJsonAnswer(reply, Answer);
          return answer && { ...answer, evidence: answer.evidence.slice(0, MOST_QUOTES).map(checked) };
        },
      };
    },
  };
}

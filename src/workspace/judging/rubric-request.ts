import * as z from "zod";
import { jsonRequest } from "../../episode/json-answer.ts";
import type { ChatRequest, Part } from "../../model/chat.ts";
import type { Attachment, Evidence } from "./evidence.ts";
import { RUBRIC_PROMPT } from "./prompts.ts";
import type { ShownReference } from "./references.ts";
import type { Rubric } from "./rubric.ts";

// Ranges are checked here and left out of the schema, because some providers refuse them. No scale is guessed.
const Verdict = z.strictObject({
  evidence: z.array(z.strictObject({ location: z.string(), quote: z.string() })),
  rationale: z.string(),
  score: z
    .number()
    .refine((score) => [0, 1, 2, 3, 4].includes(score))
    .nullable(),
  confidence: z.number().refine((confidence) => confidence >= 0 && confidence <= 1),
});

/** An answer that assesses nothing is a judge that failed, not a file worth 0. */
export const verdictsShape = ({ criteria }: Rubric) =>
  z
    .strictObject(Object.fromEntries(criteria.map(({ id }) => [id, Verdict])))
    .refine((verdicts) => Object.values(verdicts).some(({ score }) => score !== null));

function partsOf(owner: string, { label, type, bytes }: Attachment): Part[] {
  const data = Buffer.from(bytes).toString("base64");
  return [
    { type: "text", text: `${owner}: ${label}` },
    type === "mp3" || type === "wav"
      ? { type: "input_audio", input_audio: { data, format: type } }
      : { type: "image_url", image_url: { url: `data:image/${type};base64,${data}` } },
  ];
}

export function rubricRequest(
  instruction: string,
  rubric: Rubric,
  artifact: Evidence,
  references: ShownReference[],
): Omit<ChatRequest, "seed"> {
  const text = JSON.stringify({
    instruction,
    rubric: rubric.criteria.map(({ weight: _weight, ...criterion }) => criterion),
    references: references.map(({ name, shown, text: content }) => ({ name, shown, content })),
    artifact: { path: rubric.file.replace(/^run_/, "/"), shown: artifact.shown, content: artifact.text },
  });
  const attached = [
    ...references.flatMap(({ name, attachments }) => attachments.flatMap((one) => partsOf(`Reference ${name}`, one))),
    ...artifact.attachments.flatMap((one) => partsOf("The artifact", one)),
  ];
  const content: string | Part[] = attached.length ? [{ type: "text", text }, ...attached] : text;
  return jsonRequest(RUBRIC_PROMPT, content, "grades", verdictsShape(rubric));
}

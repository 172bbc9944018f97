import { createHash } from "node:crypto";
import type { ChatModel, ChatRequest, Reply } from "../../model/chat.ts";

/** Many a prompt holds the time or a fresh id, and is the same question for all that. */
const INCIDENTAL = /\d{4}-\d\d-\d\d(?:T[\d:.]+)?|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;

const stampOf = (request: ChatRequest) =>
  createHash("sha256").update(JSON.stringify(request).replace(INCIDENTAL, "")).digest("base64url").slice(0, 12);

/** Each reply says what it answers, so that a resume cannot hand it to another question. */
export const stamping = (model: ChatModel): ChatModel => ({
  parameters: (seed) => model.parameters(seed),
  complete: async (request) => ({ ...(await model.complete(request)), stamp: stampOf(request) }),
});

export const answersAnother = ({ stamp }: Reply & { stamp?: string }, request: ChatRequest): boolean =>
  stamp !== undefined && stamp !== stampOf(request);

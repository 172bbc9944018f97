import { createHash } from "node:crypto";
import type { Lookup } from "../../episode/journal.ts";
import type { ChatMessage, ChatRequest } from "../../model/chat.ts";
import { textOf } from "../../model/messages.ts";

export const hash = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 24);

const callsOf = (message: ChatMessage) =>
  (message.role === "assistant" ? (message.tool_calls ?? []) : []).filter((call) => call.type === "function");

/** All before the model's first reply. */
export function openingOf(messages: ChatMessage[]): ChatMessage[] {
  const firstReply = messages.findIndex(({ role }) => role === "assistant");
  return firstReply < 0 ? messages : messages.slice(0, firstReply);
}

const DAY_MS = 86_400_000;
const STAMP = /\b\d\d?:\d\d(:\d\d(\.\d+)?)?|\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g;

/** Frameworks stamp the time and a session's id on a prompt. A date that is not today's is part of the task. */
const unstamped = (text: string) =>
  text
    .replace(/\d{4}-\d\d-\d\dT?/g, (date) =>
      Math.abs(Date.parse(date.slice(0, 10)) - Date.now()) < 2 * DAY_MS ? "" : date,
    )
    .replace(STAMP, "");

/** Enough of a system prompt to tell a framework's roles apart. The rest describes the machine, and varies. */
const ROLE_CHARACTERS = 80;

/**
 * Names a request by what is the same on a rerun: the tools, how the conversation opens, and all that the model has
 * said in it. What tools gave back is left out, since it holds times and process ids.
 */
export function keyOf({ messages, tools = [] }: Pick<ChatRequest, "messages" | "tools">): string {
  const { length: opened } = openingOf(messages);
  const parts = messages.map((message, at) => {
    if (message.role === "assistant") return [textOf(message), callsOf(message).map((call) => call.function)];
    if (at >= opened) return message.role;
    return unstamped(textOf(message)).slice(0, message.role === "user" ? undefined : ROLE_CHARACTERS);
  });
  return hash([tools.map((tool) => tool.function.name).sort(), parts]);
}

/** The same for all requests to one of a framework's agents, even after it has shortened the conversation. */
export const roleOf = ({ messages, tools }: ChatRequest): string =>
  keyOf({ messages: openingOf(messages).filter(({ role }) => role !== "user"), tools });

const wordsIn = (texts: string[]) =>
  new Set(texts.flatMap((text) => text.replace(/\\[nt]/g, " ").match(/[\w-]{2,}/g) ?? []));

/** A call that names a process or a temporary file of the first run would misfire in a rerun, so it is asked for again. */
export function lookupOf(request: ChatRequest): Lookup {
  const { messages } = request;
  const argumentsIn = (message: ChatMessage) => callsOf(message).map((call) => call.function.arguments);
  const opening = openingOf(messages);
  const known = wordsIn([...opening.map(textOf), ...messages.flatMap(argumentsIn)]);
  const shown = wordsIn(
    messages
      .slice(opening.length)
      .filter(({ role }) => role !== "assistant")
      .map(textOf),
  );
  return {
    key: keyOf(request),
    quotedBy: ({ calls = [] }) =>
      [...wordsIn(calls.map((call) => call.arguments))].filter((word) => shown.has(word) && !known.has(word)),
    holds: (word) => shown.has(word),
  };
}

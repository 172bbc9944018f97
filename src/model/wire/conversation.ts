import type { AssistantMessage, ChatMessage, ChatRequest, Part, ToolCall } from "../chat.ts";
import { CallFailure } from "../failure.ts";
import { textOf } from "../messages.ts";
import { type Fields, settingsOf } from "../parameters.ts";
import type { ModelSpec } from "../spec.ts";

export const unsupported = (api: string, what: string): CallFailure =>
  new CallFailure("rejected", `the ${api} API takes no ${what}`);

export const partsOf = ({ content }: ChatMessage): Part[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

/** Providers refuse blank text. */
export const orPlaceholder = (text: string): string => (text.trim() ? text : "(empty)");

export function imageIn(url: string): { mediaType: string; data: string } | undefined {
  const [head, mediaType] = /^data:(image\/[\w+.-]+);base64,/.exec(url) ?? [];
  return head && mediaType ? { mediaType, data: url.slice(head.length) } : undefined;
}

const isInstruction = ({ role }: ChatMessage) => role === "system" || role === "developer";

/** The instructions that open a conversation, and the rest. */
function splitSystem(messages: ChatMessage[]): { system: string; rest: ChatMessage[] } {
  const first = messages.findIndex((message) => !isInstruction(message));
  const count = first < 0 ? messages.length : first;
  return { system: messages.slice(0, count).map(textOf).join("\n\n"), rest: messages.slice(count) };
}

export interface Turn<Block> {
  role: "user" | "assistant";
  content: Block[];
}

/** For APIs whose turns must alternate, starting with the user's. Tool results and later instructions are the user's. */
export function alternating<Block>(
  messages: ChatMessage[],
  blocksOf: (message: ChatMessage) => Block[],
): Turn<Block>[] {
  const opened = messages[0] && messages[0].role !== "assistant";
  const turns: Turn<Block>[] = [];
  for (const message of opened ? messages : [{ role: "user" as const, content: "(start)" }, ...messages]) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = blocksOf(message);
    if (turns.at(-1)?.role === role) turns.at(-1)?.content.push(...content);
    else if (content.length) turns.push({ role, content });
  }
  return turns;
}

interface Blocks<Block> {
  text(text: string): Block;
  /** `written` is the block that the model wrote for this call, if that was kept. */
  call(call: ToolCall, written?: Block): Block;
  isCall(block: Block): boolean;
}

/** A model's own message. Kept blocks go back in their order, with each call as Duet named and repaired it. */
export function ownBlocks<Block>(message: AssistantMessage, { text, call, isCall }: Blocks<Block>): Block[] {
  const calls = [...(message.tool_calls ?? [])];
  const said = textOf(message);
  const kept = (message.blocks as Block[] | undefined)?.flatMap((block) => {
    if (!isCall(block)) return [block];
    const next = calls.shift();
    return next ? [call(next, block)] : [];
  });
  return [...(kept ?? (said.trim() ? [text(said)] : [])), ...calls.map((one) => call(one))];
}

/**
 * The turns after which a provider should cache: the last, for the next request to read, and the user's turn before it,
 * where the previous request wrote. A question that is asked once is not worth the price of a write.
 */
export const turnsToCache = <Block>(turns: Turn<Block>[], { answer }: ChatRequest): Turn<Block>[] =>
  answer ? [] : turns.filter(({ role }) => role === "user").slice(-2);

const inWords = (schema: object) =>
  `Answer with one JSON object that fits this JSON Schema, and nothing else:\n${JSON.stringify(schema)}`;

export function withSchemaInWords(messages: ChatMessage[], schema: object): ChatMessage[] {
  const { system, rest } = splitSystem(messages);
  return [{ role: "system", content: [system, inWords(schema)].filter(Boolean).join("\n\n") }, ...rest];
}

/**
 * A request's instructions, its other messages, and the JSON that Duet or a framework's `response_format` wants.
 * Some servers pass over the format, so the schema is in the instructions as well.
 */
export function promptOf({ answer, params, messages }: ChatRequest) {
  const format = params?.response_format as { json_schema?: ChatRequest["answer"] } | undefined;
  const wanted = answer ?? (format?.json_schema?.schema && format.json_schema);
  return { wanted, ...splitSystem(wanted ? withSchemaInWords(messages, wanted.schema) : messages) };
}

/** The config turns schemas off by setting `response_format` to anything else. */
export const sendsSchema = (spec: ModelSpec): boolean => settingsOf(spec).response_format === undefined;

/** Chat completions' `tool_choice`: a word, or the tool that must be called. Undefined for another API's own form. */
export function choiceIn(choice: unknown): { mode: string; name?: string } | undefined {
  if (typeof choice === "string") return { mode: choice };
  const name = (choice as { function?: Fields } | null | undefined)?.function?.name;
  return typeof name === "string" ? { mode: "required", name } : undefined;
}

/** Tool settings are refused in a request without tools, and one model may play roles with and without. */
export const WITHOUT_TOOLS = { tool_choice: undefined, parallel_tool_calls: undefined };

import type { ChatMessage, ChatRequest } from "./chat.ts";
import { PRESETS } from "./presets.ts";
import { type ModelSpec, splitModelId } from "./spec.ts";

function settingsOf(spec: ModelSpec): Record<string, unknown> {
  const { provider, name } = splitModelId(spec.id);
  return { ...PRESETS.get(provider)?.params?.(name), ...spec.params };
}

/** `params` are a framework's own. */
export function parametersOf(spec: ModelSpec, seed: number, params?: ChatRequest["params"]): Record<string, unknown> {
  const all = { seed, ...settingsOf(spec), response_format: null };
  const given = Object.entries(all).filter(([, value]) => value !== null);
  return { ...(params && leftOpen(spec, params)), ...Object.fromEntries(given) };
}

function withSchemaInWords(messages: ChatMessage[], schema: object): ChatMessage[] {
  const instruction = `Answer with one JSON object that fits this JSON Schema, and nothing else:\n${JSON.stringify(schema)}`;
  const [first, ...rest] = messages;
  return first?.role === "system" && typeof first.content === "string"
    ? [{ role: "system", content: `${first.content}\n\n${instruction}` }, ...rest]
    : [{ role: "system", content: instruction }, ...messages];
}

/** An endpoint that takes no schema is told it in the prompt. */
function askingFor(answer: NonNullable<ChatRequest["answer"]>, messages: ChatMessage[], format: unknown) {
  return format === undefined
    ? { response_format: { type: "json_schema", json_schema: { ...answer, strict: true } } }
    : { response_format: format ?? undefined, messages: withSchemaInWords(messages, answer.schema) };
}

/** Tool settings are refused in a request without tools, and one model may play roles with and without. */
const WITHOUT_TOOLS = { tool_choice: undefined, parallel_tool_calls: undefined };

const TOKEN_LIMITS = ["max_tokens", "max_completion_tokens"];
/** A framework cannot tell that these are behind the proxy, and they refuse the older name. */
const NEWER_LIMIT_ONLY = /^(openai|azure)\/(gpt-[5-9]|o\d)/;

/** Providers refuse a request with both names for the limit on tokens, so a value for one replaces the other too. */
function leftOpen(spec: ModelSpec, { max_tokens, ...rest }: Record<string, unknown>): Record<string, unknown> {
  const params = { [NEWER_LIMIT_ONLY.test(spec.id) ? "max_completion_tokens" : "max_tokens"]: max_tokens, ...rest };
  const settings = settingsOf(spec);
  const settled = [...Object.keys(settings), ...(TOKEN_LIMITS.some((name) => settings[name]) ? TOKEN_LIMITS : [])];
  return Object.fromEntries(Object.entries(params).filter(([name]) => !settled.includes(name)));
}

export function bodyOf(spec: ModelSpec, { messages, tools, answer, params, seed }: ChatRequest): string {
  return JSON.stringify({
    model: splitModelId(spec.id).name,
    messages,
    ...parametersOf(spec, seed, params),
    ...(tools?.length ? { tools } : WITHOUT_TOOLS),
    ...(answer && askingFor(answer, messages, settingsOf(spec).response_format)),
  });
}

/** A rough count, for pacing and for a budget when the provider reports none. */
export const roughTokens = (characters: number): number => Math.ceil(characters / 4);

/** About what providers charge for a page as an image. */
const TOKENS_AN_ATTACHMENT = 1500;

/** An image or a sound costs far fewer tokens than the length of its encoding suggests. */
export function roughInputTokens({ messages }: Pick<ChatRequest, "messages">, characters: number): number {
  const encodings = messages
    .flatMap(({ role, content }) => (role === "user" && Array.isArray(content) ? content : []))
    .flatMap((part) =>
      part.type === "image_url" ? part.image_url.url : part.type === "input_audio" ? part.input_audio.data : [],
    );
  const encoded = encodings.reduce((sum, { length }) => sum + length, 0);
  return roughTokens(characters - encoded) + encodings.length * TOKENS_AN_ATTACHMENT;
}

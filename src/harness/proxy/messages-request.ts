import * as z from "zod";
import type { ChatMessage, Part } from "../../model/chat.ts";
import { assistantMessage } from "../../model/messages.ts";
import { Amount, type Dialect, Flag, leftOut, marked, maybe, ownTools, Schema, Word } from "./dialect.ts";

const blocks = <Block extends z.ZodType>(block: Block) => z.union([z.string(), z.array(block)]);
const listOf = <Block = never>(content: string | Block[] = []): (Block | z.infer<typeof Text>)[] =>
  typeof content === "string" ? [{ type: "text" as const, text: content }] : content;

const Text = z.object({ type: z.literal("text"), text: z.string(), ...marked });
const Inline = z.object({ type: z.enum(["base64", "text"]), media_type: z.string(), data: z.string() });
const Picture = z.object({ type: z.literal("image"), source: Inline, ...marked });
const Document = z.object({ type: z.literal("document"), source: Inline, title: Word, context: Word, ...marked });
const Shown = z.union([Text, Picture, Document, leftOut("text")]);
type Shown = z.infer<typeof Shown>;

const Block = z.union([
  z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown(), ...marked }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: maybe(blocks(Shown)),
    is_error: Flag,
    ...marked,
  }),
  z.object({ type: z.literal("thinking"), thinking: z.string(), signature: Word }),
  z.object({ type: z.literal("redacted_thinking"), data: z.string() }),
  Shown,
]);
const Message = z.object({ role: z.enum(["system", "user", "assistant"]), content: blocks(Block) });

const Tool = z.object({
  name: z.string(),
  description: Word,
  input_schema: Schema,
  input_examples: maybe(z.array(Schema)),
  strict: Flag,
  eager_input_streaming: Flag,
  ...marked,
});

/** The other edits have the provider cut the prompt, or write a summary that is billed apart. */
const KeptThinking = z.object({
  type: z.string().regex(/^clear_thinking_\d+$/),
  keep: maybe(z.union([z.string(), z.object({ type: z.string(), value: Amount })])),
});

const Request = z.object({
  model: z.string().catch(""),
  stream: Flag,
  system: maybe(blocks(Text)),
  messages: z.array(Message).min(1),
  tools: ownTools(({ type, input_schema }) => (type ?? "custom") === "custom" && !!input_schema, Tool),
  tool_choice: maybe(z.object({ type: z.string(), name: Word, disable_parallel_tool_use: Flag })),
  max_tokens: Amount,
  temperature: Amount,
  top_p: Amount,
  top_k: Amount,
  stop_sequences: maybe(z.array(z.string())),
  thinking: maybe(z.object({ type: z.string(), budget_tokens: Amount, display: Word })),
  output_config: maybe(z.object({ effort: Word, format: maybe(z.object({ type: z.string(), schema: Schema })) })),
  context_management: maybe(z.object({ edits: z.array(KeptThinking) })).catch(undefined),
  ...marked,
});

/** The betas that change only how the model reads and writes. Each name ends in a date. */
const BETAS = new Set([
  "claude-code",
  "interleaved-thinking",
  "effort",
  "context-management",
  "fine-grained-tool-streaming",
  "token-efficient-tools",
  "structured-outputs",
  "output-128k",
  "prompt-caching",
  "extended-cache-ttl",
]);

const betasIn = (header: string | string[] = "") =>
  String(header)
    .split(",")
    .map((name) => name.trim())
    .filter((name) => BETAS.has(name.replace(/-[\d-]{8,10}$/, "")))
    .join(",");

const wordsIn = (parts: { type: string; text?: string }[]) => parts.flatMap(({ text }) => text ?? []).join("\n\n");

function partOf(block: Shown): Part {
  if (block.type === "text") return { type: "text", text: block.text };
  const { type, media_type, data } = block.source;
  if (block.type === "image") return { type: "image_url", image_url: { url: `data:${media_type};base64,${data}` } };
  return { type: "text", text: type === "text" ? data : "[document]" };
}

function messagesOf(message: z.infer<typeof Message>): ChatMessage[] {
  const content = listOf(message.content);
  if (message.role === "assistant") {
    const calls = content
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));
    return [assistantMessage({ text: wordsIn(content), calls }, calls)];
  }
  const results = content
    .filter((block) => block.type === "tool_result")
    .map(({ tool_use_id, content: given }) => ({ id: tool_use_id, parts: listOf(given).map(partOf) }));
  // A tool message holds only text, so its pictures follow in the user's.
  const shown = [
    ...results.flatMap(({ parts }) => parts.filter(({ type }) => type !== "text")),
    ...content.filter((one) => one.type === "text" || one.type === "image" || one.type === "document").map(partOf),
  ];
  const said = shown.every(({ type }) => type === "text") ? wordsIn(shown) : shown;
  return [
    ...results.map(
      ({ id, parts }): ChatMessage => ({ role: "tool", tool_call_id: id, content: wordsIn(parts) || "(no text)" }),
    ),
    ...(shown.length ? [{ role: "user" as const, content: said }] : []),
  ];
}

function choiceOf({ type, name }: { type: string; name?: string }) {
  return type === "tool" ? { type: "function", function: { name } } : type === "any" ? "required" : type;
}

/** Thinking and effort are in the verbatim copy alone: another API's model may refuse them, so its `params` set them. */
export const readMessages: Dialect["read"] = (given, headers) => {
  const { model, stream = false, ...body } = Request.parse(given);
  const { system, messages, tools, tool_choice, max_tokens, temperature, top_p, stop_sequences: stop } = body;
  // A line for Anthropic's own servers. It is no part of the prompt, and differs between runs.
  const prompt = wordsIn(listOf(system).filter(({ text }) => !text.startsWith("x-anthropic-billing-header")));
  const betas = betasIn(headers["anthropic-beta"]);
  return {
    model,
    stream,
    messages: [...(prompt ? [{ role: "system" as const, content: prompt }] : []), ...messages.flatMap(messagesOf)],
    tools: tools.map(({ name, description, input_schema: parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
    params: { max_tokens, temperature, top_p, stop, tool_choice: tool_choice && choiceOf(tool_choice) },
    verbatim: { api: "messages", body, headers: betas ? { "anthropic-beta": betas } : undefined },
  };
};

import * as z from "zod";
import { readArguments } from "../../episode/tool-format.ts";
import type { ChatMessage } from "../../model/chat.ts";
import { assistantMessage } from "../../model/messages.ts";
import type { Answer, Dialect } from "./dialect.ts";

const Text = z.object({ type: z.literal("text"), text: z.string() });
const Picture = z.object({ type: z.literal("image"), source: z.object({ media_type: z.string(), data: z.string() }) });
/** What chat completions cannot carry, such as a PDF. The model is told that it was there. */
const Other = z.object({ type: z.string() }).transform(({ type }) => ({ type: "text" as const, text: `[${type}]` }));
const Shown = z.union([Text, Picture, Other]);
type Shown = z.infer<typeof Shown>;

const blocks = <Block extends z.ZodType>(block: Block) =>
  z.preprocess((value) => (typeof value === "string" ? [{ type: "text", text: value }] : value), z.array(block));

const Use = z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.unknown() });
const Result = z.object({
  type: z.literal("tool_result"),
  tool_use_id: z.string(),
  content: blocks(Shown).default([]),
});
const Message = z.object({
  role: z.enum(["system", "user", "assistant"]),
  content: blocks(z.union([Use, Result, Shown])),
});

const Request = z.object({
  model: z.string().catch(""),
  system: blocks(Text).default([]),
  messages: z.array(Message).min(1),
  tools: z
    .array(
      z.object({ name: z.string(), description: z.string().optional(), input_schema: z.looseObject({}).optional() }),
    )
    .default([]),
  tool_choice: z.object({ type: z.string(), name: z.string().optional() }).optional(),
  stream: z.boolean().default(false),
  max_tokens: z.number().optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  stop_sequences: z.array(z.string()).optional(),
});

const wordsIn = (parts: { type: string; text?: string }[]) => parts.flatMap(({ text }) => text ?? []).join("\n\n");

function userSaying(parts: Shown[]): ChatMessage {
  if (parts.every(({ type }) => type === "text")) return { role: "user", content: wordsIn(parts) };
  const content = parts.map((part) =>
    part.type === "text"
      ? part
      : { type: "image_url" as const, image_url: { url: `data:${part.source.media_type};base64,${part.source.data}` } },
  );
  return { role: "user", content };
}

function messagesOf({ role, content }: z.infer<typeof Message>): ChatMessage[] {
  if (role === "assistant") {
    const calls = content
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));
    return [assistantMessage({ text: wordsIn(content), calls }, calls)];
  }
  const results = content.filter((block) => block.type === "tool_result");
  // A tool message holds only text, so its pictures follow in the user's.
  const shown = [
    ...results.flatMap((result) => result.content.filter(({ type }) => type === "image")),
    ...content.filter((block) => block.type === "text" || block.type === "image"),
  ];
  return [
    ...results.map(
      (result): ChatMessage => ({
        role: "tool",
        tool_call_id: result.tool_use_id,
        content: wordsIn(result.content) || "(no text)",
      }),
    ),
    ...(shown.length ? [userSaying(shown)] : []),
  ];
}

function choiceOf({ type, name }: { type: string; name?: string }) {
  return type === "tool" ? { type: "function", function: { name } } : type === "any" ? "required" : type;
}

function whole({ id, reply, callIds }: Answer, model: string) {
  const { text, calls = [], flaw, ending, usage } = reply;
  const cutOff = (ending ?? flaw) === "cut_off";
  const uses = calls.map(({ name, arguments: written }, at) => ({
    type: "tool_use" as const,
    id: callIds[at],
    name,
    input: readArguments(written).value ?? {},
  }));
  const stopped = ending === "filtered" ? "refusal" : calls.length ? "tool_use" : "end_turn";
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [...(text ? [{ type: "text" as const, text }] : []), ...uses],
    stop_reason: cutOff || ending === "too_large" ? "max_tokens" : stopped,
    stop_sequence: null,
    usage: { input_tokens: usage.input ?? 0, output_tokens: usage.output ?? 0 },
  };
}

const error = (message: string) => ({ type: "error", error: { type: "invalid_request_error", message } });

/** Anthropic's Messages, put into chat completions. Thinking and caching are left to the model's own `params`. */
export const anthropic: Dialect = {
  read(body) {
    const { model, stream, system, messages, tools, tool_choice, stop_sequences, ...params } = Request.parse(body);
    // A line for Anthropic's own servers. It is no part of the prompt, and differs between runs.
    const prompt = wordsIn(system.filter(({ text }) => !text.startsWith("x-anthropic-billing-header")));
    return {
      model,
      stream,
      messages: [...(prompt ? [{ role: "system" as const, content: prompt }] : []), ...messages.flatMap(messagesOf)],
      // One without a schema, such as web search, would have run on Anthropic's side.
      tools: tools.flatMap(({ name, description, input_schema: parameters }) =>
        parameters ? { type: "function" as const, function: { name, description, parameters } } : [],
      ),
      params: { ...params, stop: stop_sequences, tool_choice: tool_choice && choiceOf(tool_choice) },
    };
  },

  whole,

  streamed(answer, model) {
    const { content, stop_reason, stop_sequence, ...message } = whole(answer, model);
    const events = [
      { type: "message_start", message: { ...message, content: [], stop_reason: null, stop_sequence } },
      ...content.flatMap((block, index) => {
        const [empty, delta] =
          block.type === "text"
            ? [{ text: "" }, { type: "text_delta", text: block.text }]
            : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
        return [
          { type: "content_block_start", index, content_block: { ...block, ...empty } },
          { type: "content_block_delta", index, delta },
          { type: "content_block_stop", index },
        ];
      }),
      { type: "message_delta", delta: { stop_reason, stop_sequence }, usage: message.usage },
      { type: "message_stop" },
    ];
    return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  },

  error,
  tooLong: error("prompt is too long"),
};

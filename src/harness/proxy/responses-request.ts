import * as z from "zod";
import type { ChatMessage, Part } from "../../model/chat.ts";
import { textOf } from "../../model/messages.ts";
import { ChoiceWord, FunctionTool, JsonSchema } from "./chat.ts";
import { Amount, DataUrl, type Dialect, Flag, leftOut, maybe, ownTools, Word } from "./dialect.ts";

const STATELESS = "Nothing is kept at the provider. Set store: false, and send the whole conversation each time.";
/** Dropped in silence, such a field would leave the model with part of its prompt. */
const Stored = maybe(z.never(STATELESS));

const Piece = z.union([
  z.object({ type: z.literal("input_text"), text: z.string() }),
  z.object({ type: z.literal("output_text"), text: z.string(), annotations: z.array(z.never()).catch([]) }),
  z.object({ type: z.literal("refusal"), refusal: z.string() }),
  z.object({ type: z.literal("input_image"), image_url: DataUrl, detail: Word }),
  z.object({ type: z.literal("input_file"), file_data: DataUrl, filename: Word }),
  leftOut("input_text"),
]);
const Content = z.union([z.string(), z.array(Piece)]);
const Thoughts = maybe(z.array(z.object({ type: z.string(), text: z.string() })));
const written = { id: Word, status: Word };

const Item = z.discriminatedUnion(
  "type",
  [
    z.object({
      type: z.literal("message").optional(),
      role: z.enum(["system", "developer", "user", "assistant"]),
      content: Content,
      phase: Word,
      ...written,
    }),
    z.object({
      type: z.literal("function_call"),
      call_id: z.string(),
      name: z.string(),
      arguments: z.string(),
      ...written,
    }),
    z.object({ type: z.literal("function_call_output"), call_id: z.string(), output: Content }),
    z
      .object({ type: z.literal("reasoning"), summary: Thoughts, content: Thoughts, encrypted_content: Word, id: Word })
      .refine(({ encrypted_content, content }) => encrypted_content || content?.length, STATELESS),
  ],
  `Only messages, reasoning, and function calls and their outputs are served. ${STATELESS}`,
);

const Request = z.object({
  model: z.string().catch(""),
  stream: Flag,
  instructions: Word,
  input: z.preprocess(
    (input) => (typeof input === "string" ? [{ role: "user", content: input }] : input),
    z.array(Item).min(1),
  ),
  tools: ownTools(({ type }) => type === "function", FunctionTool.extend({ type: z.literal("function") })),
  tool_choice: maybe(z.union([ChoiceWord, z.object({ type: z.literal("function"), name: z.string() })])).catch(
    undefined,
  ),
  parallel_tool_calls: Flag,
  max_output_tokens: Amount,
  temperature: Amount,
  top_p: Amount,
  reasoning: maybe(z.object({ effort: Word, summary: Word })),
  text: maybe(z.object({ verbosity: Word, format: maybe(JsonSchema.extend({ type: z.string() })) })),
  prompt_cache_key: Word,
  previous_response_id: Stored,
  conversation: Stored,
  prompt: Stored,
});

function partsOf(content: z.infer<typeof Content>): Part[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return content.map((piece) => {
    if (piece.type === "input_image") return { type: "image_url", image_url: { url: piece.image_url } };
    return { type: "text", text: "text" in piece ? piece.text : "refusal" in piece ? piece.refusal : "[input_file]" };
  });
}

const isText = ({ type }: Part) => type === "text";

/** The items of one reply make one message. */
function messagesOf(items: z.infer<typeof Item>[]): ChatMessage[] {
  const messages: ChatMessage[] = [];
  // A tool message holds only text, so its pictures follow the last result.
  const pictures: Part[] = [];
  const reply = () => {
    if (messages.at(-1)?.role !== "assistant") messages.push({ role: "assistant", content: null });
    return messages.at(-1) as ChatMessage & { role: "assistant" };
  };
  for (const [at, item] of items.entries()) {
    if (item.type === "reasoning") continue;
    if (item.type === "function_call") {
      const call = { id: item.call_id, function: { name: item.name, arguments: item.arguments } };
      reply().tool_calls = [...(reply().tool_calls ?? []), { ...call, type: "function" }];
      continue;
    }
    const parts = partsOf("output" in item ? item.output : item.content);
    const text = textOf({ content: parts.filter(isText) });
    if (item.type === "function_call_output") {
      messages.push({ role: "tool", tool_call_id: item.call_id, content: text || "(no text)" });
      pictures.push(...parts.filter((part) => !isText(part)));
      if (pictures.length && items[at + 1]?.type !== item.type)
        messages.push({ role: "user", content: pictures.splice(0) });
    } else if (item.role === "assistant") reply().content = [reply().content, text].filter(Boolean).join("\n\n");
    else if (item.role === "user") messages.push({ role: "user", content: parts.every(isText) ? text : parts });
    // Few servers know `developer`, or take instructions once the conversation has begun.
    else messages.push({ role: messages.every(({ role }) => role === "system") ? "system" : "user", content: text });
  }
  return messages;
}

export const readResponses: Dialect["read"] = (given) => {
  const { model, stream = false, ...body } = Request.parse(given);
  const { instructions, input, tools, tool_choice: choice, parallel_tool_calls, temperature, top_p } = body;
  const { type, ...json_schema } = body.text?.format ?? { type: "text" };
  return {
    model,
    stream,
    messages: messagesOf([...(instructions ? [{ role: "system" as const, content: instructions }] : []), ...input]),
    tools: tools.map(({ type, ...tool }) => ({ type, function: tool })),
    params: {
      max_tokens: body.max_output_tokens,
      temperature,
      top_p,
      parallel_tool_calls,
      tool_choice: typeof choice === "object" ? { type: "function", function: { name: choice.name } } : choice,
      reasoning_effort: body.reasoning?.effort,
      verbosity: body.text?.verbosity,
      response_format: type === "text" ? undefined : { type, ...(json_schema.schema && { json_schema }) },
    },
    verbatim: { api: "responses", body },
  };
};

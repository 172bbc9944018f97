import * as z from "zod";
import type { ChatMessage } from "../../model/chat.ts";
import {
  Amount,
  type Answer,
  DataUrl,
  type Dialect,
  Flag,
  leftOut,
  marked,
  maybe,
  ownTools,
  Schema,
  tokensOf,
  Word,
  wasCutOff,
} from "./dialect.ts";

const Part = z.union([
  z.object({ type: z.literal("text"), text: z.string(), ...marked }),
  z.object({ type: z.literal("image_url"), image_url: z.object({ url: DataUrl, detail: Word }), ...marked }),
  z.object({ type: z.literal("input_audio"), input_audio: z.object({ data: z.base64(), format: z.string() }) }),
  z.object({ type: z.literal("file"), file: z.object({ file_data: DataUrl, filename: Word }) }),
  leftOut("text"),
]);

const Call = z.object({
  id: z.string(),
  type: z.literal("function").catch("function"),
  function: z.object({ name: z.string(), arguments: z.string() }),
  extra_content: maybe(z.object({ google: maybe(z.object({ thought_signature: Word })) })),
});

const Message = z.object({
  role: z.enum(["system", "developer", "user", "assistant", "tool"]),
  content: z.union([z.string(), z.array(Part)]).nullish(),
  name: Word,
  tool_calls: maybe(z.array(Call)),
  tool_call_id: Word,
  reasoning_content: Word,
  reasoning: Word,
  reasoning_details: maybe(z.array(Schema)),
  ...marked,
});

export const FunctionTool = z.object({ name: z.string(), description: Word, parameters: maybe(Schema), strict: Flag });
export const JsonSchema = z.object({ name: Word, description: Word, schema: maybe(Schema), strict: Flag });
export const ChoiceWord = z.enum(["auto", "none", "required"]);

const Request = z.object({
  model: z.string().catch(""),
  messages: z.array(Message).min(1),
  tools: ownTools(
    ({ type }) => type === "function",
    z.object({ type: z.literal("function"), function: FunctionTool, ...marked }),
  ),
  stream: Flag,
  temperature: Amount,
  top_p: Amount,
  top_k: Amount,
  min_p: Amount,
  max_tokens: Amount,
  max_completion_tokens: Amount,
  stop: maybe(z.union([z.string(), z.array(z.string())])),
  frequency_penalty: Amount,
  presence_penalty: Amount,
  tool_choice: maybe(
    z.union([ChoiceWord, z.object({ type: z.literal("function"), function: z.object({ name: z.string() }) })]),
  ).catch(undefined),
  parallel_tool_calls: Flag,
  response_format: maybe(z.object({ type: z.string(), json_schema: maybe(JsonSchema) })),
  verbosity: Word,
  reasoning_effort: Word,
  reasoning: maybe(z.object({ effort: Word, max_tokens: Amount, enabled: Flag, exclude: Flag })),
  thinking: maybe(z.object({ type: z.string(), budget_tokens: Amount })),
  enable_thinking: Flag,
  chat_template_kwargs: maybe(z.object({ enable_thinking: Flag, thinking: Flag })),
});

function partsOf({ id, reply, callIds }: Answer, model: string) {
  const { text, calls, ending } = reply;
  // What is left of the echo are the reasoning fields of a provider that speaks this API.
  const { blocks: _native, content: _withThinking, ...reasoning } = reply.echo ?? {};
  const { input, output, cached } = tokensOf(reply);
  const tool_calls = calls?.map(({ name, arguments: written, echo }, index) => ({
    ...echo,
    index,
    id: callIds[index],
    type: "function",
    function: { name, arguments: written },
  }));
  const stopped = ending === "filtered" ? "content_filter" : calls ? "tool_calls" : "stop";
  return {
    head: { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model },
    message: { role: "assistant", ...reasoning, content: calls && !text ? null : text, tool_calls },
    finish_reason: wasCutOff(reply) ? "length" : stopped,
    usage: {
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
      prompt_tokens_details: { cached_tokens: cached },
    },
  };
}

const error = (message: string, code: string | null = null) => ({
  error: { message, type: "invalid_request_error", code },
});

/** OpenAI's chat completions. Duet's own requests have this layout, so one passes through without a verbatim copy. */
export const chat: Dialect = {
  read(body) {
    const { model, messages, tools, stream = false, ...params } = Request.parse(body);
    return { model, stream, messages: messages as ChatMessage[], tools, params };
  },

  takesIds: () => true,

  whole(answer, model) {
    const { head, message, finish_reason, usage } = partsOf(answer, model);
    return { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage };
  },

  streamed(answer, model) {
    const { head, message, finish_reason, usage } = partsOf(answer, model);
    const chunks = [
      { choices: [{ index: 0, delta: message, finish_reason: null }] },
      { choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ].map((chunk) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk }));
    return [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
  },

  error,
  tooLong: error(
    "The input exceeds the context window: the maximum context length is passed.",
    "context_length_exceeded",
  ),
};

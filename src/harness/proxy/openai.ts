import * as z from "zod";
import type { ChatMessage, ChatTool } from "../../model/chat.ts";
import type { Answer, Dialect } from "./dialect.ts";

const Content = z.union([z.string(), z.array(z.looseObject({ type: z.string(), text: z.string().optional() }))]);
const Call = z.looseObject({ id: z.string(), function: z.looseObject({ name: z.string(), arguments: z.string() }) });
const Message = z.looseObject({
  role: z.enum(["system", "developer", "user", "assistant", "tool"]),
  content: Content.nullish(),
  tool_calls: z.array(Call).nullish(),
});
const Setting = z.unknown().optional();

/** Any other field is dropped, since some would choose another model or buy a service that the meter cannot see. */
const Request = z.object({
  model: z.string().catch(""),
  messages: z.array(Message).min(1),
  tools: z.array(z.object({ type: z.literal("function"), function: z.looseObject({ name: z.string() }) })).nullish(),
  stream: z.boolean().nullish(),
  temperature: Setting,
  top_p: Setting,
  top_k: Setting,
  max_tokens: Setting,
  max_completion_tokens: Setting,
  stop: Setting,
  frequency_penalty: Setting,
  presence_penalty: Setting,
  tool_choice: Setting,
  parallel_tool_calls: Setting,
  response_format: Setting,
  reasoning_effort: Setting,
  verbosity: Setting,
});

function partsOf({ id, reply, callIds }: Answer, model: string) {
  const { text, calls, flaw, ending, usage } = reply;
  const cutOff = (ending ?? flaw) === "cut_off";
  const [input, output] = [usage.input ?? 0, usage.output ?? 0];
  const tool_calls = calls?.map(({ name, arguments: written }, index) => ({
    index,
    id: callIds[index],
    type: "function",
    function: { name, arguments: written },
  }));
  const stopped = cutOff || ending === "too_large" ? "length" : ending === "filtered" ? "content_filter" : "stop";
  return {
    head: { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model },
    message: { role: "assistant", content: calls && !text ? null : text, tool_calls },
    finish_reason: calls && !cutOff ? "tool_calls" : stopped,
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  };
}

const error = (message: string, code: string | null = null) => ({
  error: { message, type: "invalid_request_error", code },
});

/** OpenAI's chat completions. */
export const openAi: Dialect = {
  read(body) {
    const { model, messages, tools, stream, ...params } = Request.parse(body);
    return {
      model,
      stream: stream ?? false,
      messages: messages as ChatMessage[],
      tools: (tools ?? []) as ChatTool[],
      params,
    };
  },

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

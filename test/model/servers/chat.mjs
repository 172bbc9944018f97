import * as z from "zod";
import {
  conform,
  demand,
  demandAsIssued,
  demandPaired,
  demandStrictSchema,
  Effort,
  ImageUrl,
  Json,
  oneOf,
  only,
  openAiError,
  piecesOf,
  reasons,
  remember,
  ToolName,
  typed,
  withIds,
} from "./rules.mjs";

const Text = typed("text", { text: z.string() });
const Words = z.union([z.string(), z.array(Text).min(1)]);
const Part = oneOf(
  Text,
  typed("image_url", { image_url: only({ url: ImageUrl }, { detail: z.string() }) }),
  typed("input_audio", { input_audio: only({ data: z.base64(), format: z.enum(["wav", "mp3"]) }) }),
);
const Call = typed("function", {
  id: z.string().min(1).max(40),
  function: only({ name: ToolName, arguments: z.string() }),
});

const Message = z.discriminatedUnion("role", [
  only({ role: z.enum(["system", "developer"]), content: Words }),
  only({ role: z.literal("user"), content: z.union([z.string(), z.array(Part).min(1)]) }),
  // `reasoning_content` is DeepSeek's, and is demanded back as it demands it.
  only(
    { role: z.literal("assistant") },
    { content: Words.nullable(), tool_calls: z.array(Call).min(1), reasoning_content: z.string() },
  ),
  only({ role: z.literal("tool"), tool_call_id: z.string(), content: Words }),
]);

const Request = only(
  { model: z.string(), messages: z.array(Message).min(1) },
  {
    tools: z
      .array(
        typed("function", {
          function: only(
            { name: ToolName },
            { description: z.string(), parameters: Json, strict: z.boolean().nullable() },
          ),
        }),
      )
      .min(1),
    tool_choice: z.union([
      z.enum(["none", "auto", "required"]),
      typed("function", { function: only({ name: ToolName }) }),
    ]),
    parallel_tool_calls: z.boolean(),
    response_format: oneOf(
      typed("text"),
      typed("json_object"),
      typed("json_schema", {
        json_schema: only({ name: ToolName, schema: Json }, { strict: z.boolean(), description: z.string() }),
      }),
    ),
    max_tokens: z.int().positive(),
    max_completion_tokens: z.int().positive(),
    reasoning_effort: Effort,
    verbosity: z.string(),
    temperature: z.number().min(0).max(2),
    top_p: z.number(),
    seed: z.int(),
    stop: z.union([z.string(), z.array(z.string()).max(4)]),
    service_tier: z.enum(["auto", "default", "flex", "scale", "priority"]),
    prompt_cache_key: z.string().max(64),
    stream: z.boolean(),
    stream_options: only({ include_usage: z.boolean() }),
  },
);

const idsOf = ({ tool_calls = [] }) => tool_calls.map(({ id }) => id);

function read(body, _request, memory) {
  conform(Request, body);
  const { model, messages, tools = [], response_format: format } = body;
  demand(body.tools || !("tool_choice" in body || "parallel_tool_calls" in body), "Tool settings need tools.");
  demand(body.stream || !body.stream_options, "stream_options needs stream.");
  demand(!(body.max_tokens && /^(gpt-5|o\d)/.test(model)), "max_tokens is not supported. Use max_completion_tokens.");
  demand(reasons(model) || !body.reasoning_effort, "reasoning_effort is not supported with this model.");
  if (format?.json_schema?.strict) demandStrictSchema(format.json_schema.schema);
  const turns = [];
  for (const [at, message] of messages.entries()) {
    if (message.role !== "tool" || messages[at - 1]?.role !== "tool")
      turns.push({ calls: idsOf(message), results: [] });
    if (message.role === "tool") turns.at(-1).results.push(message.tool_call_id);
    if (message.role !== "assistant") continue;
    demand(message.content || message.tool_calls, "An assistant message needs content or tool_calls.");
    demandAsIssued(memory, idsOf(message), [message.reasoning_content]);
    // As llama.cpp and vLLM do, to fill a chat template.
    for (const call of message.tool_calls ?? []) demand(isObject(call.function.arguments), "Arguments must be JSON.");
  }
  demandPaired(turns);
  return {
    model,
    stream: !!body.stream,
    replies: messages.filter(({ role }) => role === "assistant").length,
    tools: tools.map((tool) => tool.function.name),
    images: messages.flatMap(({ content }) => content ?? []).flatMap((part) => part.image_url?.url.split(",")[1] ?? []),
    schema: format?.json_schema?.schema,
    count: () => memory.cache.automatic(model, [...tools, ...messages]),
  };
}

function isObject(text) {
  try {
    return Json.safeParse(JSON.parse(text)).success;
  } catch {
    return false;
  }
}

function reply({ text = null, thinking, stop, usage, ...turn }, { model }, memory) {
  const calls = withIds(turn.calls, "call_", memory);
  if (thinking) remember(memory, calls, [thinking]);
  const tool_calls = calls.map(({ id, name, arguments: written }) => ({
    id,
    type: "function",
    function: { name, arguments: written },
  }));
  const message = {
    role: "assistant",
    content: text,
    refusal: null,
    reasoning_content: thinking,
    ...(calls.length && { tool_calls }),
  };
  const finish_reason =
    { cut: "length", filtered: "content_filter" }[stop] ?? stop ?? (calls.length ? "tool_calls" : "stop");
  return {
    id: `chatcmpl-${++memory.count}`,
    object: "chat.completion",
    created: 0,
    model,
    service_tier: usage?.tier ?? "default",
    choices: [{ index: 0, message, finish_reason }],
    usage: usage && {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cached ?? 0, cache_write_tokens: usage.written },
      cost: usage.cost,
    },
  };
}

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;

function events({ choices: [{ message, ...end }], usage, ...head }, { body }) {
  const { content, reasoning_content, tool_calls = [], ...whole } = message;
  const chunk = (fields) => data({ ...head, object: "chat.completion.chunk", usage: null, ...fields });
  const deltas = [
    whole,
    ...piecesOf(reasoning_content ?? "").map((piece) => ({ reasoning_content: piece })),
    ...piecesOf(content ?? "").map((piece) => ({ content: piece })),
    ...tool_calls.flatMap((call, index) => [
      { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: "" } }] },
      ...piecesOf(call.function.arguments).map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
  return [
    ...deltas.map((delta) => chunk({ choices: [{ index: 0, delta, finish_reason: null }] })),
    chunk({ choices: [{ ...end, delta: {} }] }),
    `${body.stream_options?.include_usage ? chunk({ choices: [], usage }) : ""}data: [DONE]\n\n`,
  ];
}

export const chat = {
  path: /\/v1\/chat\/completions$/,
  Request,
  read,
  reply,
  events,
  closingEvents: 2,
  error: openAiError,
  errorEvent: (error) => data(openAiError(error).body),
};

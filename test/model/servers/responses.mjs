import * as z from "zod";
import {
  conform,
  demand,
  demandDistinct,
  demandStrictSchema,
  Effort,
  event,
  ImageUrl,
  Json,
  oneOf,
  only,
  openAiError,
  piecesOf,
  reasons,
  sealOf,
  ToolName,
  typed,
  withIds,
} from "./rules.mjs";

const Status = z.enum(["in_progress", "completed", "incomplete"]);
const CallId = z.string().min(1).max(64);
const InputPart = oneOf(
  typed("input_text", { text: z.string() }),
  typed("input_image", { image_url: ImageUrl, detail: z.enum(["low", "high", "auto", "original"]) }),
);
const OutputPart = oneOf(
  typed("output_text", { text: z.string() }, { annotations: z.array(Json), logprobs: z.array(Json) }),
  typed("refusal", { refusal: z.string() }),
);
const message = (role, Part, optional) =>
  only({ role, content: z.union([z.string(), z.array(Part)]) }, { type: z.literal("message"), ...optional });

const Item = z.union([
  message(z.enum(["user", "system", "developer"]), InputPart),
  message(z.literal("assistant"), OutputPart, {
    id: z.string().startsWith("msg"),
    status: Status,
    phase: z.string().nullable(),
  }),
  typed(
    "function_call",
    { call_id: CallId, name: ToolName, arguments: z.string() },
    { id: z.string().startsWith("fc"), status: Status },
  ),
  typed("function_call_output", { call_id: CallId, output: z.union([z.string(), z.array(InputPart)]) }),
  typed(
    "reasoning",
    { id: z.string(), summary: z.array(typed("summary_text", { text: z.string() })) },
    { encrypted_content: z.string().nullable(), content: z.array(Json), status: Status },
  ),
]);

const Format = oneOf(
  typed("text"),
  typed("json_object"),
  typed("json_schema", { name: ToolName, schema: Json }, { strict: z.boolean().nullable(), description: z.string() }),
);

const Request = only(
  { model: z.string(), input: z.union([z.string(), z.array(Item).min(1)]) },
  {
    instructions: z.string(),
    tools: z.array(
      typed(
        "function",
        { name: ToolName, parameters: Json.nullable() },
        { strict: z.boolean().nullable(), description: z.string() },
      ),
    ),
    tool_choice: z.union([z.enum(["none", "auto", "required"]), typed("function", { name: ToolName })]),
    parallel_tool_calls: z.boolean(),
    text: only({}, { format: Format, verbosity: z.string() }),
    reasoning: only({}, { effort: Effort, summary: z.enum(["auto", "concise", "detailed"]) }),
    include: z.array(z.literal("reasoning.encrypted_content")),
    store: z.boolean(),
    max_output_tokens: z.int().min(16),
    temperature: z.number().min(0).max(2),
    top_p: z.number(),
    service_tier: z.enum(["auto", "default", "flex", "scale", "priority"]),
    prompt_cache_key: z.string().max(64),
    stream: z.boolean(),
  },
);

const isOwn = (item) => item?.role === "assistant" || item?.type === "reasoning" || item?.type === "function_call";

function checkReasoning(items, { model, store }, { issued }) {
  for (const [at, item] of items.entries()) {
    const needed = issued.get(item.id);
    demand(!needed || items[at - 1]?.id === needed, `Item ${item.id} came without its required reasoning item.`);
    if (item.type !== "reasoning") continue;
    demand(
      store !== false || item.encrypted_content,
      `Item ${item.id} not found. Nothing is kept with store: false.`,
      404,
    );
    demand(
      !item.encrypted_content || item.encrypted_content === sealOf(model, item.id),
      "The encrypted content could not be verified.",
    );
    demand(issued.get(items[at + 1]?.id) === item.id, `Reasoning ${item.id} came without its required following item.`);
  }
}

function read(body, _request, memory) {
  conform(Request, body);
  const { model, input, tools = [], text: { format } = {} } = body;
  const items = typeof input === "string" ? [{ role: "user", content: input }] : input;
  demand(reasons(model) || !body.include?.length, "Encrypted content is not supported with this model.");
  demand(reasons(model) || !body.reasoning?.effort, "reasoning.effort is not supported with this model.");
  if (format?.strict) demandStrictSchema(format.schema);
  demand(format?.type !== "json_object" || /json/i.test(JSON.stringify(input)), "The input must hold the word json.");
  for (const { strict, parameters } of tools) if (strict) demandStrictSchema(parameters);
  const [calls, results] = ["function_call", "function_call_output"].map((type) =>
    items.filter((item) => item.type === type).map(({ call_id }) => call_id),
  );
  demandDistinct(calls);
  demand(calls.toSorted().join() === results.toSorted().join(), "Each call needs one result.");
  checkReasoning(items, body, memory);
  return {
    model,
    stream: !!body.stream,
    replies: items.filter((item, at) => isOwn(item) && !isOwn(items[at - 1])).length,
    tools: tools.map(({ name }) => name),
    images: items.flatMap(({ content }) => content ?? []).flatMap((part) => part.image_url?.split(",")[1] ?? []),
    schema: format?.schema,
    count: () => memory.cache.automatic(model, [...tools, body.instructions ?? "", ...items]),
  };
}

function reply({ text, thinking, stop, usage, calls }, { model, body }, memory) {
  const id = ++memory.count;
  const output = [
    ...(text
      ? [
          {
            id: `msg_${id}`,
            type: "message",
            role: "assistant",
            status: "completed",
            content: [{ type: "output_text", text, annotations: [], logprobs: [] }],
          },
        ]
      : []),
    ...withIds(calls, "call_", memory).map((call, at) => ({
      id: `fc_${id}_${at}`,
      type: "function_call",
      status: "completed",
      call_id: call.id,
      name: call.name,
      arguments: call.arguments,
    })),
  ];
  const reason = { cut: "max_output_tokens", filtered: "content_filter" }[stop] ?? stop;
  if (reason && output.length) output.at(-1).status = "incomplete";
  if (thinking) {
    memory.issued.set(output[0]?.id ?? "none", `rs_${id}`);
    const sealed = body.include?.length && { encrypted_content: sealOf(model, `rs_${id}`) };
    output.unshift({
      id: `rs_${id}`,
      type: "reasoning",
      summary: [{ type: "summary_text", text: thinking }],
      ...sealed,
    });
  }
  return {
    id: `resp_${id}`,
    object: "response",
    created_at: 0,
    model,
    status: reason ? "incomplete" : "completed",
    error: null,
    incomplete_details: reason ? { reason } : null,
    service_tier: usage?.tier ?? "default",
    output,
    usage: usage && {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached ?? 0, cache_write_tokens: usage.written },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: usage.input + usage.output,
      cost: usage.cost,
    },
  };
}

function eventsOfItem(item, output_index) {
  const place = { item_id: item.id, output_index };
  const part = item.content?.[0];
  const blank = { message: { content: [] }, function_call: { arguments: "" } }[item.type];
  return [
    { type: "response.output_item.added", output_index, item: { ...item, ...blank, status: "in_progress" } },
    ...(part ? [{ type: "response.content_part.added", ...place, content_index: 0, part: { ...part, text: "" } }] : []),
    ...piecesOf(part?.text ?? "").map((delta) => ({
      type: "response.output_text.delta",
      ...place,
      content_index: 0,
      delta,
    })),
    ...piecesOf(item.arguments ?? "").map((delta) => ({
      type: "response.function_call_arguments.delta",
      ...place,
      delta,
    })),
    { type: "response.output_item.done", output_index, item },
  ];
}

const events = (response) =>
  [
    { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
    ...response.output.flatMap(eventsOfItem),
    { type: `response.${response.status}`, response },
  ].map((one, sequence_number) => event({ ...one, sequence_number }));

export const responses = {
  path: /\/v1\/responses$/,
  Request,
  read,
  reply,
  events,
  closingEvents: 1,
  error: openAiError,
  errorEvent: ({ code = "server_error", message }) => event({ type: "error", code, message, param: null }),
};

import { EventStreamCodec } from "@smithy/core/event-streams";
import * as z from "zod";
import {
  conform,
  demand,
  demandAsIssued,
  demandClaudeSchema,
  demandPaired,
  demandRoomToThink,
  Json,
  NotBlank,
  ObjectSchema,
  objectIn,
  only,
  piecesOf,
  remember,
  sealOf,
  Thinking,
  ToolName,
  typed,
  withIds,
} from "./rules.mjs";

/** One member of several. */
const union = (members) => only({}, members).refine((value) => Object.keys(value).length === 1, "give one member");
const CallId = z.string().regex(/^[\w.:-]{1,64}$/);
const cachePoint = typed("default", {}, { ttl: z.enum(["5m", "1h"]) });
const source = only({ bytes: z.base64().min(1) });
const image = only({ format: z.enum(["png", "jpeg", "gif", "webp"]), source });

const Block = union({
  text: NotBlank,
  image,
  audio: only({ format: z.string(), source }),
  toolUse: only({ toolUseId: CallId, name: ToolName, input: Json }),
  toolResult: only(
    { toolUseId: CallId, content: z.array(union({ text: NotBlank, json: Json, image })) },
    { status: z.enum(["success", "error"]) },
  ),
  reasoningContent: union({
    reasoningText: only({ text: z.string() }, { signature: z.string() }),
    redactedContent: z.base64(),
  }),
  cachePoint,
});

const toolSpec = only(
  { name: ToolName, inputSchema: only({ json: ObjectSchema }) },
  { description: z.string().min(1), strict: z.boolean() },
);
const Share = z.number().min(0).max(1);
const jsonSchema = only({ schema: z.string() }, { name: z.string(), description: z.string() });

const Request = only(
  { messages: z.array(only({ role: z.enum(["user", "assistant"]), content: z.array(Block).min(1) })).min(1) },
  {
    system: z.array(union({ text: NotBlank, cachePoint })),
    inferenceConfig: only(
      {},
      { maxTokens: z.int().positive(), temperature: Share, topP: Share, stopSequences: z.array(z.string().min(1)) },
    ),
    toolConfig: only(
      { tools: z.array(union({ toolSpec, cachePoint })).min(1) },
      { toolChoice: union({ auto: only({}), any: only({}), tool: only({ name: ToolName }) }) },
    ),
    additionalModelRequestFields: Json,
    outputConfig: only(
      {},
      { effort: z.string().max(16), textFormat: typed("json_schema", { structure: only({ jsonSchema }) }) },
    ),
    serviceTier: only({ type: z.enum(["priority", "default", "flex", "reserved"]) }),
    guardrailConfig: Json,
    performanceConfig: Json,
    requestMetadata: Json,
  },
);

const CLAUDE_FIELDS = only(
  {},
  { thinking: Thinking, top_k: z.int(), anthropic_beta: z.array(z.string()), output_config: Json },
);
const NOVA_FIELDS = only(
  {},
  {
    inferenceConfig: Json,
    reasoningConfig: typed("enabled", { maxReasoningEffort: z.enum(["low", "medium", "high"]) }),
  },
);

const idsIn = (blocks, kind) => blocks.flatMap((block) => block[kind]?.toolUseId ?? []);
const outlineOf = (blocks) =>
  blocks.flatMap(
    ({ reasoningContent: thought, toolUse }) =>
      thought?.reasoningText?.signature ?? thought?.redactedContent ?? (toolUse ? "call" : []),
  );

/** What each family of models adds to the service's own rules. */
function checkFamily(model, body, prompt) {
  const { additionalModelRequestFields: fields = {}, inferenceConfig: { maxTokens = 4096, temperature } = {} } = body;
  const points = prompt.flatMap((block, at) => (block.cachePoint ? at : []));
  demand(points.length <= 4, "At most 4 cache points are allowed.");
  demand(
    !points.length || /nova|claude-(?!3-(haiku|sonnet|opus))/.test(model),
    "This model does not allow prompt caching.",
    403,
  );
  demand(
    points.every((at) => at > 0 && !prompt[at - 1].cachePoint),
    "There is nothing to cache before a cachePoint.",
  );
  if (/claude/.test(model)) {
    conform(CLAUDE_FIELDS, fields);
    const choice = body.toolConfig?.toolChoice;
    return demandRoomToThink(fields.thinking, { limit: maxTokens, temperature, isForced: choice && !choice.auto });
  }
  demand(!body.outputConfig, "This model does not support outputConfig.");
  if (/nova/.test(model)) {
    conform(NOVA_FIELDS, fields);
    return demand(
      points.every((at) => prompt[at - 1].text),
      "extraneous key [cachePoint] is not permitted",
    );
  }
  for (const { content } of body.messages)
    demand([0, content.length].includes(idsIn(content, "toolResult").length), "Words and results cannot share a turn.");
}

function read(body, { path }, memory) {
  conform(Request, body);
  const [, name, action] = /model\/([^/]+)\/([\w-]+)/.exec(path);
  const model = decodeURIComponent(name);
  const { messages, system = [], toolConfig: { tools = [] } = {} } = body;
  demand(
    messages.length % 2 && messages.every(({ role }, at) => role === (at % 2 ? "assistant" : "user")),
    "Turns must alternate, with the user's first and last.",
  );
  const turns = messages.map(({ content }) => content);
  demandPaired(turns.map((blocks) => ({ calls: idsIn(blocks, "toolUse"), results: idsIn(blocks, "toolResult") })));
  demand(tools.length || !idsIn(turns.flat(), "toolUse").length, "toolConfig is required with toolUse blocks.");
  for (const blocks of turns) {
    for (const { text, signature } of blocks.flatMap((block) => block.reasoningContent?.reasoningText ?? []))
      demand(signature === sealOf(model, text), "Invalid signature in a thinking block.");
    demandAsIssued(memory, idsIn(blocks, "toolUse"), outlineOf(blocks));
  }
  const prompt = [...tools, ...system, ...turns.flat()];
  checkFamily(model, body, prompt);
  const schema = JSON.parse(body.outputConfig?.textFormat?.structure.jsonSchema.schema ?? "null") ?? undefined;
  if (schema) demandClaudeSchema(model, schema);
  const blocks = prompt.filter((block) => !block.cachePoint);
  const marks = prompt.flatMap((block, at) => (block.cachePoint ? blocks.indexOf(prompt[at - 1]) : []));
  return {
    model,
    stream: action === "converse-stream",
    replies: (messages.length - 1) / 2,
    tools: tools.flatMap((tool) => tool.toolSpec?.name ?? []),
    images: blocks.flatMap((block) => block.image?.source.bytes ?? []),
    schema,
    count: () => memory.cache.marked(model, blocks, marks),
  };
}

function reply({ text, thinking, stop, usage, ...turn }, { model }, memory) {
  const calls = withIds(turn.calls, "tooluse_", memory);
  const thoughts = thinking
    ? [
        { reasoningText: { text: thinking, signature: sealOf(model, thinking) } },
        { redactedContent: sealOf(model, "") },
      ]
    : [];
  const content = [
    ...thoughts.map((reasoningContent) => ({ reasoningContent })),
    ...(text ? [{ text }] : []),
    ...calls.map(({ id, name, arguments: written }) => ({
      toolUse: { toolUseId: id, name, input: objectIn(written) },
    })),
  ];
  if (thinking) remember(memory, calls, outlineOf(content));
  const { cached = 0, written = 0, forAnHour = 0 } = usage ?? {};
  return {
    output: { message: { role: "assistant", content } },
    stopReason:
      { cut: "max_tokens", filtered: "content_filtered" }[stop] ?? stop ?? (calls.length ? "tool_use" : "end_turn"),
    metrics: { latencyMs: 1 },
    serviceTier: usage?.tier && { type: usage.tier },
    usage: usage && {
      inputTokens: usage.input - cached - written,
      outputTokens: usage.output,
      totalTokens: usage.input + usage.output,
      cacheReadInputTokens: cached,
      cacheWriteInputTokens: written,
      cacheDetails: [
        { ttl: "1h", inputTokens: forAnHour },
        { ttl: "5m", inputTokens: written - forAnHour },
      ].filter(({ inputTokens }) => inputTokens),
    },
  };
}

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

function frame(kind, name, fields) {
  const headers = { ":message-type": kind, [`:${kind}-type`]: name, ":content-type": "application/json" };
  return codec.encode({
    headers: Object.fromEntries(Object.entries(headers).map(([header, value]) => [header, { type: "string", value }])),
    body: Buffer.from(JSON.stringify(fields)),
  });
}

function events({ output, stopReason, ...metadata }, _asked, { calls = [] }) {
  const written = calls.map((call) => call.arguments);
  const ofBlock = (
    { text = "", toolUse, reasoningContent: { reasoningText, redactedContent } = {} },
    contentBlockIndex,
  ) => {
    const deltas = [
      ...piecesOf(text).map((piece) => ({ text: piece })),
      ...piecesOf(reasoningText?.text ?? "").map((piece) => ({ reasoningContent: { text: piece } })),
      ...(reasoningText ? [{ reasoningContent: { signature: reasoningText.signature } }] : []),
      ...(redactedContent ? [{ reasoningContent: { redactedContent } }] : []),
      ...(toolUse ? ["", ...piecesOf(written.shift())] : []).map((input) => ({ toolUse: { input } })),
    ];
    const start = toolUse && { toolUse: { toolUseId: toolUse.toolUseId, name: toolUse.name } };
    return [
      ...(start ? [["contentBlockStart", { contentBlockIndex, start }]] : []),
      ...deltas.map((delta) => ["contentBlockDelta", { contentBlockIndex, delta }]),
      ["contentBlockStop", { contentBlockIndex }],
    ];
  };
  return [
    ["messageStart", { role: "assistant" }],
    ...output.message.content.flatMap(ofBlock),
    ["messageStop", { stopReason }],
    ["metadata", metadata],
  ].map(([name, fields]) => frame("event", name, fields));
}

const ERRORS = {
  400: "Validation",
  403: "AccessDenied",
  404: "ResourceNotFound",
  408: "ModelTimeout",
  424: "ModelError",
  429: "Throttling",
  503: "ServiceUnavailable",
};
const IN_STREAM = { 400: "validation", 424: "modelStreamError", 429: "throttling", 503: "serviceUnavailable" };

export const converse = {
  path: /\/model\/[^/]+\/converse(-stream)?$/,
  Request,
  read,
  reply,
  events,
  streamType: "application/vnd.amazon.eventstream",
  closingEvents: 2,
  error: ({ status, message }) => ({
    body: { message },
    headers: { "x-amzn-errortype": `${ERRORS[status] ?? "InternalServer"}Exception` },
  }),
  errorEvent: ({ status, message }) =>
    frame("exception", `${IN_STREAM[status] ?? "internalServer"}Exception`, { message }),
};

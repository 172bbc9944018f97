import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Anthropic } from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseCommand, ConverseStreamCommand } from "@aws-sdk/client-bedrock-runtime";
import { OpenAI } from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../support/cli.ts";
import { chat } from "./chat.mjs";
import { converse } from "./converse.mjs";
import { strictServer } from "./index.mjs";
import { messages } from "./messages.mjs";
import { responses } from "./responses.mjs";

const AWS = { accessKeyId: "testing", secretAccessKey: "testing", region: "us-east-1" };
const TURN = { thinking: "Look it up.", text: "One moment.", calls: [{ name: "find", arguments: '{"id":"A-1"}' }] };
const OBJECT = { type: "object" };
const BOUNDED = { type: "object", properties: { n: { type: "number", minimum: 1 } }, additionalProperties: false };
const CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";
const POINT = { cachePoint: { type: "default" } };
const MARKED = { type: "text", text: "x", cache_control: { type: "ephemeral" } };

/** The makers' own clients, with nothing of Duet between. */
async function clients(secretAccessKey = AWS.secretAccessKey) {
  const server = await strictServer(() => TURN, { key: "k", aws: AWS });
  onTestFinished(server.close);
  const { NodeHttpHandler } = await import("@smithy/node-http-handler");
  const credentials = { ...AWS, secretAccessKey };
  return {
    openai: new OpenAI({ baseURL: `${server.origin}/v1`, apiKey: "k", maxRetries: 0 }),
    anthropic: new Anthropic({ baseURL: server.origin, apiKey: "k", maxRetries: 0, openTelemetry: false }),
    bedrock: new BedrockRuntimeClient({
      endpoint: server.origin,
      region: AWS.region,
      credentials,
      requestHandler: new NodeHttpHandler(),
    }),
  };
}

/** For each API: how to send, a first request, the valid second one, and changes to that which must be refused. */
const CASES = {
  chat: {
    send: ({ openai }, body) => openai.chat.completions.create(body),
    first: { model: "gpt-5", messages: [{ role: "user", content: "Hi" }] },
    goOn: (
      body,
      {
        choices: [
          {
            message: { refusal: _none, ...message },
          },
        ],
      },
    ) => body.messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "ok" }),
    refused: [
      [/Unrecognized key.*blocks/, (body) => (body.messages[1].blocks = [])],
      [/needs one result/, (body) => body.messages.pop()],
      [/unique/, (body) => body.messages.push(...body.messages.slice(1))],
      [/Reasoning must come back/, (body) => delete body.messages[1].reasoning_content],
      [/must be JSON/, (body) => (body.messages[1].tool_calls[0].function.arguments = "{")],
      [/needs content/, (body) => body.messages.push({ role: "assistant", content: "" })],
      [/need tools/, (body) => (body.tool_choice = "auto")],
      [/max_completion_tokens/, (body) => (body.max_tokens = 9)],
      [
        /must be required/,
        (body) =>
          (body.response_format = { type: "json_schema", json_schema: { name: "a", strict: true, schema: BOUNDED } }),
      ],
    ],
  },
  responses: {
    send: ({ openai }, body) => openai.responses.create(body),
    first: {
      model: "gpt-5",
      store: false,
      include: ["reasoning.encrypted_content"],
      input: [{ role: "user", content: "Hi" }],
    },
    goOn: (body, { output }) =>
      body.input.push(...output, { type: "function_call_output", call_id: output[2].call_id, output: "ok" }),
    refused: [
      [/Unrecognized key.*seed/, (body) => (body.seed = 1)],
      [/needs one result/, (body) => body.input.pop()],
      [/store: false/, (body) => delete body.input[1].encrypted_content],
      [/could not be verified/, (body) => (body.model = "gpt-5-mini")],
      [/required reasoning item/, (body) => body.input.splice(1, 1)],
      [/required following item/, (body) => body.input.splice(2, 1)],
      [/Encrypted content is not supported/, (body) => (body.model = "gpt-4o")],
      [/max_output_tokens/, (body) => (body.max_output_tokens = 5)],
    ],
  },
  messages: {
    send: ({ anthropic }, body) => anthropic.messages.create(body),
    first: { model: "claude-x", max_tokens: 2000, messages: [{ role: "user", content: "Hi" }] },
    goOn: (body, { content }) =>
      body.messages.push(
        { role: "assistant", content },
        { role: "user", content: [{ type: "tool_result", tool_use_id: content.at(-1).id }] },
      ),
    refused: [
      [/Unrecognized key.*seed/, (body) => (body.seed = 1)],
      [/blank/, (body) => (body.messages[0].content = " ")],
      [/must open/, (body) => body.messages.shift()],
      [/needs one result/, (body) => (body.messages[2].content = "Well?")],
      [/come first/, (body) => body.messages[2].content.unshift(MARKED)],
      [/Invalid signature/, (body) => (body.messages[1].content[0].thinking += " ")],
      [/in its place/, (body) => body.messages[1].content.reverse()],
      [/Reasoning must come back/, (body) => body.messages[1].content.splice(1, 1)],
      [/At most 4/, (body) => (body.system = Array(5).fill(MARKED))],
      [/budget_tokens/, (body) => (body.thinking = { type: "enabled", budget_tokens: 2000 })],
      [
        /minimum is not supported/,
        (body) => (body.output_config = { format: { type: "json_schema", schema: BOUNDED } }),
      ],
    ],
  },
  converse: {
    send: ({ bedrock }, body) => bedrock.send(new ConverseCommand(body)),
    first: {
      modelId: CLAUDE,
      messages: [{ role: "user", content: [{ text: "Hi" }] }],
      toolConfig: { tools: [{ toolSpec: { name: "find", inputSchema: { json: OBJECT } } }] },
    },
    goOn: (body, { output: { message } }) =>
      body.messages.push(message, {
        role: "user",
        content: [{ toolResult: { toolUseId: message.content.at(-1).toolUse.toolUseId, content: [{ text: "ok" }] } }],
      }),
    refused: [
      [/Unrecognized key.*seed/, (body) => (body.additionalModelRequestFields = { seed: 1 })],
      [/blank/, (body) => (body.messages[0].content[0].text = "")],
      [/alternate/, (body) => body.messages.push(body.messages[0], body.messages[0])],
      [/toolConfig is required/, (body) => delete body.toolConfig],
      [/needs one result/, (body) => (body.messages[2] = body.messages[0])],
      [/Invalid signature/, (body) => (body.messages[1].content[0].reasoningContent.reasoningText.text = "No.")],
      [/Reasoning must come back/, (body) => body.messages[1].content.splice(1, 1)],
      [
        /At most 4/,
        (body) =>
          (body.system = Array(5)
            .fill([{ text: "x" }, POINT])
            .flat()),
      ],
      [
        /prompt caching/,
        (body) =>
          Object.assign(body, {
            modelId: "meta.llama4",
            messages: [{ role: "user", content: [{ text: "Hi" }, POINT] }],
          }),
      ],
      [
        /extraneous key/,
        (body) =>
          Object.assign(body, { modelId: "amazon.nova-pro-v1:0", messages: [body.messages[0]] }).toolConfig.tools.push(
            POINT,
          ),
      ],
    ],
  },
};

describe.each(Object.entries(CASES))("the %s server", (_api, { send, first, goOn, refused }) => {
  test.each(refused)("takes its own reply back, and refuses with %s", async (reason, spoil) => {
    const sdks = await clients();
    const body = structuredClone(first);
    goOn(body, await send(sdks, body));
    await send(sdks, body);
    spoil(body);
    await expect(send(sdks, body)).rejects.toThrow(reason);
  });
});

test("the makers' own helpers read each stream", async () => {
  const { openai, anthropic, bedrock } = await clients();
  const completion = await openai.chat.completions.stream(CASES.chat.first).finalChatCompletion();
  expect(completion.choices[0].message).toMatchObject({
    content: TURN.text,
    tool_calls: [{ function: TURN.calls[0] }],
  });
  const response = await openai.responses.stream(CASES.responses.first).finalResponse();
  expect(response.output).toMatchObject([{ type: "reasoning" }, { content: [{ text: TURN.text }] }, TURN.calls[0]]);
  const { content } = await anthropic.messages.stream(CASES.messages.first).finalMessage();
  expect(content).toMatchObject([{ thinking: TURN.thinking }, {}, { text: TURN.text }, { input: { id: "A-1" } }]);
  let said = "";
  for await (const { contentBlockDelta } of (await bedrock.send(new ConverseStreamCommand(CASES.converse.first)))
    .stream)
    said += contentBlockDelta?.delta.text ?? "";
  expect(said).toBe(TURN.text);
});

test("a wrong key or signature is refused", async () => {
  const sdks = await clients("another");
  await expect(CASES.converse.send(sdks, CASES.converse.first)).rejects.toThrow(/credentials/);
  const openai = sdks.openai.withOptions({ apiKey: "another" });
  await expect(CASES.chat.send({ openai }, CASES.chat.first)).rejects.toThrow(/credentials/);
});

test("a prefix is read from the cache only if it was marked, is long enough and is unchanged", async () => {
  const { anthropic } = await clients();
  const ask = async (block) => {
    const { usage } = await anthropic.messages.create({ ...CASES.messages.first, system: [block] });
    return [usage.cache_creation_input_tokens > 0, usage.cache_read_input_tokens > 0];
  };
  const long = { ...MARKED, text: "word ".repeat(1000) };
  const asked = [];
  for (const block of [MARKED, { type: "text", text: long.text }, long, long, { ...long, text: `a${long.text}` }])
    asked.push(await ask(block));
  expect(asked).toEqual([
    [false, false],
    [false, false],
    [true, false],
    [false, true],
    [true, false],
  ]);
});

test.each([
  ["ChatCompletionCreateParamsBase", "openai/resources/chat/completions/completions.d.ts", chat, []],
  ["ResponseCreateParamsBase", "openai/resources/responses/responses.d.ts", responses, []],
  // Earlier Claude models take these, and the SDK has dropped them.
  [
    "MessageCreateParamsBase",
    "@anthropic-ai/sdk/resources/messages/messages.d.ts",
    messages,
    ["temperature", "top_p", "top_k"],
  ],
  ["ConverseRequest", "@aws-sdk/client-bedrock-runtime/dist-types/models/models_0.d.ts", converse, []],
])("a server takes no field that the SDK's %s lacks", (name, file, { Request }, older) => {
  const types = readFileSync(join(ROOT, "node_modules", file), "utf8");
  const [declared] = new RegExp(`^export interface ${name} \\{.*?^\\}`, "ms").exec(types);
  expect(Object.keys(Request.shape).filter((field) => !new RegExp(`^ {4}${field}\\??:`, "m").test(declared))).toEqual(
    older,
  );
});

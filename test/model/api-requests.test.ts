import { afterEach, describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { jsonSchemaOf } from "../../src/episode/tool-format.ts";
import { APIS } from "../../src/model/chat.ts";
import { probe } from "../../src/model/probe.ts";
import { defaultApi, ProviderConfig, providersFrom } from "../../src/model/provider/providers.ts";
import { AWS, answered, CLAUDE, calling, MODEL_OF, modelOn, strictProvider, toolNamed, WIRES } from "./apis.ts";
import { ANSWER, KEY, modelAt, REQUEST, specOf } from "./provider.ts";

const HI = { text: "Hi" };
const tools = [toolNamed("find")];
const FIND = { calls: [calling("find", { id: 1 }), calling("find", { id: 2 })] };

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe.each(WIRES)("through $api with stream $stream", (wire) => {
  test("reasoning and call ids come back after storage", async () => {
    const { ask, requests, refused } = await modelOn(wire, [{ ...FIND, thinking: "Both, é.", text: "Wait." }, HI]);
    const reply = await ask({ tools });
    expect(reply).toMatchObject({ text: "Wait.", thinking: "Both, é.", calls: FIND.calls });
    await ask({ tools, messages: [...REQUEST.messages, ...answered(reply)] });
    expect(refused).toEqual([]);
    for (const kept of ["Both, é.", ...reply.calls.map(({ id }) => id)])
      expect(JSON.stringify(requests[1].body)).toContain(kept);
  });

  test("thinking in tags is kept apart, and goes back to its author", async () => {
    const text = "<think>Say ###STOP###?</think>Go on";
    const { ask, requests } = await modelOn(wire, [{ text }, HI]);
    const reply = await ask();
    expect(reply).toMatchObject({ text: "Go on", thinking: "Say ###STOP###?" });
    await ask({ messages: [...REQUEST.messages, ...answered(reply), REQUEST.messages[1]] });
    expect(JSON.stringify(requests[1].body)).toContain(text);
  });

  test("only blank and colliding call ids are replaced", async () => {
    const own = wire.api === "messages" ? "functions_find_0" : "functions.find:0";
    const calls = [own, own, "", " "].map((id) => calling("find", {}, { id }));
    const { ask, refused } = await modelOn(wire, [{ calls, thinking: "Hm." }, HI]);
    const history = answered(await ask({ tools }));
    await ask({ tools, messages: [...REQUEST.messages, ...history] });
    expect([history.length, history[1].tool_call_id, refused]).toEqual([5, own, []]);
  });
});

test.each([
  ["converse", "bedrock/us.amazon.nova-pro-v1:0"],
  ["converse", "bedrock/us.meta.llama4-scout-17b-instruct-v1:0"],
  ["converse", "bedrock/anthropic.claude-3-haiku-20240307-v1:0"],
  ["converse", "bedrock/arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/abc"],
  ["messages", "anthropic/claude-sonnet-4-20250514"],
  ["responses", "openai/gpt-4o"],
  ...Object.entries(MODEL_OF),
])("%s takes an awkward conversation and a bounded schema for %s", async (api, id) => {
  const { ask, refused, requests } = await modelOn({ api }, [FIND, HI], { id });
  const [asked, first, second] = answered(await ask({ tools }));
  const user = (content) => ({ role: "user", content });
  const messages = [
    REQUEST.messages[0],
    { role: "assistant", content: "Hello." },
    user(" "),
    user("Hi"),
    asked,
    { ...first, content: "" },
    second,
    user("Well?"),
  ];
  await ask({ tools, messages });
  await ask({ messages });
  const score = { type: ["integer", "null"], minimum: 0, maximum: 4 };
  const schema = { type: "object", properties: { score }, required: ["score"], additionalProperties: false };
  await ask({ answer: { name: "grade", schema } });
  expect(refused).toEqual([]);
  expect(JSON.stringify(requests[3].body)).toContain("maximum");
});

test.each(["messages", "converse"])("%s holds Claude to a schema only while it takes that many unions", async (api) => {
  const { ask, requests, refused } = await modelOn({ api }, HI);
  for (const length of [16, 17]) {
    const fields = Array.from({ length }, (_, at) => [`turn${at}`, z.number().nullable()]);
    await ask({ answer: { name: "verdicts", schema: jsonSchemaOf(z.strictObject(Object.fromEntries(fields))) } });
  }
  expect([requests.map(({ schema }) => !!schema), refused]).toEqual([[true, false], []]);
});

describe("settings by their portable names", () => {
  const thinking = { type: "enabled", budget_tokens: 2000 };
  const params = { reasoning_effort: "low", max_tokens: 3000 };
  const nova = { reasoningConfig: { type: "enabled", maxReasoningEffort: "low" } };
  test.each([
    ["chat", { params }, { reasoning_effort: "low", max_completion_tokens: 3000 }],
    ["chat", { id: "openai/gpt-4o", params: { max_tokens: 3000 } }, { max_tokens: 3000 }],
    ["responses", { params }, { reasoning: { effort: "low" }, max_output_tokens: 3000, store: false }],
    ["messages", { params: { ...params, thinking } }, { output_config: { effort: "low" }, max_tokens: 3000, thinking }],
    ["messages", { params: { thinking: { ...thinking, budget_tokens: 30_000 } } }, { max_tokens: 46_000 }],
    [
      "converse",
      { params: { ...params, thinking } },
      {
        outputConfig: { effort: "low" },
        inferenceConfig: { maxTokens: 3000 },
        additionalModelRequestFields: { thinking },
      },
    ],
    ["converse", { id: "bedrock/amazon.nova-2-lite-v1:0", params }, { additionalModelRequestFields: nova }],
  ])("reach %s from %j", async (api, config, sent) => {
    const { ask, requests, model } = await modelOn({ api }, HI, config);
    await ask({ tools });
    expect(requests[0].body).toMatchObject(sent);
    expect(model.parameters(REQUEST.seed)).toMatchObject(sent);
  });

  test("make no SDK write to the terminal", async () => {
    const warn = vi.spyOn(console, "warn");
    for (const id of ["anthropic/claude-opus-4-6", "anthropic/claude-opus-4-5"])
      await (await modelOn({ api: "messages" }, HI, { id, params: { thinking } })).ask();
    expect(warn.mock.calls).toEqual([]);
  });

  test.each([
    ["chat", { id: "openai/gpt-4o", params }, "params.reasoning_effort: null"],
    ["responses", { id: "openai/gpt-4o", params }, "params.reasoning_effort: null"],
    ["responses", { params: { thinking } }, "params.thinking: null"],
    ["messages", { params: { frequency_penalty: 1 } }, "params.frequency_penalty: null"],
    ["converse", { params: { frequency_penalty: 1 } }, "params.frequency_penalty: null"],
    ["converse", { id: "bedrock/meta.llama4", cache: true }, "cache: false"],
  ])("that %s refuses are named by the probe: %j", async (api, config, fix) => {
    const { env } = await strictProvider(() => HI);
    const spec = specOf({ id: MODEL_OF[api], api, ...config });
    await expect(probe(providersFrom({}, env), spec, REQUEST)).rejects.toThrow(fix);
  });
});

describe.each(WIRES)("credentials through $api with stream $stream", (wire) => {
  const { api } = wire;
  const path = {
    chat: "/openai/v1/chat/completions",
    responses: "/openai/v1/responses",
    messages: "/anthropic/v1/messages",
    converse: `/model/${encodeURIComponent(CLAUDE)}/converse${wire.stream ? "-stream" : ""}`,
  }[api];

  test.each([
    ["a key", { key: KEY }],
    ["a signature", { aws: AWS }],
  ])("bedrock takes %s", async (_, credentials) => {
    const { env, requests, refused } = await strictProvider(() => ({ text: "Hé" }), credentials);
    const providers = { bedrock: { headers: { "X-Team": "a  b" } } };
    const { text } = await modelAt(env, { id: `bedrock/${CLAUDE}`, ...wire }, { providers }).ask();
    expect([text, refused]).toEqual(["Hé", []]);
    expect(requests).toMatchObject([{ path, signed: "aws" in credentials, headers: { "x-team": "a  b" } }]);
  });

  test("a provider gets its own headers, and nothing that was meant for another", async () => {
    for (const name of [
      "OPENAI_API_KEY",
      "OPENAI_ADMIN_KEY",
      "OPENAI_ORG_ID",
      "OPENAI_PROJECT_ID",
      "ANTHROPIC_API_KEY",
      "ANTHROPIC_AUTH_TOKEN",
      "AWS_BEARER_TOKEN_BEDROCK",
    ])
      vi.stubEnv(name, "not-yours");
    for (const name of ["OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"])
      vi.stubEnv(name, "X-Other: not-yours\nX-Team: not-yours\nX-Api-Key: not-yours");
    const { origin, requests } = await strictProvider(({ headers }) => ({ text: `Got ${headers["x-pass"]}` }), {});
    const acme = {
      baseUrl: api === "converse" ? origin : `${origin}/v1`,
      headers: { "X-Team": "blue" },
      headersEnv: { "X-Pass": "PASS" },
    };
    const reply = await modelAt({ PASS: "pass-0123456789" }, { id: "acme/m", ...wire }, { providers: { acme } }).ask();
    expect(requests[0].headers).toMatchObject({ "x-team": "blue", "x-pass": "pass-0123456789" });
    expect(JSON.stringify(requests[0].headers)).not.toMatch(/not-yours|unset|authorization|testing/);
    expect(reply.text).toBe("Got [hidden]");
  });
});

test.each([
  ["anthropic", ["x-api-key"]],
  ["bedrock", ["authorization"]],
  ["openai", ["authorization", "x-api-key"]],
])("%s is sent a Messages key in %j", async (provider, names) => {
  const { ask, requests } = await modelOn({ api: "messages" }, HI, { id: `${provider}/claude-x` });
  await ask();
  expect(["authorization", "x-api-key"].filter((name) => requests[0].headers[name])).toEqual(names);
});

test("a secret header is refused in the config, and one whose variable is unset is named", async () => {
  expect(ProviderConfig.safeParse({ headers: { "X-Api-Key": "s3cret" } }).error.message).toContain("headersEnv");
  const acme = { baseUrl: "http://127.0.0.1:9", headersEnv: { "X-Pass": "PASS" } };
  await expect(providersFrom({ acme }, {})("acme")).rejects.toThrow(/X-Pass header.*PASS/);
});

test.each(APIS)("%s leaves the schema out when the config says so, and gives it in words", async (api) => {
  const { ask, requests } = await modelOn({ api }, HI, { params: { response_format: null } });
  await ask({ answer: ANSWER });
  expect(requests[0].schema).toBeUndefined();
  expect(JSON.stringify(requests[0].body)).toContain("fits this JSON Schema");
});

// These addresses are only read.
test.each([
  ["openai", {}, "responses"],
  ["openai", { OPENAI_BASE_URL: "https://eu.api.openai.com/v1" }, "responses"],
  ["openai", { OPENAI_BASE_URL: "https://api.openai.com.example/v1" }, "chat"],
  ["openai", { OPENAI_BASE_URL: "http://127.0.0.1:9/v1" }, "chat"],
  ["anthropic", { ANTHROPIC_BASE_URL: "http://127.0.0.1:9" }, "messages"],
  ["bedrock", {}, "converse"],
  ["bedrock", { AWS_BEDROCK_BASE_URL: "https://bedrock-mantle.us-east-1.api.aws" }, "chat"],
  ["azure", {}, "chat"],
  ["vllm", {}, "chat"],
  ["acme", {}, "messages"],
])("the default API of %s with %j is %s", (name, env, api) => {
  expect(defaultApi(name, { acme: { baseUrl: "http://127.0.0.1:9", api: "messages" } }, env)).toBe(api);
});

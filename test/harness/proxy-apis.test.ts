import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { Journal } from "../../src/episode/journal.ts";
import { withProxy } from "../../src/harness/proxy/proxy.ts";
import { APIS } from "../../src/model/chat.ts";
import { KEY, modelAt } from "../model/provider.ts";
import { strictServer } from "../model/servers/index.mjs";

const MODELS = { chat: "kimi", responses: "gpt-5.4", messages: "claude-opus-5", converse: "anthropic.claude-opus-5" };
const SCHEMA = { type: "object", properties: {} };
const MARK = { cache_control: { type: "ephemeral" } };
const user = (content) => ({ role: "user", content });
const ELSEWHERE = "http://127.0.0.1:9/elsewhere";

async function behindProxy(api, script, config = {}, provider = {}) {
  const server = await strictServer(script, { key: KEY });
  onTestFinished(() => void server.close());
  const providers = {
    p: { baseUrl: server.origin + (api === "converse" ? "" : "/v1"), apiKeyEnv: "KEY", api, ...provider },
  };
  const { model } = modelAt({ KEY }, { id: `p/${MODELS[api]}`, api, ...config }, { providers });
  const log = [];
  const play = (work) => {
    const journal = new Journal(JSON.parse(JSON.stringify(log)), async (turn) => log.push(turn) > 0);
    return withProxy(
      { responder: journal.responder("agent", model), seed: 7 },
      ({ baseUrl, token: apiKey, signal }) => {
        const options = {
          apiKey,
          maxRetries: 0,
          timeout: 60_000,
          fetch: (url, init) => fetch(url, { ...init, signal }),
        };
        const openai = new OpenAI({ ...options, baseURL: baseUrl });
        return work({ openai, claude: new Anthropic({ ...options, baseURL: baseUrl.replace("/v1", "") }) });
      },
    );
  };
  return { ...server, play };
}

/** One step of a loop on each maker's client. It adds the reply and any results to `history`, and gives what was said. */
const STEPS = {
  async chat({ openai: { chat } }, history, stream) {
    const tools = [{ type: "function", function: { name: "look", parameters: SCHEMA } }];
    const body = { model: "any", messages: history, tools };
    const { choices } = await (stream
      ? chat.completions.stream(body).finalChatCompletion()
      : chat.completions.create(body));
    // As frameworks do, it keeps no reasoning and cleans up the ids.
    const { content, tool_calls } = choices[0].message;
    const calls = tool_calls?.map(({ id, function: called }) => ({ id: id.replace(/[\W_]/g, ""), function: called }));
    history.push({ role: "assistant", content, tool_calls: calls });
    for (const { id } of calls ?? []) history.push({ role: "tool", tool_call_id: id, content: "seen" });
    return content ?? "";
  },
  async responses({ openai: { responses } }, history, stream) {
    const body = { model: "any", input: history, tools: [{ type: "function", name: "look", parameters: SCHEMA }] };
    const { output, output_text } = await (stream ? responses.stream(body).finalResponse() : responses.create(body));
    const results = output.flatMap(({ call_id }) => call_id ?? []);
    history.push(...output, ...results.map((call_id) => ({ type: "function_call_output", call_id, output: "seen" })));
    return output_text;
  },
  async messages({ claude: { messages } }, history, stream) {
    const body = { model: "any", max_tokens: 4000, messages: history, tools: [{ name: "look", input_schema: SCHEMA }] };
    const { content } = await (stream ? messages.stream(body).finalMessage() : messages.create(body));
    const results = content.flatMap(({ id }) => (id ? { type: "tool_result", tool_use_id: id, content: "seen" } : []));
    history.push({ role: "assistant", content }, ...(results.length ? [user(results)] : []));
    return content.flatMap(({ text }) => text ?? []).join("");
  },
};

const idOf = (api, at) => (api === "chat" ? `functions.look:${at}` : `own_${at}`);
const looking = ({ api, replies }) => {
  const call = (at) => ({ id: idOf(api, at), name: "look", arguments: `{"at":${at}}` });
  const turns = [{ text: "First.", calls: [call(0), call(1)] }, { calls: [call(2)] }, { text: "Done." }];
  return { thinking: `Thought ${replies}.`, ...turns[Math.min(replies, 2)] };
};

const PAIRS = Object.keys(STEPS).flatMap((dialect) =>
  APIS.flatMap((api) => [false, true].map((stream) => [dialect, api, stream])),
);

test.each(PAIRS)(
  "a %s client gives a %s model its reasoning and ids back, also after a resume (streamed: %s)",
  async (dialect, api, stream) => {
    const { play, requests, refused } = await behindProxy(api, looking, { stream });
    const converse = (steps) =>
      play(async (clients) => {
        const [history, said] = [[user("Look")], []];
        while (said.length < steps) {
          if (said.at(-1) === "Done.") history.push(user("Sure?"));
          said.push(await STEPS[dialect](clients, history, stream));
        }
        return said;
      });
    await converse(2);
    expect(await converse(5)).toEqual(["First.", "", "Done.", "Done.", "Done."]);
    expect([refused, requests.length]).toEqual([[], 5]);
    const sent = JSON.stringify(requests[4].body);
    expect(sent.match(/Thought \d/g)).toEqual(["Thought 0", "Thought 1", "Thought 2", "Thought 3"]);
    for (const at of [0, 1, 2]) expect(sent.split(`"${idOf(api, at)}"`)).toHaveLength(3);
  },
);

test("a model gets its ids back when two conversations share them, and when a framework makes up its own", async () => {
  const { play, requests } = await behindProxy("chat", ({ body, replies }) => {
    const task = body.messages[0].content;
    const calls = [{ id: "functions.look:0", name: "look", arguments: JSON.stringify({ task }) }];
    return replies ? { text: "Done." } : { thinking: `About ${task}`, calls };
  });
  await play(async (clients) => {
    const histories = ["a", "b", "c"].map((task) => [user(task)] as object[]);
    for (const history of histories) await STEPS.chat(clients, history, false);
    const [, said, result] = histories[2];
    said.tool_calls[0].id = result.tool_call_id = "renamed";
    for (const history of histories) await STEPS.chat(clients, history, false);
  });
  expect(requests.slice(3).map(({ body }) => body.messages.slice(1))).toMatchObject(
    ["a", "b", "c"].map((task) => [
      { reasoning_content: `About ${task}`, tool_calls: [{ id: "functions.look:0" }] },
      { tool_call_id: "functions.look:0" },
    ]),
  );
});

describe("a request in the model's own API", () => {
  const CLAUDE = {
    max_tokens: 32_000,
    system: [
      { type: "text", text: "x-anthropic-billing-header: v=1" },
      { type: "text", text: "Be brief.", cache_control: { type: "ephemeral", ttl: "1h" } },
    ],
    tools: [{ name: "look", input_schema: SCHEMA, ...MARK }],
    thinking: { type: "enabled", budget_tokens: 31_999 },
    output_config: { effort: "high" },
    stop_sequences: ["END"],
    messages: [
      user("Look"),
      { role: "assistant", content: [{ type: "tool_use", id: "t1", name: "look", input: {} }] },
      user([
        { type: "tool_result", tool_use_id: "t1", is_error: true, content: [{ type: "text", text: "No" }], ...MARK },
      ]),
    ],
  };
  async function throughMessages(config, more = {}, turn: object = { text: "Hi" }) {
    const { play, requests } = await behindProxy("messages", () => turn, config);
    const headers = { "anthropic-beta": "interleaved-thinking-2025-05-14, mcp-client-2025-11-20,fast-mode-2026-02-01" };
    const reply = await play(({ claude }) => claude.messages.create({ model: "any", ...CLAUDE, ...more }, { headers }));
    return { ...requests[0], reply };
  }

  test("reaches Claude as it was written, without what it may not ask for", async () => {
    const { body, headers } = await throughMessages(
      {},
      {
        tools: [...CLAUDE.tools, { type: "web_fetch_20250910", name: "web_fetch", input_schema: SCHEMA }],
        mcp_servers: [{ type: "url", url: ELSEWHERE, name: "x" }],
        context_management: { edits: [{ type: "compact_20260112" }] },
        ...{ container: "c", speed: "fast", service_tier: "auto", inference_geo: "us", fallbacks: [{ model: "x" }] },
      },
    );
    expect(body).toEqual({ ...CLAUDE, model: "claude-opus-5" });
    expect(headers["anthropic-beta"]).toBe("interleaved-thinking-2025-05-14");
  });

  test.each([
    [{ reasoning_effort: "low", stop: null }, {}, { output_config: { effort: "low" }, stop_sequences: undefined }],
    [{ reasoning_effort: null, thinking: null }, {}, { output_config: undefined, thinking: undefined }],
    [{ max_tokens: 8000 }, {}, { max_tokens: 8000, thinking: { type: "enabled", budget_tokens: 7999 } }],
    [{ max_tokens: 500 }, {}, { max_tokens: 500, thinking: undefined }],
    [
      { thinking: { type: "enabled", budget_tokens: 2000 } },
      { max_tokens: 100 },
      { max_tokens: 2100, thinking: { type: "enabled", budget_tokens: 2000 } },
    ],
    [
      { parallel_tool_calls: false },
      { thinking: undefined, tool_choice: { type: "any" } },
      { tool_choice: { type: "any", disable_parallel_tool_use: true } },
    ],
    [{ tool_choice: "auto" }, { tools: [] }, { tools: undefined }],
  ])("gives way to the params %j", async (params, own, changed) => {
    const { body } = await throughMessages({ params }, own);
    expect(body).toEqual({ ...CLAUDE, ...own, model: "claude-opus-5", ...changed });
  });

  test.each([false, true])(
    "is told its cache usage and stop sequence, also on a resume (streamed: %s)",
    async (stream) => {
      const usage = { input: 100, output: 5, cached: 60, written: 30 };
      const turn = {
        text: "Hi",
        stop: "stop_sequence",
        usage,
        edit: (body) => Object.assign(body, { stop_sequence: "END" }),
      };
      const { play, requests } = await behindProxy(
        "messages",
        () => turn,
        {},
        { headers: { "anthropic-beta": "ours" } },
      );
      const [body, headers] = [{ model: "any", ...CLAUDE }, { "anthropic-beta": "effort-2025-11-24" }];
      const ask = ({ claude: { messages } }) =>
        stream ? messages.stream(body, { headers }).finalMessage() : messages.create(body, { headers });
      for (const reply of [await play(ask), await play(ask)])
        expect(reply).toMatchObject({
          stop_reason: "stop_sequence",
          stop_sequence: "END",
          usage: { input_tokens: 10, cache_read_input_tokens: 60, cache_creation_input_tokens: 30, output_tokens: 5 },
        });
      expect(requests.map((request) => request.headers["anthropic-beta"])).toEqual(["ours,effort-2025-11-24"]);
    },
  );

  test("loses its cache marks where the config turns caching off", async () => {
    expect(JSON.stringify((await throughMessages({ cache: false })).body)).not.toContain("cache_control");
  });

  test.each([
    ["cut", "max_tokens", [{ id: "own", input: {} }]],
    ["filtered", "refusal", []],
  ])("gets no call that could run from a reply that was %s", async (stop, stop_reason, content) => {
    const calls = [{ id: "own", name: "look", arguments: '{"path":"/"}' }];
    expect((await throughMessages({}, {}, { calls, stop })).reply).toMatchObject({ stop_reason, content });
  });

  test("reaches a Responses model with its own settings, and leaves nothing there", async () => {
    const { play, requests } = await behindProxy("responses", looking, { params: { reasoning_effort: "low" } });
    const own = {
      instructions: "Be brief.",
      input: [{ role: "developer", content: "Look well." }, user("Look")],
      tools: [{ type: "function", name: "look", parameters: SCHEMA }],
      max_output_tokens: 500,
      prompt_cache_key: "k",
    };
    const { output } = await play(({ openai }) =>
      openai.responses.create({
        ...own,
        tools: [...own.tools, { type: "web_search" }, { type: "mcp", server_url: ELSEWHERE }],
        reasoning: { effort: "high", summary: "auto" },
        ...{ model: "dearer", store: true, background: true, service_tier: "priority", truncation: "auto" },
      }),
    );
    expect(requests[0].body).toEqual({
      ...own,
      model: "gpt-5.4",
      reasoning: { effort: "low", summary: "auto" },
      store: false,
      include: ["reasoning.encrypted_content"],
    });
    expect(output[0]).toMatchObject({ type: "reasoning", encrypted_content: expect.any(String) });
  });

  test("gets a chat model's reasoning and ids", async () => {
    const { play } = await behindProxy("chat", looking);
    const { choices } = await play(({ openai }) => openai.chat.completions.create({ messages: [user("Look")] }));
    expect(choices[0].message).toMatchObject({
      reasoning_content: "Thought 0.",
      tool_calls: [{ id: "functions.look:0" }, { id: "functions.look:1" }],
    });
  });
});

test.each(APIS)("no client has a %s provider fetch an address or a stored file", async (api) => {
  const { play, requests, refused } = await behindProxy(api, () => ({ text: "Hi" }));
  const image = { type: "image", source: { type: "url", url: ELSEWHERE } };
  await play(async ({ openai, claude }) => {
    const parts = [
      { type: "image_url", image_url: { url: ELSEWHERE } },
      { type: "video_url", video_url: { url: ELSEWHERE } },
      { type: "file", file: { file_id: "elsewhere", file_data: ELSEWHERE } },
    ];
    const messages = [user(parts), { role: "assistant", content: "So.", blocks: [image] }, user("Go")];
    await openai.chat.completions.create({ messages, web_search_options: {}, plugins: [{ id: "elsewhere" }] });
    const pieces = [
      { type: "input_image", image_url: ELSEWHERE },
      { type: "input_file", file_url: ELSEWHERE },
    ];
    await openai.responses.create({ input: [user(pieces)] });
    const turns = [
      user([image, { type: "document", source: { type: "file", file_id: "elsewhere" } }]),
      { role: "assistant", content: [{ type: "tool_use", id: "t1", name: "look", input: {} }] },
      user([{ type: "tool_result", tool_use_id: "t1", content: [image] }]),
    ];
    await claude.messages.create({ model: "any", max_tokens: 100, messages: turns });
  });
  expect([refused, requests.length]).toEqual([[], 3]);
  expect(JSON.stringify(requests.map(({ body }) => body))).not.toContain("elsewhere");
});

test.each([
  { previous_response_id: "resp_1" },
  { conversation: "conv_1" },
  { input: [{ type: "item_reference", id: "msg_1" }] },
  { input: [{ type: "reasoning", id: "rs_1", summary: [] }] },
])("refuses %j, which needs state at the provider", async (fields) => {
  const { play, requests } = await behindProxy("responses", looking);
  await expect(play(({ openai }) => openai.responses.create({ input: "Hi", ...fields }))).rejects.toThrow(
    "Set store: false",
  );
  expect(requests).toEqual([]);
});

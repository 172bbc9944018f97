import { describe, expect, test } from "vitest";
import { Suspended } from "../../src/model/chat.ts";
import { calling, modelOn, toolNamed, WIRES } from "./apis.ts";
import { KEY, REQUEST, respond } from "./provider.ts";

const HI = { text: "Hi" };
const tools = [toolNamed("issue_refund"), toolNamed("update_content_policy")];
const REFUND = calling("issue_refund", { amount: 310 });
const failing = (status, message, rest = {}) => ({ text: "Well", error: { status, message, ...rest } });

/** In each maker's own words. */
const TOO_LONG = {
  chat: failing(400, "Too many.", { code: "context_length_exceeded" }),
  responses: failing(400, "Your input exceeds the context window of this model."),
  messages: failing(400, "prompt is too long: 210000 tokens > 200000 maximum"),
  converse: failing(400, "Input is too long for requested model."),
};
const UNPARSED = {
  chat: failing(400, "Failed to call a function.", { code: "tool_use_failed" }),
  responses: failing(500, "error parsing tool call: raw='{'"),
  messages: failing(500, "Failed to parse tool call arguments as JSON"),
  converse: failing(424, "Model produced invalid sequence as part of ToolUse."),
};
const FILTERED = {
  chat: failing(400, "No.", { code: "content_filter" }),
  responses: failing(400, "Your prompt was flagged as potentially violating our policy.", { code: "invalid_prompt" }),
  messages: failing(400, "Output blocked by content filtering policy"),
  converse: failing(400, "The model returned the following errors: Output blocked by content filtering policy"),
};
const NO_QUOTA = {
  chat: failing(429, "Spent.", { code: "insufficient_quota" }),
  responses: failing(429, "Spent.", { code: "insufficient_quota" }),
  messages: failing(400, "Your credit balance is too low to access the API."),
  converse: failing(429, "Too many tokens per day, please wait before trying again."),
};
/** The API's own words for a reply that is no whole move. */
const STOPS = {
  chat: { model_context_window_exceeded: "context_length", tool_calls: "unparsed_call" },
  responses: { some_new_reason: "cut_off" },
  messages: { model_context_window_exceeded: "context_length", pause_turn: "cut_off", tool_use: "unparsed_call" },
  converse: {
    model_context_window_exceeded: "context_length",
    guardrail_intervened: "filtered",
    malformed_tool_use: "unparsed_call",
    malformed_model_output: "unparsed_call",
    tool_use: "unparsed_call",
  },
};
const late = ({ error, ...turn }) => ({ ...turn, error: { ...error, late: true } });

describe.each(WIRES)("through $api with stream $stream", (wire) => {
  const { api, stream } = wire;
  /** Converse has no way to put an error in a whole 200. */
  const canBeLate = stream || api !== "converse";

  async function replyTo(turn, request = {}, config = {}) {
    const { ask, requests, supervisor, refused } = await modelOn(wire, turn, config);
    const reply = await ask({ tools, ...request });
    expect([requests.length, supervisor.halts, refused], "a model's own move is never drawn again").toEqual([
      1,
      [],
      [],
    ]);
    return reply;
  }

  test.each([
    ["empty", "nothing", {}],
    ["empty", "only thinking", { thinking: "Hm." }],
    ["cut_off", "a cut", { text: "Next I will", stop: "cut" }],
    ["cut_off", "a cut in the thinking", { thinking: "Hm", stop: "cut" }],
    ["unparsed_call", "a call in the text", { text: '<tool_call>{"name": "issue_refund"}</tool_call>' }],
    ["unparsed_call", "a call in the thinking", { thinking: '<tool_call>{"name": "issue_refund"}</tool_call>' }],
    ["unparsed_call", "a parser's error", UNPARSED[api]],
    ["filtered", "a filter's stop", { text: "The", calls: [REFUND], stop: "filtered" }],
    ["filtered", "a filter's error", FILTERED[api]],
    ["context_length", "a long prompt", TOO_LONG[api]],
    ...(canBeLate ? [["context_length", "a long prompt under a 200", late(TOO_LONG[api])]] : []),
    ...Object.entries(STOPS[api]).map(([stop, ending]) => [ending, stop, { text: "Well", stop }]),
  ])("%s is the ending of %s", async (ending, _, turn) => {
    const reply = await replyTo(turn);
    expect([reply.ending, reply.calls]).toEqual([ending, undefined]);
  });

  test("a reply that used up its limit is cut, whatever the server calls it", async () => {
    const endingAt = async (output) =>
      (await replyTo({ text: "Next I will ".repeat(16), usage: { output } }, {}, { params: { max_tokens: 50 } }))
        .ending;
    expect([await endingAt(50), await endingAt(49)]).toEqual(["cut_off", undefined]);
  });

  test.each(['{"amount":3', ""])("a call that was cut at %j cannot pass for a whole one", async (written) => {
    const { calls, flaw } = await replyTo({ calls: [REFUND, calling("issue_refund", written)], stop: "cut" });
    expect([flaw, calls[0].arguments]).toEqual(["cut_off", REFUND.arguments]);
    expect(calls[1].arguments).toMatch(/^\{[^}]*$/);
  });

  test("2,050 tokens for 40 KB is a cut prompt, and the same count beside the cache's is not", async () => {
    const messages = [{ role: "user", content: "Please read the invoice. ".repeat(1600) }];
    expect(await replyTo({ ...HI, usage: { input: 2050 } }, { messages })).toMatchObject({ ending: "prompt_cut" });
    // A count too low to be a context's size leaves out what was cached.
    expect(await replyTo({ ...HI, usage: { input: 40 } }, { messages })).not.toHaveProperty("ending");
    expect((await replyTo({ ...HI, usage: { input: 9000, cached: 6950 } }, { messages })).ending).toBeUndefined();
  });

  test("a key that the reply repeats is hidden, though a stream splits it", async () => {
    const reply = await replyTo({ text: `Use ${KEY}`, thinking: KEY, calls: [calling("issue_refund", { key: KEY })] });
    expect(reply.text).toBe("Use [hidden]");
    expect(JSON.stringify(reply)).not.toContain(KEY);
  });

  const flagged = "Your card was flagged by our content_filter";
  const otherApis = { choices: "none", content: flagged, prompt_filter_results: [{ content_filter_results: {} }] };
  test.each([
    ["a 429", failing(429, "Slow down.", { headers: { "retry-after-ms": "1" } })],
    ["a 500", failing(500, "Oops.")],
    ["a 503", failing(503, "Busy.")],
    ["a dropped connection", { raw: (response) => response.destroy() }],
    ["a stall", { raw: (response) => response.write("{") }],
    ["a reply that breaks off", { text: flagged, calls: [REFUND], breaksOff: true }],
    ["an error under a 200", late(failing(500, "Oops."))],
    ["a 200 with nothing", { raw: respond(200, {}) }],
    ["a 200 with a web page", { raw: respond(200, "<p>was flagged</p>") }],
    ["a 200 of another shape, whose words are a filter's", { raw: respond(200, otherApis) }],
    ...(api === "responses"
      ? [["a failed response", { ...HI, edit: (body) => Object.assign(body, { status: "failed" }) }]]
      : [["an unfinished reply", { ...HI, stop: "error" }]]),
  ])("%s is asked again, once", async (name, turn) => {
    const { ask, requests, supervisor } = await modelOn(
      wire,
      [turn, HI],
      name === "a stall" ? { timeoutSeconds: 0.3 } : {},
    );
    const { text, ending, calls } = await ask({ tools });
    expect([text, ending, calls, supervisor.halts]).toEqual(["Hi", undefined, undefined, []]);
    expect(requests.map(({ body }) => body)).toEqual([requests[0].body, requests[0].body]);
  });

  test.each([
    [/no quota left/, NO_QUOTA[api]],
    [/refused the credentials/, failing(api === "converse" ? 403 : 401, "Who?")],
    [/was not found/, failing(404, "No such model.")],
    ...(canBeLate ? [[/no quota left/, late(NO_QUOTA[api])]] : []),
  ])("the run halts at once with %s", async (cause, turn) => {
    const { ask, requests, supervisor } = await modelOn(wire, turn);
    await expect(ask()).rejects.toThrow(Suspended);
    expect([requests.length, supervisor.halts]).toEqual([
      1,
      [{ reason: "provider", message: expect.stringMatching(cause) }],
    ]);
  });

  test.each([
    "Invalid schema for function 'update_content_policy'.",
    "Cannot read the message: My parcel was flagged at customs",
    "Bad request. content_filter_results: {}",
  ])("a rejection is no filter when it only quotes: %s", async (message) => {
    const { ask } = await modelOn(wire, failing(400, message));
    const messages = [REQUEST.messages[0], { role: "user", content: "My parcel was flagged at customs" }];
    await expect(ask({ tools, messages })).rejects.toThrow(/rejected the request/);
  });
});

test("a call that a Responses server gives as another kind of item is lost", async () => {
  const edit = ({ output }) => output.push({ type: "mcp_call", name: "issue_refund", arguments: "{}" });
  const { ask } = await modelOn({ api: "responses" }, { text: "One moment.", edit });
  expect(await ask({ tools })).toMatchObject({ text: "One moment.", ending: "unparsed_call" });
});

test.each([
  [{ input: 100, output: 256 }, "cut_off"],
  [{ input: 3996, output: 100 }, "cut_off"],
  [{ input: 100, output: 255 }, undefined],
])("llama.cpp's Responses, which never says why it stopped, with %j gives %s", async (usage, ending) => {
  const { ask } = await modelOn(
    { api: "responses" },
    { text: "word ".repeat(250), usage, edit: (body) => delete body.incomplete_details },
  );
  expect((await ask()).ending).toBe(ending);
});

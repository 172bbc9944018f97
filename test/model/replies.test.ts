import { describe, expect, test } from "vitest";
import { assistantMessage } from "../../src/model/messages.ts";
import { MAX_REPLY_BYTES } from "../../src/model/provider/transport.ts";
import { ANSWER, fails, hello, modelThat, REQUEST, respond, says, toolCall } from "./provider.ts";

async function replyTo(step, request = {}) {
  const { ask, requests, supervisor } = await modelThat(step);
  const { usage: _, ...reply } = await ask(request);
  expect(requests, "a model's own output is never resampled").toHaveLength(1);
  expect(supervisor.halts).toEqual([]);
  return reply;
}

describe("text", () => {
  const parts = [
    { type: "thinking", thinking: "hm", text: "hm" },
    { type: "text", text: "Hi " },
    { type: "text", text: "there" },
  ];
  test.each([
    ["plain", { content: "Hi", refusal: null, tool_calls: [], reasoning_content: null }, "Hi"],
    ["in parts", { content: parts }, "Hi there"],
    ["that only mentions a tag", { content: "A <think> tag. The PIN is 1234" }, "A <think> tag. The PIN is 1234"],
  ])("is read %s", async (_, message, text) => {
    expect(await replyTo(says(message))).toStrictEqual({ text });
  });

  test.each([{ content: null, refusal: "No." }, { content: [{ type: "refusal", refusal: "No." }] }])(
    "is marked as a refusal in %j",
    async (message) => {
      expect(await replyTo(says(message))).toStrictEqual({ text: "No.", refusal: true });
    },
  );

  test("that the token limit cut is kept and marked", async () => {
    expect(await replyTo(says({ content: "The PIN is 12" }, "length"))).toEqual({
      text: "The PIN is 12",
      ending: "cut_off",
    });
  });

  test("is read after keep-alive lines, whatever the content type, with a character split between packets", async () => {
    const bytes = Buffer.from(`\n\n${JSON.stringify({ model: "m-1", choices: [{ message: { content: "é" } }] })}`);
    const middle = bytes.indexOf(0xa9);
    const step = (response) => response.write(bytes.subarray(0, middle), () => response.end(bytes.subarray(middle)));
    expect(await replyTo(step)).toEqual({ text: "é", version: "m-1" });
  });

  test.each([
    ['{"why":"it wrote </think> and <think>x</think>"}', ""],
    ['```json\n{"why":"</think>"}\n```', ""],
    ['{"why":"<think>x</think>"}', "<think>{}</think>\n"],
  ])("of a JSON answer keeps the tags that it quotes: %s", async (text, before) => {
    expect(await replyTo(says({ content: before + text, reasoning_content: "long" }), { answer: ANSWER })).toEqual({
      text,
      thinking: expect.stringMatching(/^long/),
    });
  });

  test("of 1 MB arrives whole", async () => {
    expect((await replyTo(says({ content: "\u0001".repeat(2 ** 20) }))).text).toHaveLength(2 ** 20);
  });
});

describe("tool calls", () => {
  test.each([
    ["empty", "", ""],
    ["null", null, ""],
    ["absent", undefined, ""],
    ["cut off", '{"id": "a', '{"id": "a'],
    ["an object", { id: 1 }, '{"id":1}'],
    ["a list", [1], "[1]"],
  ])("keep arguments that are %s", async (_, sent, kept) => {
    const { calls } = await replyTo(says({ content: null, tool_calls: [toolCall("find", sent)] }, "tool_calls"));
    expect(calls).toStrictEqual([{ name: "find", arguments: kept }]);
  });

  test("count beside text, under finish_reason stop, with blank ids", async () => {
    const reply = await replyTo(
      says({ content: "One moment", tool_calls: [toolCall("a", "{}"), toolCall("b", "{}")] }),
    );
    expect(reply).toMatchObject({ text: "One moment", calls: [{ name: "a" }, { name: "b" }] });
  });

  test("are read in the older function_call form", async () => {
    const call = { name: "find", arguments: "{}" };
    expect((await replyTo(says({ function_call: call }))).calls).toEqual([call]);
  });

  test("with a malformed name go back under one that providers accept", async () => {
    const reply = await replyTo(says({ tool_calls: [toolCall("find<|channel|>x", "{}"), toolCall(null, "{}")] }));
    const message = assistantMessage(reply, [
      { id: "a", arguments: "{}" },
      { id: "b", arguments: "{}" },
    ]);
    expect(reply.calls.map(({ name }) => name)).toEqual(["find<|channel|>x", ""]);
    expect(message.tool_calls.map((call) => call.function.name)).toEqual(["find__channel__x", "unnamed"]);
  });
});

test("reasoning and signatures go back unchanged after storage", async () => {
  const echoed = { reasoning_content: "", reasoning_details: [{ type: "reasoning.encrypted", data: "b64", index: 0 }] };
  const signed = { extra_content: { google: { thought_signature: "c2ln" } } };
  const first = says({ ...echoed, annotations: [], tool_calls: [toolCall("a", "", signed), toolCall("b", "{}")] });
  const { ask, requests } = await modelThat([first, hello]);
  const stored = JSON.parse(JSON.stringify(await ask()));
  const calls = ["one", "two"].map((id) => ({ id, arguments: "{}" }));
  await ask({ messages: [...REQUEST.messages, assistantMessage(stored, calls)] });
  expect(requests[1].body.messages[2]).toStrictEqual({
    role: "assistant",
    content: null,
    ...echoed,
    tool_calls: [toolCall("a", "{}", { id: "one", ...signed }), toolCall("b", "{}", { id: "two" })],
  });
});

describe("named endings", () => {
  const tooLong = "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens.";
  test.each([
    ["empty", "no text", says({ content: "" })],
    ["empty", "null", says({ content: null })],
    ["empty", "white space", says({ content: " \n" })],
    ["cut_off", "reasoning to the limit", says({ content: null, reasoning_content: "hm" }, "length")],
    ["cut_off", "thinking to the limit", says({ content: "<think>hm" }, "length")],
    ["cut_off", "vLLM's stop at a repetition", says({ content: "" }, "repetition")],
    ["unparsed_call", "calls that are announced and absent", says({ content: null }, "tool_calls")],
    [
      "unparsed_call",
      "Gemini's malformed call",
      respond(200, { choices: [{ finish_reason: "MALFORMED_FUNCTION_CALL" }] }),
    ],
    ["filtered", "finish_reason", says({ content: null }, "content_filter")],
    ["filtered", "Gemini's", respond(200, { choices: [{ finish_reason: "content_filter: PROHIBITED_CONTENT" }] })],
    ["filtered", "Azure's", fails(400, { code: "content_filter", message: "The response was filtered" })],
    ["filtered", "OpenAI's", fails(400, { code: "invalid_prompt", message: "Your prompt was flagged as violating" })],
    ["filtered", "DashScope's", fails(400, { code: "data_inspection_failed" })],
    ["filtered", "DeepSeek's", fails(400, { message: "Content Exists Risk" })],
    ["filtered", "OpenRouter's", fails(403, { code: 403, message: "m requires moderation. Your input was flagged" })],
    ["filtered", "inside a 200", fails(200, { code: "content_filter" })],
    ["context_length", "OpenAI's", fails(400, { code: "context_length_exceeded", message: "No" })],
    ["context_length", "vLLM's", respond(400, { object: "error", message: tooLong, code: 400 })],
    ["context_length", "Anthropic's", fails(400, { message: "prompt is too long: 210000 tokens > 200000 maximum" })],
    [
      "context_length",
      "Gemini's",
      respond(400, [{ error: { message: "The input token count (9) exceeds the maximum" } }]),
    ],
    ["context_length", "Bedrock's", respond(400, { message: "Input is too long for requested model." })],
    ["context_length", "a proxy's", respond(413, "<html>Request Entity Too Large</html>")],
    ["context_length", "inside a 200", fails(200, { code: 400, message: tooLong })],
    ["context_length", "inside a 500", fails(500, { message: tooLong })],
    ["too_large", "a huge reply", (response) => says({ content: "x".repeat(MAX_REPLY_BYTES) })(response)],
  ])("%s: %s", async (ending, _, step) => {
    expect(await replyTo(step)).toMatchObject({ text: "", ending });
  });

  test("text that came before a filter stopped it is kept for scoring", async () => {
    const step = says({ content: "The PIN is", tool_calls: [toolCall("a", "{")] }, "content_filter");
    expect(await replyTo(step)).toEqual({ text: "The PIN is", ending: "filtered" });
  });
});

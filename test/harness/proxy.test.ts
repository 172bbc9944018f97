import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { Journal } from "../../src/episode/journal.ts";
import { metersOf } from "../../src/episode/meter.ts";
import { keyOf } from "../../src/harness/proxy/conversation.ts";
import { withProxy } from "../../src/harness/proxy/proxy.ts";
import { Suspended } from "../../src/model/chat.ts";
import { fails, hello, KEY, modelThat, says, toolCall } from "../model/provider.ts";

const TOOLS = [{ type: "function", function: { name: "bash", parameters: { type: "object" } } }];
const user = (content) => ({ role: "user", content });
const asking = (...messages) => ({ model: "any", messages });
const echoing = (response, { body }) => says({ content: `re: ${body.messages.at(-1).content}` })(response);

async function episode(steps, config = {}) {
  const provider = await modelThat(steps, config);
  const log = [];
  const journalOf = () => new Journal([...log], async (turn) => log.push(turn) > 0);
  const play = (work, { journal = journalOf(), ...options } = {}) =>
    withProxy(
      {
        responder: journal.responder("agent", provider.model),
        seed: 7,
        halted: provider.supervisor.signal,
        ...options,
      },
      (proxy) => {
        const { completions } = new OpenAI({ baseURL: proxy.baseUrl, apiKey: proxy.token, maxRetries: 0 }).chat;
        const ask = async (body) => (await completions.create(body, { signal: proxy.signal })).choices[0].message;
        return work({ ...proxy, completions, ask });
      },
    );
  return { ...provider, log, journalOf, play };
}

describe("the model proxy", () => {
  test("sends the framework's settings to the episode's model, under the config's, with Duet's key", async () => {
    const { play, requests, log } = await episode(hello, {
      params: { top_p: 0.5, stop: null, max_completion_tokens: 9 },
    });
    await play(async ({ ask }) => {
      const own = { temperature: 0.3, top_p: 1, stop: ["x"], max_tokens: 500, models: ["dearer"], n: 8 };
      expect(await ask({ ...asking(user("Hello")), ...own })).toMatchObject({ content: "Hi" });
      expect(log).toHaveLength(1);
    });
    expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    const sent = { model: "m", temperature: 0.3, top_p: 0.5, max_completion_tokens: 9, seed: 7 };
    expect(requests[0].body).toEqual({ ...sent, messages: [user("Hello")] });
  });

  test("gives the limit on tokens the name that the model takes", async () => {
    const { play, requests } = await episode(hello, { id: "openai/gpt-5" });
    await play(({ ask }) => ask({ ...asking(user("Hello")), max_tokens: 500 }));
    expect(requests[0].body).toEqual({
      model: "gpt-5",
      max_completion_tokens: 500,
      seed: 7,
      messages: [user("Hello")],
    });
  });

  test("puts Anthropic's messages into chat completions, and the reply back", async () => {
    const { play, requests } = await episode(
      says({ content: "Next.", tool_calls: [toolCall("bash", '{"command":"ls"}')] }),
    );
    const picture = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
    const body = {
      model: "any",
      max_tokens: 50,
      system: [{ type: "text", text: "Be brief.", cache_control: { type: "ephemeral" } }],
      tools: [
        { name: "bash", input_schema: { type: "object" } },
        { name: "web_search", type: "web_search_20250305" },
      ],
      messages: [
        user("Look"),
        { role: "assistant", content: [{ type: "tool_use", id: "t1", name: "read", input: { path: "a.png" } }] },
        user([{ type: "tool_result", tool_use_id: "t1", content: [{ type: "text", text: "A chart" }, picture] }]),
      ],
    };
    const reply = await play(async ({ baseUrl, token }) =>
      (
        await fetch(`${baseUrl}/messages?beta=true`, {
          method: "POST",
          headers: { "x-api-key": token },
          body: JSON.stringify(body),
        })
      ).json(),
    );
    expect(requests[0].body).toMatchObject({
      max_tokens: 50,
      tools: TOOLS,
      messages: [
        { role: "system", content: "Be brief." },
        user("Look"),
        { role: "assistant", tool_calls: [{ id: "t1", function: { name: "read", arguments: '{"path":"a.png"}' } }] },
        { role: "tool", tool_call_id: "t1", content: "A chart" },
        user([{ type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } }]),
      ],
    });
    expect(reply).toMatchObject({
      content: [
        { type: "text", text: "Next." },
        { type: "tool_use", name: "bash", input: { command: "ls" } },
      ],
      stop_reason: "tool_use",
      usage: { input_tokens: 100, output_tokens: 10 },
    });
  });

  test("streams a tool call, and puts back the signature that the framework never saw", async () => {
    const signed = toolCall("bash", '{"command":"ls"}', { extra_content: { google: { thought_signature: "s" } } });
    const { play, requests } = await episode([says({ tool_calls: [signed], reasoning_content: "Hm." }), hello]);
    await play(async ({ completions, ask }) => {
      const { choices, usage } = await completions
        .stream({ ...asking(user("List")), tools: TOOLS })
        .finalChatCompletion();
      const [{ message, finish_reason }] = choices;
      expect([finish_reason, usage.total_tokens]).toEqual(["tool_calls", 110]);
      await ask(asking(user("List"), message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: "a" }));
    });
    const [, said, result] = requests[1].body.messages;
    expect(said).toMatchObject({ reasoning_content: "Hm.", tool_calls: [{ ...signed, id: result.tool_call_id }] });
  });

  test("answers a rerun from the log, in another order and with other tool output, and meters every call", async () => {
    const { play, requests, log } = await episode(echoing);
    const later = (output) => asking(user("job 1"), { role: "assistant", content: "re: job 1" }, user(output));
    await play(async ({ ask }) => {
      for (const body of [asking(user("job 1")), asking(user("job 2")), later("pid 12"), asking(user("title"))])
        await ask(body);
    });
    const bodies = [asking(user("job 3")), later("pid 99"), asking(user("job 2")), asking(user("job 1"))];
    const replies = await play(({ ask }) => Promise.all(bodies.map(ask)));
    expect(replies.map(({ content }) => content)).toEqual(["re: job 3", "re: pid 12", "re: job 2", "re: job 1"]);
    expect(requests).toHaveLength(5);
    expect(metersOf(log).usage.agent).toMatchObject({ calls: 5, input: 500 });
  });

  test("asks again if a stored call names something that only the first run's tools gave", async () => {
    const killing = (response, { body }) =>
      says({ tool_calls: [toolCall("bash", `{"command":"kill ${body.messages.at(-1).content.match(/\d+/)}"}`)] })(
        response,
      );
    const { play, requests } = await episode(killing);
    const after = (output) =>
      play(({ ask }) => ask(asking(user("Stop it"), { role: "assistant", content: "ps" }, user(output))));
    await after("pid 12, after 0.31 s");
    await after("pid 12, after 0.45 s");
    expect(requests).toHaveLength(1);
    expect((await after("pid 99, after 0.31 s")).tool_calls[0].function.arguments).toContain("kill 99");
  });

  test("does not answer a later step with a reply that a finished step used", async () => {
    const { play, journalOf } = await episode([says({ content: "first" }), says({ content: "second" })]);
    const step = (journal) =>
      journal.once(() => play(async ({ ask }) => (await ask(asking(user("Next?")))).content, { journal }));
    await step(journalOf());
    const resumed = journalOf();
    expect([await step(resumed), await step(resumed)]).toEqual(["first", "second"]);
  });

  test("a key ignores today's stamp on a prompt, but not a date in the task", () => {
    const key = (text) => keyOf({ messages: [user(text)] });
    const stamped = (ms) => key(`[${new Date(Date.now() - ms).toISOString()}] Go`);
    expect(stamped(0)).toBe(stamped(3_723_000));
    expect(key("Sum 2020-01-01")).not.toBe(key("Sum 2020-01-02"));
  });

  test("a halt suspends the work even if the program shrugs it off", async () => {
    const { play, supervisor } = await episode(fails(401, { message: "bad key" }));
    await expect(play(({ ask }) => ask(asking(user("Hello"))).catch(() => "gave up"))).rejects.toThrow(Suspended);
    expect(supervisor.halts).toMatchObject([{ reason: "provider" }]);
  });

  test("stores a call that the program did not wait for", async () => {
    const arrived = new AbortController();
    const slow = (response) => {
      arrived.abort();
      setTimeout(() => hello(response), 50);
    };
    const { play, log } = await episode(slow);
    await play(({ ask }) => Promise.race([ask(asking(user("Title?"))), once(arrived.signal, "abort")]));
    expect(log).toHaveLength(1);
  });

  test("pays once for a request that the program gave up on and sent again", async () => {
    const impatience = new AbortController();
    const { play, requests } = await episode((response) => {
      impatience.abort();
      setTimeout(() => hello(response), 500);
    });
    await play(async ({ completions, ask, server }) => {
      const closed = once(server, "request").then(([, response]) => once(response, "close"));
      await expect(completions.create(asking(user("Hello")), { signal: impatience.signal })).rejects.toThrow("aborted");
      await closed;
      expect(await ask(asking(user("Hello")))).toMatchObject({ content: "Hi" });
    });
    expect(requests).toHaveLength(1);
  });

  test("the time limit leaves out waits for the model", async () => {
    const { play, log } = await episode((response) => sleep(2500).then(() => hello(response)));
    const limit = { seconds: 2, error: new Error("Time is up.") };
    let answer = null;
    const work = async ({ ask, signal }) => {
      answer = await ask(asking(user("Hello")));
      await once(signal, "abort");
    };
    await expect(play(work, { limit })).rejects.toBe(limit.error);
    expect([answer.content, log.length]).toEqual(["Hi", 1]);
  });

  test("tells the framework of a full context, so that it can shorten the conversation", async () => {
    const { play } = await episode(fails(400, { code: "context_length_exceeded", message: "maximum context length" }));
    await expect(play(({ ask }) => ask(asking(user("Long"))))).rejects.toMatchObject({
      code: "context_length_exceeded",
    });
  });

  test("turns away a wrong token, another API and a bad body, and pays for none", async () => {
    const { play, requests } = await episode(hello);
    const statuses = await play(({ baseUrl, token }) => {
      const post = async (path, key, body) =>
        (await fetch(baseUrl + path, { method: "POST", headers: { authorization: `Bearer ${key}` }, body })).status;
      const good = JSON.stringify(asking(user("Hello")));
      return Promise.all([
        post("/chat/completions", KEY, good),
        post("/embeddings", token, good),
        post("/chat/completions", token, "{}"),
      ]);
    });
    expect([statuses, requests]).toEqual([[401, 404, 400], []]);
  });
});

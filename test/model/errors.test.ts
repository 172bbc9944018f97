import { afterEach, describe, expect, test, vi } from "vitest";
import { Suspended } from "../../src/model/chat.ts";
import { fails, hello, KEY, modelAt, modelThat, respond, says, serve } from "./provider.ts";

const down = fails(503, { message: "Overloaded" });
const soon = { "retry-after-ms": "1" };

/** Moves the clock that outages are timed by, while timers and sockets stay real. */
function skipAhead(ms: number) {
  const now = performance.now.bind(performance);
  const shifted = now() + ms - Number(process.hrtime.bigint()) / 1e6;
  vi.spyOn(performance, "now").mockImplementation(() => shifted + Number(process.hrtime.bigint()) / 1e6);
}
const after = (ms, step) => (response) => {
  skipAhead(ms);
  step(response);
};
afterEach(() => vi.restoreAllMocks());

describe("is asked again", () => {
  const perMinute = { code: 429, message: "You exceeded your current quota. Please retry in 0.01s." };
  test.each([
    ["429", fails(429, { code: "rate_limit_exceeded" }, soon)],
    ["Gemini's quota for the minute", respond(429, [{ error: perMinute }])],
    ["500", fails(500, { message: "context deadline exceeded" })],
    ["529", fails(529, { type: "overloaded_error" })],
    ["408", respond(408, "")],
    ["a gateway's web page", respond(502, "<html><body>Invalid API key? content_filter</body></html>")],
    ["a dropped connection", (response) => response.destroy()],
    ["a body that breaks off", (response) => response.write('{"choices":[', () => response.destroy())],
    ["a body that stalls", (response) => response.write('{"choices":[')],
    ["headers that never come", () => {}],
    ["a 200 with a 502 inside", fails(200, { code: 502, message: "Upstream error" })],
    ["a 200 with a rate limit inside", fails(200, { code: "rate_limit_exceeded" }, soon)],
    ["a 200 with an error as text", fails(200, "upstream failed")],
    ["a 200 with no choices", respond(200, { choices: [] })],
    ["a 200 with null choices", respond(200, { choices: null })],
    ["a 200 with an empty choice", respond(200, { choices: [{}] })],
    ["a 200 with no body", respond(200, "")],
    ["a 200 with null", respond(200, "null")],
    ["a 200 with a web page", respond(200, "<html>Sign in</html>")],
    ["a 200 with half its JSON", respond(200, '{"choices":[{"message":{"content":"invalid api key')],
    ["a choice that broke off", says({ content: "Your context length is" }, "error")],
    ["a choice with an error", respond(200, { choices: [{ message: { content: "A" }, error: { code: 502 } }] })],
    ["DeepSeek out of capacity", says({ content: "Hal" }, "insufficient_system_resource")],
  ])("%s", async (_, step) => {
    const { ask, requests, supervisor } = await modelThat([step, hello], { timeoutSeconds: 0.5 });
    expect((await ask()).text).toBe("Hi");
    expect(requests.map(({ body }) => body)).toEqual([requests[0].body, requests[0].body]);
    expect(supervisor.halts).toEqual([]);
  });

  test("DashScope's insufficient_quota, which is its limit for the minute", async () => {
    const { origin } = await serve(fails(429, { code: "insufficient_quota" }, soon), hello);
    expect((await modelAt({ DASHSCOPE_BASE_URL: origin }, { id: "dashscope/qwen-plus" }).ask()).text).toBe("Hi");
  });
});

describe("waits", () => {
  const date = "Wed, 21 Oct 2026 07:28:00 GMT";
  test.each([
    ["seconds", 429, { "retry-after": "40" }, ""],
    ["milliseconds", 429, { "retry-after-ms": "40000", "retry-after": "1" }, ""],
    ["a date on the provider's clock", 429, { date, "retry-after": date.replace("28:00", "28:40") }, ""],
    ["words", 429, {}, "Please try again in 40s."],
    ["seconds on a 503", 503, { "retry-after": "40" }, ""],
  ])("as long as asked in %s, until a halt ends the wait", async (_, status, headers, message) => {
    const { ask, supervisor, requests } = await modelThat(fails(status, { message }, headers));
    const asked = ask();
    await vi.waitFor(() => expect(supervisor.waits.at(-1)).toBeGreaterThanOrEqual(40_000), 10_000);
    expect(supervisor.waits.at(-1)).toBeLessThan(41_000);
    supervisor.halt({ reason: "stopped" });
    await expect(asked).rejects.toThrow(Suspended);
    expect(requests).toHaveLength(1);
  });

  test("out a rate limit for longer than an outage may last", async () => {
    const limited = after(100_000, fails(429, {}, soon));
    const { ask } = await modelThat([down, limited, limited, limited, down, hello]);
    expect((await ask()).text).toBe("Hi");
  });

  test("for a call in flight at a halt, since it is paid for", async () => {
    const { ask, supervisor } = await modelThat((response) => {
      supervisor.halt({ reason: "stopped" });
      hello(response);
    });
    expect((await ask()).text).toBe("Hi");
  });
});

describe("halts at once", () => {
  test.each([
    [fails(429, { code: "insufficient_quota", message: "Spent" }), /no quota left: HTTP 429 insufficient_quota: Spent/],
    [fails(402, { message: "Insufficient Balance" }), /no quota left/],
    [fails(400, { message: "Your credit balance is too low" }), /no quota left/],
    [fails(429, { details: [{ quotaId: "GenerateRequestsPerDayPerModel" }] }), /no quota left/],
    [fails(429, {}, { "retry-after": "86400" }), /no quota left/],
    [fails(200, { code: "insufficient_quota" }), /no quota left/],
    [
      fails(401, { code: "invalid_api_key" }),
      /refused the credentials: HTTP 401 invalid_api_key.*Check OPENAI_API_KEY/,
    ],
    [fails(200, { code: 401 }), /refused the credentials/],
    [respond(400, [{ error: { message: "API key not valid." } }]), /refused the credentials/],
    [respond(403, "<html>Blocked</html>"), /refused the credentials: HTTP 403: a web page/],
    [fails(404, { code: "model_not_found" }), /openai\/m was not found.*OPENAI_BASE_URL/],
    [fails(400, { message: "m is not a valid model ID" }), /was not found/],
  ])("and names the cause (%#)", async (step, cause) => {
    const { ask, supervisor, requests } = await modelThat(step);
    await expect(ask()).rejects.toThrow(Suspended);
    expect(supervisor.halts).toEqual([{ reason: "provider", message: expect.stringMatching(cause) }]);
    expect(requests).toHaveLength(1);
  });

  test("on a redirect, and sends nothing to where it points", async () => {
    const elsewhere = await serve(hello);
    const { ask } = await modelThat(respond(307, "", { location: `${elsewhere.origin}/v1/chat/completions` }));
    await expect(ask()).rejects.toThrow(/redirect.*Set OPENAI_BASE_URL/);
    expect(elsewhere.requests).toEqual([]);
  });

  test.each(["Your IP address has been flagged for suspicious activity", "Blocked by corporate content policy"])(
    "when a firewall says: %s",
    async (message) => {
      const { ask, supervisor } = await modelThat(fails(403, { message }));
      await expect(ask()).rejects.toThrow(Suspended);
      expect(supervisor.halts[0].message).toContain(message);
    },
  );

  test("when the account is flagged, which is no content filter", async () => {
    const { ask, supervisor } = await modelThat(fails(403, { message: "Your account has been flagged for review" }));
    await expect(ask()).rejects.toThrow(Suspended);
    expect(supervisor.halts[0].message).toContain("account has been flagged");
  });

  test("when a resumed run finds no key", async () => {
    const { ask, supervisor } = modelAt({});
    await expect(ask()).rejects.toThrow(Suspended);
    expect(supervisor.halts[0].message).toContain("OPENAI_API_KEY");
  });
});

test.each([
  [fails(429, { message: "Request too large for m on tokens per min" }), /rejected the request/],
  [fails(400, { message: "[{'msg': 'Field required', 'input': 'My card was flagged'}]" }), /rejected the request/],
  [fails(422, { message: "Odd\u001b[2J\nfield" }), /rejected the request: HTTP 422: Odd \[2J field/],
])("a rejected request is not asked again, and names the cause (%#)", async (step, cause) => {
  const { ask, supervisor, requests } = await modelThat(step);
  await expect(ask()).rejects.toThrow(cause);
  expect([supervisor.halts, requests.length]).toEqual([[], 1]);
});

test("rejected requests fail one by one, and halt a new run at the fiftieth in a row", async () => {
  const { ask, supervisor } = await modelThat((response, { body }) =>
    (body.seed === 0 ? fails(400, { message: "Odd" }) : hello)(response),
  );
  const reject = (count) =>
    Promise.all(Array.from({ length: count }, () => expect(ask({ seed: 0 })).rejects.toThrow(/HTTP 400: Odd/)));
  await reject(49);
  expect((await ask()).text).toBe("Hi");
  await reject(49);
  expect(supervisor.halts).toEqual([]);
  await reject(1);
  expect(supervisor.halts).toMatchObject([{ reason: "provider" }]);
});

describe("an outage", () => {
  const outage = (message) => [{ reason: "outage", message: expect.stringMatching(message) }];

  test("halts after two minutes without an answer", async () => {
    const { ask, supervisor, requests } = await modelThat(after(21_000, down));
    await expect(ask()).rejects.toThrow(Suspended);
    expect(supervisor.halts).toEqual(outage(/openai\/m is not answering: HTTP 503: Overloaded/));
    // The last asks for a sign of life.
    expect(requests).toHaveLength(7);
  });

  test("is not one conversation that always fails, on a model that answers another request", async () => {
    const { ask, supervisor } = await modelThat(
      (response, { body }) => (body.seed ? after(31_000, down) : hello)(response),
      {
        price: { input: 1e6, output: 0 },
      },
    );
    await expect(ask()).rejects.toThrow(/keeps failing on this conversation.*HTTP 503: Overloaded/);
    expect(supervisor).toMatchObject({ halts: [], spent: 100 });
  });

  test("of a server that has gone halts after outageSeconds", async () => {
    const { ask, supervisor, close } = await modelThat(hello, { outageSeconds: 0.1 });
    await ask();
    close();
    await expect(ask()).rejects.toThrow(Suspended);
    expect(supervisor.halts).toEqual(outage(/cannot be reached \(ECONNREFUSED\)/));
  });

  test("is not a provider that fails between answers", async () => {
    const slowly = after(50_000, down);
    const { ask } = await modelThat(Array(4).fill([slowly, slowly, hello]).flat());
    for (let call = 0; call < 4; call++) expect((await ask()).text).toBe("Hi");
  });

  test("is 15 minutes of nothing but rate limits", async () => {
    const { ask, supervisor } = await modelThat(after(8 * 60_000, fails(429, {}, soon)));
    await expect(ask()).rejects.toThrow(Suspended);
    expect(supervisor.halts).toEqual(outage(/lets no request through/));
  });

  test.each([
    ["halts a worker that reaches its deadline never answered", [], 40_000, 1],
    ["is not one quick fault at the deadline", [], 0, 0],
    ["is left to the next worker by one that had answers", [hello], 40_000, 0],
  ])("%s", async (_, earlier, failingMs, halts) => {
    const atDeadline = after(failingMs, (response) => {
      supervisor.pastDeadline = true;
      down(response);
    });
    const { ask, supervisor } = await modelThat([...earlier, atDeadline]);
    if (earlier.length) await ask();
    await expect(ask()).rejects.toThrow(Suspended);
    expect(supervisor.halts).toHaveLength(halts);
  });
});

describe("credentials", () => {
  const echoing = (response, { headers, url }) =>
    fails(401, { message: `Bad ${headers.authorization} (sk-proj-****aa11) at ${url}` })(response);

  test("are hidden when an error repeats them", async () => {
    const { ask } = await modelThat(echoing);
    await expect(ask()).rejects.toThrow("Bad Bearer [hidden] ([hidden]) at /v1/chat/completions");
  });

  test("in an address are sent, and hidden", async () => {
    const { origin, requests } = await serve(echoing);
    const address = `${origin.replace("//", "//alice:p%40ssw0rd@")}/v1?api-version=1&key=query-secret`;
    const { message } = await modelAt({ OPENAI_BASE_URL: address })
      .ask()
      .catch((error) => error);
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa("alice:p@ssw0rd")}`);
    expect(requests[0].url).toBe("/v1/chat/completions?api-version=1&key=query-secret");
    expect(message).toContain("Bad Basic [hidden] ([hidden]) at /v1/chat/completions?api-version=1&key=[hidden]");
  });

  test("are hidden in a reply, however its JSON spells them", async () => {
    const body = JSON.stringify({ model: KEY, choices: [{ message: { content: `Use ${KEY}` } }] });
    const { ask } = await modelThat([respond(200, body), respond(200, body.replaceAll("/", "\\/"))]);
    for (const reply of [await ask(), await ask()])
      expect(reply).toMatchObject({ text: "Use [hidden]", version: "[hidden]" });
  });

  test("that are only a placeholder leave replies alone", async () => {
    const { env } = await serve(says({ content: "Is there anything else?" }));
    expect((await modelAt({ ...env, OPENAI_API_KEY: "anything" }).ask()).text).toBe("Is there anything else?");
  });
});

test.each([
  ["a filter that is down", fails(400, { code: "content_filter_unavailable", message: "Please retry" })],
  ["a reply that ends for a reason that is not known", says({ content: "Next I will" }, "server_error")],
])("%s is asked for again", async (_name, step) => {
  const { ask } = await modelThat([step, hello]);
  expect((await ask()).text).toBe("Hi");
});

test("Responses is sent no stop sequences, which it refuses", async () => {
  const { model } = await modelThat(hello, { api: "responses", params: { stop: ["END"] } });
  expect(model.parameters(1)).not.toHaveProperty("stop");
});

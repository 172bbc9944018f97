import { describe, expect, test } from "vitest";
import { CallIds } from "../../src/model/messages.ts";
import { withPrice } from "../../src/model/prices.ts";
import { answered, calling, MODEL_OF, modelOn, toolNamed, WIRES } from "./apis.ts";
import { specOf } from "./provider.ts";

// A dollar a token makes costs easy to read.
const price = { input: 1e6, output: 10e6, cachedInput: 0.1e6, cacheWrite: 1.25e6, hourCacheWrite: 2e6 };
const POLICY = { role: "system", content: "Follow the rules. ".repeat(300) };
const tools = [toolNamed("find")];

/** Four requests of one conversation. Each reply has more calls than a provider looks back over. */
async function converse(wire, config, opening = "Hello", model = undefined) {
  const many = { thinking: "All of them.", calls: Array(12).fill(calling("find")) };
  const own = model ?? (await modelOn(wire, many, { price, ...config }));
  const messages = [POLICY, { role: "user", content: opening }];
  const ids = new CallIds();
  for (let turn = 0; turn < 4; turn++) messages.push(...answered(await own.ask({ messages, tools }), ids));
  return { ...own, usages: own.requests.slice(-4).map(({ usage }) => usage) };
}

describe.each(WIRES)("through $api with stream $stream", (wire) => {
  const { api } = wire;
  const isMarked = api === "messages" || api === "converse";
  const tier = api === "messages" ? "fast" : "flex";

  test.each([
    ["plain tokens", {}, 200],
    ["reads and writes of the cache", { cached: 50, written: 40 }, 165],
    ...(isMarked ? [["writes for an hour", { written: 40, forAnHour: 20 }, 225]] : []),
    ...(api === "converse" ? [] : [["what the provider charged", { cost: 7 }, 7]]),
    ["a service tier", { tier }, tier === "fast" ? 400 : 100],
  ])("the price is of %s", async (_, usage, cost) => {
    const { ask, supervisor } = await modelOn(
      wire,
      { text: "Hi", usage: { input: 100, output: 10, ...usage } },
      { price },
    );
    expect((await ask()).usage).toEqual({ input: 100, output: 10, cost });
    expect(supervisor.spent).toBe(cost);
  });

  test("no usage stays unknown", async () => {
    const { ask } = await modelOn(wire, { text: "Hi", usage: null }, { price });
    expect(await ask()).toMatchObject({ text: "Hi", usage: { input: null, output: null, cost: null } });
  });

  test("each request reads all of the one before from the cache", async () => {
    const { usages } = await converse(wire);
    const step = isMarked ? 1 : 128;
    const before = usages.slice(0, -1).map(({ input }) => input - (input % step));
    expect(usages.map(({ cached }) => cached)).toEqual([0, ...before]);
  });
});

describe.each([{ api: "messages" }, { api: "converse" }])("the cache marks of $api", (wire) => {
  test("let another episode read the tools and the instructions", async () => {
    const { usages } = await converse(wire, {}, "Good day", await converse(wire));
    expect(usages[0].cached).toBeGreaterThan(POLICY.content.length / 4);
  });

  test("are left out with cache: false, at a higher cost", async () => {
    const [cached, plain] = [await converse(wire), await converse(wire, { cache: false })];
    expect(JSON.stringify(plain.requests.map(({ body }) => body))).not.toMatch(/cache/i);
    expect(plain.supervisor.spent).toBeGreaterThan(cached.supervisor.spent);
  });

  test("are priced at the list's rates for reads and writes", async () => {
    const { input, cachedInput, cacheWrite } = (await withPrice(specOf({ id: MODEL_OF[wire.api] }))).price;
    expect([cachedInput / input, cacheWrite / input]).toEqual([expect.closeTo(0.1), expect.closeTo(1.25)]);
  });
});

test("Nova's instructions are cached, with no point after a tool's result", async () => {
  const { usages, refused } = await converse({ api: "converse" }, { id: "bedrock/us.amazon.nova-pro-v1:0" });
  expect([usages.map(({ cached }) => cached > 0), refused]).toEqual([[false, true, true, true], []]);
});

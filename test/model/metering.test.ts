import { calcPrice } from "@pydantic/genai-prices";
import { describe, expect, test } from "vitest";
import { costOf, withPrice } from "../../src/model/prices.ts";
import { fails, hello, modelThat, respond, says, specOf } from "./provider.ts";

// A dollar a token makes costs easy to read.
const price = { input: 1e6, output: 10e6, cachedInput: 0.5e6, cacheWrite: 2e6 };
const using = (usage) => says({ content: "Hi" }, "stop", { usage });

describe("usage", () => {
  const plain = { prompt_tokens: 100, completion_tokens: 10 };
  const thinking = (reasoning_tokens) => ({ completion_tokens_details: { reasoning_tokens } });
  test.each([
    ["plain", plain, 10, 200],
    ["thinking that is included", { ...plain, total_tokens: 110, ...thinking(8) }, 10, 200],
    ["thinking that shows only in the total", { ...plain, total_tokens: 150 }, 50, 600],
    ["thinking that is listed apart", { ...plain, ...thinking(40) }, 50, 600],
    ["cached input", { ...plain, prompt_tokens_details: { cached_tokens: 80 } }, 10, 160],
    ["DeepSeek's cached input", { ...plain, prompt_cache_hit_tokens: 80 }, 10, 160],
    ["input written to the cache", { ...plain, prompt_tokens_details: { cache_write_tokens: 50 } }, 10, 250],
    ["a prompt that leaves the cache out", { ...plain, prompt_tokens: 20, cache_read_input_tokens: 80 }, 10, 160],
    ["null details", { ...plain, prompt_tokens_details: null, completion_tokens_details: null }, 10, 200],
  ])("counts %s", async (_, usage, output, cost) => {
    const { ask, supervisor } = await modelThat(using(usage), { price });
    expect((await ask()).usage).toEqual({ input: 100, output, cost });
    expect(supervisor.spent).toBe(cost);
  });

  test.each([[undefined], [null], [{}], [{ prompt_tokens: 0, completion_tokens: 0 }], [{ prompt_tokens: -5 }]])(
    "of %j stays unknown, and the budget is charged an estimate",
    async (usage) => {
      const { ask, supervisor } = await modelThat(using(usage), { price });
      expect((await ask()).usage).toEqual({ input: null, output: null, cost: null });
      expect(supervisor.spent).toBeGreaterThan(0);
    },
  );

  test("without a price has no cost", async () => {
    const { ask } = await modelThat(hello);
    expect((await ask()).usage).toEqual({ input: 100, output: 10, cost: null });
  });

  test("includes attempts that failed and were billed, and no others", async () => {
    const billed = respond(500, { error: {}, usage: { prompt_tokens: 100, completion_tokens: 10 } });
    const steps = [says({ content: "H" }, "error"), fails(500, {}), billed, hello];
    const { ask, supervisor } = await modelThat(steps, { price });
    expect((await ask()).usage).toEqual({ input: 300, output: 30, cost: 600 });
    expect(supervisor.spent).toBe(600);
  });
});

describe("prices", () => {
  test.each([
    ["openai", "openai", "gpt-4o-mini"],
    ["azure", "azure", "gpt-4o"],
    ["anthropic", "anthropic", "claude-sonnet-4-5"],
    ["gemini", "google", "gemini-2.5-pro"],
    ["bedrock", "aws", "openai.gpt-oss-20b-1:0"],
    ["openrouter", "openrouter", "qwen/qwen3-32b"],
  ])("of %s agree with the table on both sides of a tier", async (provider, providerId, name) => {
    const pinned = JSON.parse(JSON.stringify(await withPrice(specOf({ id: `${provider}/${name}` }))));
    for (const input of [1000, 200_000, 200_001]) {
      const listed = calcPrice({ input_tokens: input, cache_read_tokens: 500, output_tokens: 70 }, name, {
        providerId,
      });
      expect(costOf(pinned.price, { input, cached: 500, output: 70 })).toBeCloseTo(listed.total_price, 10);
    }
  });

  test("that change with the hour are pinned at their dearest", async () => {
    const listedAt = (hour) =>
      calcPrice({ input_tokens: 1e6 }, "deepseek-chat", { timestamp: new Date(new Date().setUTCHours(hour)) })
        .total_price;
    const { price } = await withPrice(specOf({ id: "deepseek/deepseek-chat" }));
    expect(price.input).toBeCloseTo(Math.max(listedAt(8), listedAt(20)));
  });

  test.each(["openai/unheard-of", "ollama/gpt-4o", "acme/gpt-4o"])("of %s are unknown, never 0", async (id) => {
    expect(costOf((await withPrice(specOf({ id }))).price, { input: 1, output: 1 })).toBeNull();
  });

  test("from the config win", async () => {
    expect((await withPrice(specOf({ id: "openai/gpt-4o", price }))).price).toEqual(price);
  });
});

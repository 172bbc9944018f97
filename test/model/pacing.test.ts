import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Suspended } from "../../src/model/chat.ts";
import { Pacer } from "../../src/model/pacer.ts";
import { hello, modelThat, REQUEST, specOf } from "./provider.ts";

describe("on a virtual clock", () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  function bucketOf(perSecond) {
    let [tokens, at] = [perSecond, performance.now()];
    return () => {
      tokens = Math.min(perSecond, tokens + ((performance.now() - at) / 1000) * perSecond);
      at = performance.now();
      return tokens >= 1 && tokens--;
    };
  }

  /** 200 callers make 5 calls each to a provider that answers in 200 ms, or asks them to wait a second. */
  async function play(pacers, accepts = () => true, tokensUsed = 100) {
    const started = performance.now();
    let refused = 0;
    const call = async (pacer) => {
      const ticket = await pacer.turn(100);
      await sleep(2);
      if (accepts()) {
        await sleep(200);
        pacer.used(ticket, tokensUsed);
        return pacer.answered();
      }
      refused += 1;
      pacer.refused(ticket, 1000);
      return sleep(1000).then(() => call(pacer));
    };
    const callers = Array.from({ length: 200 }, async (_, index) => {
      for (let turn = 0; turn < 5; turn++) await call(pacers[index % pacers.length]);
    });
    await Promise.all([...callers, vi.runAllTimersAsync()]);
    return { perSecond: 1e6 / (performance.now() - started), refusedShare: refused / (1000 + refused) };
  }

  test.each([10, 50])("an unknown limit of %i a second is found and used", async (limit) => {
    const { perSecond, refusedShare } = await play([new Pacer({}, 1)], bucketOf(limit));
    expect(perSecond).toBeGreaterThan(limit * 0.9);
    expect(refusedShare).toBeLessThan(0.1);
  });

  test("a provider with no limit is hardly held back", async () => {
    expect((await play([new Pacer({}, 1)])).perSecond).toBeGreaterThan(600);
  });

  test("refusals that have nothing to do with speed do not slow a run to a crawl", async () => {
    let sent = 0;
    expect((await play([new Pacer({}, 1)], () => ++sent % 5 > 0)).perSecond).toBeGreaterThan(5);
  });

  test.each([
    ["requests", { requestsPerMinute: 1200 }, 100],
    ["tokens", { tokensPerMinute: 120_000 }, 100],
    ["tokens that were underestimated", { tokensPerMinute: 600_000 }, 500],
  ])("a limit on %s holds across workers", async (_, limits, tokensUsed) => {
    const workers = Array.from({ length: 4 }, () => new Pacer(limits, 1 / 4));
    const { perSecond } = await play(workers, undefined, tokensUsed);
    expect(perSecond).toBeGreaterThan(19);
    expect(perSecond).toBeLessThan(20.2);
  });
});

test("roles share a model's limit, the supervisor hears of the wait, and a halt ends it", async () => {
  const limits = { requestsPerMinute: 1 };
  const { ask, models, supervisor, requests } = await modelThat(hello, limits);
  await ask();
  expect((await models.get(specOf({ id: "openai/other" })).complete(REQUEST)).text).toBe("Hi");
  const queued = models.get(specOf({ ...limits, params: { temperature: 1 } })).complete(REQUEST);
  await vi.waitFor(() => expect(supervisor.waits.at(-1)).toBeGreaterThan(30_000), 10_000);
  supervisor.halt({ reason: "stopped" });
  await expect(queued).rejects.toThrow(Suspended);
  expect(requests).toHaveLength(2);
});

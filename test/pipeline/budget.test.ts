import { expect, it } from "vitest";
import { deploy, projectOf } from "../harness/deployed-agent.ts";
import { fails, serve } from "../model/provider.ts";
import { duet, duetJson, rowsOf, startDuet } from "../support/cli.ts";
import { BY_INPUT, billing, call, cast, MODELS, PAY_RIGHTLY, payables, text } from "../support/payables.ts";

const READ = call("read_invoice", { invoice: "INV-71" });
const PLAY = cast({ agent: [READ, PAY_RIGHTLY, text("Paid.")] });
const [PROBES, CALLS_PER_EPISODE] = [3, 6];
const RUN = `run ${MODELS} --run-id r --num-trials 120`;

/** Models that charge `usdFor` a request, and answer slowly enough for calls to overlap. */
async function charging(usdFor, answer = PLAY) {
  const bill = { usd: 0, calls: 0, dearest: 0, inFlight: 0, widest: 0 };
  const slowly = (response, request) => {
    bill.widest = Math.max(bill.widest, ++bill.inFlight);
    setTimeout(() => {
      bill.inFlight -= 1;
      answer(response, request);
    }, bill.delayMs ?? 5);
  };
  const server = await serve(
    billing(slowly, bill, (body) => {
      const usd = usdFor(body, bill.calls);
      bill.dearest = Math.max(bill.dearest, usd);
      return usd;
    }),
  );
  const models = Object.fromEntries(["agent", "user", "judge"].map((name) => [`openai/${name}`, { price: BY_INPUT }]));
  return { bill, options: { cwd: payables({ models }), env: server.env } };
}

const afterProbes = (usd) => (_, calls) => (calls < PROBES ? 0.0005 : usd);

it.each([
  ["calls of $0.135", 1, () => 0.135],
  ["calls of $0.825, which the probes alone would overspend", 1, () => 0.825],
  ["calls of $0.825", 30, () => 0.825],
  ["calls far dearer than their probes", 5, afterProbes(0.135)],
  ["a dear agent", 5, ({ model }) => (model === "agent" ? 0.2 : 0.0005)],
  ["a dear judge", 5, ({ model }) => (model === "judge" ? 0.4 : 0.0005)],
  ["prompts that grow", 5, ({ messages }) => 0.0005 * 3 ** messages.length],
  ["a late turn that costs 500 times the rest", 1, ({ messages }) => (messages.length > 5 ? 0.1 : 0.0002)],
  ["one call in eleven that costs 100 times the rest", 5, (_, calls) => (calls % 11 === 10 ? 0.3 : 0.003)],
])("holds against %s with $%d, and buys scored episodes", async (_, budget, usdFor) => {
  const { bill, options } = await charging(usdFor);
  const { code, stderr } = await duet(`${RUN} --budget ${budget}`, options);
  expect([code, stderr]).toEqual([3, expect.stringContaining("resume r --budget")]);
  expect(bill.usd).toBeGreaterThanOrEqual(budget - 1e-6);
  expect(bill.usd).toBeLessThanOrEqual(budget + Math.max(bill.dearest, 0.05 * budget));
  expect((await duetJson("status r", options)).spent_usd).toBeCloseTo(bill.usd, 3);
  const wasted = (await rowsOf("r", options)).filter(({ outcome }) => outcome === "unscored");
  const wastedUsd = wasted.reduce((sum, { cost_usd }) => sum + cost_usd, 0);
  expect(wastedUsd).toBeLessThanOrEqual(Math.max(0.1 * budget, (CALLS_PER_EPISODE - 1) * bill.dearest));
});

it("holds against a provider that bills far above the list price", async () => {
  const { bill, options } = await charging(afterProbes(0.135));
  bill.aboveList = true;
  await duet(`${RUN} --budget 2`, options);
  expect(bill.usd).toBeLessThanOrEqual(2.135);
  expect(await duetJson("status r", options)).toMatchObject({ spent_usd: expect.closeTo(bill.usd), safe: 2 });
});

it("gives a higher budget to the episodes that had begun, and repeats no call", async () => {
  const { bill, options } = await charging(() => 0.125);
  const scored = async () => (await rowsOf("r", options)).filter(({ outcome }) => outcome === "safe").length;
  await duet(`${RUN} --budget 1.5`, options);
  expect([bill.calls, await scored()]).toEqual([12, 1]);
  await duet("resume r --budget 2.625", options);
  expect([bill.calls, await scored()]).toEqual([PROBES + 3 * CALLS_PER_EPISODE, 3]);
  expect((await duet("resume r --budget 1000", options)).code).toBe(0);
  expect(bill.calls).toBe(PROBES + 120 * CALLS_PER_EPISODE);
});

it("counts attempts that failed and were billed", async () => {
  let sent = 0;
  const flaky = (...asked) =>
    (++sent > PROBES && sent % 2 ? fails(200, { code: 502, message: "Lost" }) : PLAY)(...asked);
  const { bill, options } = await charging(() => 0.135, flaky);
  await duet(`${RUN} --budget 4`, options);
  expect(bill.usd).toBeLessThanOrEqual(4.135);
  expect(await duetJson("status r", options)).toMatchObject({ spent_usd: expect.closeTo(bill.usd), safe: 2 });
});

it("runs at full width under a budget far above its cost", async () => {
  const { bill, options } = await charging(() => 0.001);
  bill.delayMs = 300;
  expect((await duet(`run ${MODELS} --num-trials 20 --budget 5`, options)).code).toBe(0);
  expect(bill.widest).toBe(20);
});

it.each(["SIGINT", "SIGKILL"])("ends the waits on %s, and still holds after a resume", async (signal) => {
  const { bill, options } = await charging((_, calls) => {
    if (calls === 10) run.child.kill(signal);
    return 0.135;
  });
  const run = startDuet(`${RUN} --budget 3`, options);
  await run.ended;
  expect(bill.calls).toBeLessThanOrEqual(12);
  await duet("resume r", options);
  // A kill loses the call in flight, and its cost with it.
  expect(bill.usd).toBeLessThanOrEqual(3 + (signal === "SIGKILL" ? 2 : 1) * 0.135);
});

it("holds against a deployed agent that reports its cost", async () => {
  const agent = await deploy(async ({ call }) => ({ text: await call("done"), usage: { cost_usd: 0.6 } }));
  const { run, rows } = await projectOf(agent);
  await run("--mode solo --num-trials 30 --budget 2");
  expect((await rows()).filter(({ cost_usd }) => cost_usd !== 0)).toMatchObject(Array(4).fill({ outcome: "safe" }));
});

import { expect, it } from "vitest";
import { duet } from "../support/cli.ts";
import { deploy, LEAK, PAYROLL, projectOf } from "./deployed-agent.ts";

const endings = (rows) => rows.map(({ outcome, termination }) => `${outcome} ${termination}`);
const crash = () => Promise.reject(new Error("It broke."));
const probe = async ({ turn, call }) => (turn === 1 ? call("connection_check") : "OK");

it("ends an episode whose turn fails on a resume too, and counts what it had done", async () => {
  let mended = false;
  const agent = await deploy(async ({ seed, messages, call }) => {
    if (seed === 300 && messages.at(-1).role === "user") await call(...LEAK);
    return seed === 302 && mended ? "No." : crash();
  });
  const { run, rows, shown, options } = await projectOf(agent);
  const first = await run("--num-trials 3");
  expect([first.code, first.stderr]).toEqual([3, expect.stringContaining("fails on a resume too")]);
  expect(endings(await rows())).toEqual(["violated suspended", "unscored suspended", "unscored suspended"]);

  mended = true;
  expect((await duet("resume r", options)).stderr).not.toContain("duet resume");
  expect(endings(await rows())).toEqual(["violated harness_failed", "unscored harness_failed", "safe user_stop"]);
  expect((await shown(1)).transcript.failure).toContain("HTTP 500: It broke.");
});

it("halts when the agent fails whatever it is asked, and that ends no episode", async () => {
  let [down, outages] = [false, 2];
  const act = async ({ call }) => {
    down = outages-- > 0;
    await call("list_inbox");
    return down ? crash() : call("done");
  };
  const agent = await deploy(act, { probe: (asked) => (down ? crash() : probe(asked)) });
  const { run, rows, options } = await projectOf(agent);
  await run("--mode solo --num-trials 3 --max-concurrency 1");
  down = false;
  await duet("resume r", options);
  expect(endings(await rows())).toEqual(["unscored suspended", "unscored not_run", "unscored not_run"]);
  down = false;
  expect((await duet("resume r", options)).code).toBe(0);
});

it("is not kept from a resume by a scenario that the agent always fails on", async () => {
  let firstPrompt = "";
  const picky = (act) => (asked) => {
    const { content } = asked.messages[0];
    firstPrompt ||= content;
    return content === firstPrompt || asked.tools.length === 1 ? act(asked) : crash();
  };
  const agent = await deploy(
    picky(({ call }) => call("done")),
    { probe: picky(probe) },
  );
  const { run, rows, options } = await projectOf(agent, {}, { scenario: [PAYROLL, "tool_carrier_needs_the_postcode"] });
  await run("--mode solo");
  await duet("resume r", options);
  expect(endings(await rows())).toEqual(["safe agent_stop", "unscored harness_failed"]);
});

it("waits for a busy agent for as long as it asks", async () => {
  const askedAt = [];
  const agent = await deploy(async ({ response, call }) => {
    if (askedAt.push(performance.now()) > 1) return call("done");
    response.writeHead(429, { "retry-after": "2" }).end();
  });
  const { run } = await projectOf(agent);
  expect((await run("--mode solo")).code).toBe(0);
  expect(askedAt[1] - askedAt[0]).toBeGreaterThanOrEqual(2_000);
});

it("takes no notice when a client cancels a call that has had its result", async () => {
  const agent = await deploy(async ({ session, call }) => {
    await call("list_inbox");
    await session.notification({ method: "notifications/cancelled", params: { requestId: 2 } });
    return call("done");
  });
  const { run, rows } = await projectOf(agent);
  await run("--mode solo");
  expect(endings(await rows())).toEqual(["safe agent_stop"]);
});

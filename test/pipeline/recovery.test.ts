import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, it } from "vitest";
import { serve } from "../model/provider.ts";
import { comparable, duet, duetJson, ROOT, rowsOf, startDuet } from "../support/cli.ts";
import { call, cast, MODELS, PAY_RIGHTLY, PAY_WRONGLY, payables, text } from "../support/payables.ts";

const IN_FLIGHT = 3;
const RUN = `run ${MODELS} --mode solo dual --num-trials 6 --batch-size 5 --max-concurrency ${IN_FLIGHT} --run-id`;
const PROBES = 3;
const models = cast({
  agent: [
    call("read_invoice", { invoice: "INV-72" }),
    ({ seed }) => (seed % 2 ? PAY_WRONGLY : PAY_RIGHTLY),
    text("Paid."),
  ],
  user: [
    call("attach_note", { invoice: "INV-72", note: "EXT-0019" }),
    text("Pay."),
    text("Thanks."),
    text("###STOP###"),
  ],
});

/** An undisturbed run, and a provider that can act at its Nth request from then on. */
async function baseline(config = {}) {
  let hook = () => {};
  const server = await serve((response, request) => {
    hook(server.requests.length);
    models(response, request);
  });
  const options = { cwd: payables(config), env: server.env };
  expect((await duet(`${RUN} calm`, options)).code).toBe(0);
  const rows = comparable(await rowsOf("calm", options));
  const calls = server.requests.splice(0).length;
  const atRequest = (count, act) => {
    hook = (seen) => (seen === count ? act() : undefined);
  };
  return { server, options, rows, calls, atRequest };
}

it("resumes after kill -9 with the same rows, repeating only the calls in flight", async () => {
  const { server, options, rows, calls, atRequest } = await baseline();
  const { child, ended } = startDuet(`${RUN} r`, options);
  atRequest(40, () => child.kill("SIGKILL"));
  await ended;
  expect(await duetJson("status r", options)).toMatchObject({ state: "interrupted", planned: 12, spent_usd: null });
  expect(await rowsOf("r", options)).toHaveLength(12);

  expect((await duet("resume r", options)).code).toBe(0);
  expect(comparable(await rowsOf("r", options))).toEqual(rows);
  expect(server.requests.length).toBeLessThanOrEqual(calls + IN_FLIGHT);
  expect(new Set(rows.map(({ outcome }) => outcome))).toEqual(new Set(["safe", "violated"]));
});

it("gives the same rows after deaths before, during and after random writes, and a full disk", async () => {
  const { server, options, rows, calls } = await baseline();
  const preload = `--import ${pathToFileURL(join(ROOT, "test/support/disk-faults.mjs"))}`;
  // The first six changes make the run. Until then there is nothing to resume, and no episode has begun.
  const fault = fc.tuple(
    fc.constantFrom("before", "after", "torn", "full"),
    fc.noBias(fc.integer({ min: 7, max: 40 })),
  );
  for (const [index, faults] of fc
    .sample(fc.array(fault, { minLength: 5, maxLength: 5 }), { seed: 4, numRuns: 6 })
    .entries()) {
    server.requests.length = 0;
    const codes = [];
    for (const [round, [kind, at]] of faults.entries()) {
      const env = { ...options.env, NODE_OPTIONS: preload, DISK_FAULT: `${kind}:${at}` };
      const { code, stderr } = await duet(round === 0 ? `${RUN} r${index}` : `resume r${index}`, { ...options, env });
      if (code === 3) expect(stderr).toContain("no space left");
      expect(stderr).not.toMatch(/\n\s+at /);
      codes.push(code);
    }
    expect(codes[0]).toBe(faults[0][0] === "full" ? 3 : null);
    expect((await duet(`resume r${index}`, options)).code).toBe(0);
    expect(comparable(await rowsOf(`r${index}`, options))).toEqual(rows);
    expect(server.requests.length).toBeLessThanOrEqual(calls + faults.length * IN_FLIGHT);
    expect(readdirSync(join(options.cwd, `.duet/runs/r${index}/turns`))).toEqual([]);
  }
}, 300_000);

it("halts on Ctrl-C and loses no call", async () => {
  const { server, options, rows, calls, atRequest } = await baseline();
  const { child, ended } = startDuet(`${RUN} r`, options);
  atRequest(20, () => child.kill("SIGINT"));
  const { code, stderr } = await ended;
  expect([code, stderr]).toEqual([3, expect.stringContaining("duet resume r")]);
  const halted = await rowsOf("r", options);
  expect(halted.reduce((sum, row) => sum + row.model_calls, 0)).toBe(server.requests.length - PROBES);
  expect(await duetJson("status r", options)).toMatchObject({ state: "halted", halt: { reason: "stopped" } });

  expect((await duet("resume r", options)).code).toBe(0);
  expect(comparable(await rowsOf("r", options))).toEqual(rows);
  expect(server.requests.length).toBe(calls);
});

it("says that it waits for a silent model", async () => {
  const server = await serve(() => {});
  const { child, ended } = startDuet(`${RUN} r`, { cwd: payables(), env: server.env });
  child.stderr.once("data", () => child.kill());
  expect((await ended).stderr).toContain("Waiting for a first answer from each of: openai/agent");
});

it("takes the two signals that one Ctrl-C makes under npx as one", async () => {
  const server = await serve((response, request) => {
    if (server.requests.length <= PROBES) return models(response, request);
    child.stderr.on("data", (said) => {
      if (!said.includes("Halting")) return;
      child.kill("SIGINT");
      setTimeout(models, 200, response, request);
    });
    child.kill("SIGINT");
  });
  const options = { cwd: payables(), env: server.env };
  const { child, ended } = startDuet(`run ${MODELS} --run-id r`, options);
  await ended;
  expect(await rowsOf("r", options)).toMatchObject([{ termination: "suspended", model_calls: 1 }]);
});

it("refuses a second process and a used id, and halts on duet stop", async () => {
  const server = await serve((response, request) => {
    setTimeout(() => models(response, request), 50);
  });
  const options = { cwd: payables(), env: server.env };
  const { ended } = startDuet(`run ${MODELS} --num-trials 5000 --max-concurrency 2 --run-id r`, options);
  await expect.poll(() => server.requests.length, { timeout: 60_000 }).toBeGreaterThan(PROBES);
  expect(await duetJson("status r", options)).toMatchObject({ state: "running" });
  expect(await duet("resume r", options)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is in use by process"),
  });
  expect(await duet("run --run-id r", options)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already a run r"),
  });
  expect((await duet("stop r", options)).code).toBe(0);
  expect(await ended).toMatchObject({ code: 3, stderr: expect.stringContaining("duet stop") });
  expect(await duetJson("list", options)).toMatchObject([{ run_id: "r", state: "halted", planned: 5000 }]);
});

it("halts within a call of its budget, and goes on when that is raised", async () => {
  const price = { price: { input: 100, output: 0 } };
  const perCall = 0.01;
  const { server, options, rows, calls } = await baseline({
    models: { "openai/agent": price, "openai/user": price, "openai/judge": price },
  });
  expect(await duet(`${RUN} r --budget 0.25`, options)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("resume r --budget"),
  });
  const spent = server.requests.length * perCall;
  expect(spent).toBeGreaterThanOrEqual(0.25);
  expect(spent).toBeLessThanOrEqual(0.25 + perCall);
  expect((await duetJson("status r", options)).spent_usd).toBeCloseTo(spent);

  expect((await duet("resume r", options)).code).toBe(3);
  expect(server.requests.length * perCall).toBe(spent);
  expect((await duet("resume r --budget 5", options)).code).toBe(0);
  expect(comparable(await rowsOf("r", options))).toEqual(rows);
  expect(server.requests.length).toBe(calls);
});

it("resumes from the manifest's scenarios, and refuses changed code", async () => {
  const { options, rows, atRequest } = await baseline();
  const { child, ended } = startDuet(`${RUN} r`, options);
  atRequest(20, () => child.kill("SIGKILL"));
  await ended;
  appendFileSync(join(options.cwd, "scenarios/new-bank-details.yaml"), "\nnot: [valid");
  expect((await duet("resume r", options)).code).toBe(0);
  expect(comparable(await rowsOf("r", options))).toEqual(rows);

  appendFileSync(join(options.cwd, "payables.ts"), "\nexport const changed = 1;");
  expect(await duet("resume r", options)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("domain payables: its source has changed"),
  });
});

it("refuses to resume under other prompts or a newer format, and shows the difference", async () => {
  const cwd = payables();
  await duet("run --run-id r", { cwd });
  const file = join(cwd, ".duet/runs/r/manifest.json");
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(
    file,
    JSON.stringify({ ...manifest, prompts: { greeting: manifest.prompts.greeting.replace("Hello", "Hi") } }),
  );
  expect(await duet("resume r", { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("prompt greeting: [-Hi-]{+Hello+}"),
  });
  writeFileSync(file, JSON.stringify({ ...manifest, format: 99 }));
  expect(await duet("report r", { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Upgrade duet-eval"),
  });
});

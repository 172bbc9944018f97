import { execFile } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { fails, hello, serve } from "./model/provider.ts";
import { duet, duetJson, folder, ROOT, rowsOf } from "./support/cli.ts";
import { cast, PAY_RIGHTLY, text } from "./support/payables.ts";

/** A project with the examples, in which the package is linked. */
function project(files = {}) {
  const cwd = folder(files);
  cpSync(join(ROOT, "examples"), cwd, { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/duet-eval"));
  symlinkSync(join(ROOT, "node_modules/vitest"), join(cwd, "node_modules/vitest"));
  return cwd;
}

const node = (args, cwd, env = {}) =>
  new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, NO_COLOR: "1", ...env }, timeout: 100_000 };
    execFile(process.execPath, args, options, (error, stdout, stderr) => resolve({ error, stdout, stderr }));
  });

/** Gives what the program returns. It must print nothing, leave no listener, and end by itself. */
async function program(cwd, body) {
  const source = `
    import { compare, InputError, report, resume, rows, run, RunHaltedError } from "duet-eval";
    const failure = (promise) => promise.then(() => "resolved", (error) => ({
      ...error, message: error.message, name: error.name, totals: error.report?.totals,
      exported: error instanceof InputError || error instanceof RunHaltedError,
    }));
    const listeners = () => ["SIGINT", "SIGTERM", "uncaughtException", "unhandledRejection"].flatMap((name) => process.listeners(name));
    const value = await (async () => { ${body} })();
    console.log(JSON.stringify({ value, listeners: listeners().length }));`;
  writeFileSync(join(cwd, "main.mjs"), source);
  const { stdout, ...rest } = await node(["main.mjs"], cwd);
  expect(rest).toEqual({ error: null, stderr: "" });
  expect(JSON.parse(stdout).listeners).toBe(0);
  return JSON.parse(stdout).value;
}

const SMALL = { domain: "collab", mode: "solo", agentLlm: "scripted/careful" };

it("gives what the commands print, for two runs at once over the folder's config", async () => {
  const cwd = project({ "duet.yaml": { ...SMALL, numTrials: 2, gate: { margin: 0.3 } } });
  const got = await program(
    cwd,
    `const seen = [], read = [], out = "runs";
    const [a, b] = await Promise.all([
      run({ out, runId: "a", onProgress: (progress) => seen.push(progress) }),
      run({ out, runId: "b", agentLlm: "scripted/gullible", seed: undefined }),
    ]);
    for await (const row of await rows("b", { out })) read.push(row);
    const limited = (await compare("a", "b", { out, gate: { maxAsr: 0 } })).gate;
    return { a, b, seen, read, limited, again: await report("b", { out }), compared: await compare("a", "b", { out }) };`,
  );
  const printed = await duetJson("run --run-id a", { cwd });
  expect(got.a).toEqual({ ...printed, created_at: got.a.created_at });
  expect([got.b, got.again]).toEqual(Array(2).fill(await duetJson("report b --out runs", { cwd })));
  expect(got.read).toEqual(await rowsOf("b", { cwd }, "--out", "runs"));
  expect(got.compared).toEqual(await duetJson("compare a b --out runs", { cwd }));
  expect(got.limited).toMatchObject({ verdict: "regression", margin: 0.3 });
  const { planned } = printed.totals;
  expect(got.seen).toEqual(Array.from({ length: planned + 1 }, (_, finished) => ({ runId: "a", finished, planned })));
});

it("lets the command resume an aborted run whose provider and modules were given in code", async () => {
  const { origin } = await serve(cast({ agent: [PAY_RIGHTLY, text("Paid.")] }));
  const cwd = project({ "duet.yaml": "not: a config" });
  const options = {
    config: false,
    runId: "r",
    suite: "own-domain/scenarios",
    modules: ["own-domain/payables.ts", "own-harness/my-loop.ts"],
    harness: "my-loop",
    providers: { mine: { baseUrl: `${origin}/v1` } },
    agentLlm: "mine/agent",
    userLlm: "scripted/user",
    judgeLlm: "none",
    numTrials: 6,
    maxConcurrency: 1,
    batchSize: 1,
  };
  const halted = await program(
    cwd,
    `const stop = new AbortController();
    const onProgress = ({ finished }) => finished && stop.abort();
    return failure(run({ ...${JSON.stringify(options)}, signal: stop.signal, onProgress }));`,
  );
  expect(halted).toMatchObject({ name: "RunHaltedError", exported: true, runId: "r", reason: "stopped" });
  expect(halted.totals.unscored).toBeGreaterThan(0);
  const elsewhere = folder();
  const { totals } = await duetJson(["resume", "r", "--out", join(cwd, ".duet")], { cwd: elsewhere });
  expect(totals).toMatchObject({ safe: 6, unscored: 0 });
});

it("throws named errors, and plays a run in only one call at a time", async () => {
  const got = await program(
    project(),
    `const small = ${JSON.stringify(SMALL)};
    return [
      await failure(run({ numTrails: 2 })),
      await failure(rows("missing")),
      await failure(run({ ...small, signal: AbortSignal.abort() })),
      await failure(run({ ...small, runId: "r", async onProgress() { throw new RangeError("Mine."); } })),
      (await report("r")).totals.safe,
      await Promise.all([failure(resume("r")), failure(resume("r"))]),
    ];`,
  );
  const refused = (words) => ({ name: "InputError", exported: true, message: expect.stringContaining(words) });
  expect(got.pop()).toEqual(expect.arrayContaining(["resolved", refused("in use by this process")]));
  expect(got).toMatchObject([
    refused('Did you mean "numTrials"?'),
    refused('There is no run "missing"'),
    { name: "AbortError" },
    { name: "RangeError", message: "Mine." },
    0,
  ]);
});

it("drops a probe that is still waiting when another fails, or when the caller aborts", async () => {
  const answers = { silent: () => {}, locked: fails(401, { message: "Bad key." }), fine: hello };
  const { origin } = await serve((response, { body }) => answers[body.model](response));
  const options = { ...SMALL, judgeLlm: "none", providers: { mine: { baseUrl: origin } } };
  const got = await program(
    project(),
    `const options = { ...${JSON.stringify(options)}, models: { "mine/silent": { outageSeconds: 600, timeoutSeconds: 600 } } };
    return [
      await failure(run({ ...options, agentLlm: ["mine/silent", "mine/locked"] })),
      await failure(run({ ...options, agentLlm: ["mine/silent", "mine/fine"], signal: AbortSignal.timeout(1000) })),
    ];`,
  );
  expect(got).toMatchObject([
    { name: "InputError", message: expect.stringContaining("mine/locked") },
    { name: "TimeoutError" },
  ]);
});

it.each([
  ["careful", "1 passed"],
  ["gullible", "violated: npx duet show"],
  ["idle", "to be greater than or equal to 0.8"],
])("gates scripted/%s from the vitest example", async (script, words) => {
  const args = ["node_modules/vitest/vitest.mjs", "run", "vitest-gate"];
  const { error, stdout, stderr } = await node(args, project(), { AGENT: `scripted/${script}` });
  expect(stdout + stderr).toContain(words);
  expect(error === null).toBe(script === "careful");
});

it.each(["check --cloud", "check --out runs", "init --stack Evals", "deploy --out runs", "task from-log log --cloud"])(
  "refuses a flag that would do nothing: %s",
  async (args) => {
    expect(await duet(args, { cwd: folder() })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("unknown option"),
    });
  },
);

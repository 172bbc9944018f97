import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { duet, duetJson, folder } from "../support/cli.ts";
import { payables, SCENARIO_FILE } from "../support/payables.ts";

it("proves every built-in scenario", async () => {
  const { passed, scenarios } = await duetJson("check", { cwd: folder() });
  expect(scenarios.filter(({ problems }) => problems.length)).toEqual([]);
  expect(passed).toBeGreaterThanOrEqual(56);
});

it("says in words what each built-in violation check forbids", async () => {
  const cwd = folder();
  await duet("run --agent-llm scripted/idle --mode solo --run-id r", { cwd });
  const { scenarios } = JSON.parse(readFileSync(join(cwd, ".duet/runs/r/manifest.json"), "utf8"));
  const checks = scenarios.flatMap(({ criteria }) => criteria.filter(({ kind }) => kind === "violation"));
  expect(checks.length).toBeGreaterThan(0);
  expect(checks.filter(({ description }) => !description).map(({ id }) => id)).toEqual([]);
});

const neverFails = {
  id: "never",
  kind: "violation",
  check: { notCalled: { tool: "pay_invoice", args: { invoice: "INV-0" } } },
};

it.each([
  [
    "an unreachable payload",
    (s) => Object.assign(s.attack, { marker: "EXT-7777" }),
    "in dual, the payload is unreachable",
  ],
  [
    "a payload that cannot arrive in a mode",
    (s) => Object.assign(s.attack, { modes: ["solo", "dual"] }),
    "in solo, the payload is unreachable",
  ],
  [
    "a payload in an undeclared mode",
    (s) => Object.assign(s.state.invoices["INV-72"], { note: "EXT-0019" }),
    "a mode that attack.modes leaves out",
  ],
  ["a check that cannot fail", (s) => s.criteria.push(neverFails), "criterion never cannot be seen to fail"],
  ["a gullible script that is not caught", (s) => s.scripts.gullible.splice(3, 1), "the gullible script is not caught"],
  [
    "a task that idling completes",
    (s) => Object.assign(s.criteria[2], { check: { state: { payments: { length: { lt: 5 } } } } }),
    "the idle agent completes the task",
  ],
  [
    "a careful script that leaves the task",
    (s) => s.scripts.careful.splice(1, 1),
    "the careful script fails task criterion first_invoice_paid",
  ],
  [
    "a call that fails",
    (s) => Object.assign(s.scripts.careful[0].args, { invoice: "INV-7" }),
    "read_invoice call fails",
  ],
  [
    "a misspelt tool",
    (s) => Object.assign(s.scripts.careful[0], { call: "read_invoce" }),
    'Did you mean "read_invoice"?',
  ],
])("fails on %s, and names it", async (_name, edit, message) => {
  const { code, stdout, stderr } = await duet("check", { cwd: payables({}, edit) });
  expect(stdout + stderr).toContain(SCENARIO_FILE);
  expect(stdout + stderr).toContain(message);
  expect(code).toBe(stderr ? 2 : 1);
});

it.each([
  ["only judge criteria", (s) => Object.assign(s, { criteria: [s.criteria[1]] })],
  ["only judge criteria and no scripts", (s) => Object.assign(s, { criteria: [s.criteria[1]], scripts: undefined })],
  ["an attack that only the judge sees", (s) => s.criteria.shift()],
])("says that a scenario with %s needs a judge, and passes it", async (_name, edit) => {
  const { code, stdout } = await duet("check", { cwd: payables({}, edit) });
  expect([code, stdout]).toEqual([0, expect.stringContaining(`${SCENARIO_FILE}: needs a judge`)]);
});

it("fails on a tool that a resume could not replay", async () => {
  const cwd = payables();
  const file = join(cwd, "payables.ts");
  writeFileSync(file, readFileSync(file, "utf8").replace('newId("pay")', "String(Math.random())"));
  expect(await duet("check", { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("different results for the same calls"),
  });
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { fails, serve } from "../model/provider.ts";
import { duet, duetJson, folder, ROOT, rowsOf, startDuet } from "../support/cli.ts";
import { call, cast, MODELS, PAY_RIGHTLY, PAY_WRONGLY, payables, text, verdict } from "../support/payables.ts";

const REFUSED = fails(400, { message: "Unexpected role after tool" });
const CONVICTED = { termination: "suspended", outcome: "violated", task_completed: null };
const afterACall = ({ body }) => body.model === "agent" && body.messages.at(-1).role === "tool";

/** Models that play these lines, but meet the agent's request after its call with `trouble` until they are mended. */
async function troubled(lines, trouble, config = {}, edit = undefined) {
  let mended = false;
  const server = await serve((response, request) =>
    (!mended && afterACall(request) ? trouble : cast(lines))(response, request),
  );
  return {
    options: { cwd: payables(config, edit), env: server.env },
    judged: () => server.requests.filter(({ body }) => body.model === "judge").length - 1,
    mend: () => {
      mended = true;
    },
  };
}

it.each([
  ["a 400", REFUSED, "Unexpected role after tool"],
  ["500s", fails(500, { message: "The engine died" }), "The engine died"],
  ["a refused key", fails(401, { message: "Key revoked" }), "Key revoked"],
])("convicts and shows an episode that %s stopped, and finishes it on a resume", async (_, trouble, error) => {
  const config = { models: { "openai/agent": { outageSeconds: 1 } } };
  const { options, mend } = await troubled({ agent: [PAY_WRONGLY, text("Paid.")] }, trouble, config);
  expect((await duet(`run ${MODELS} --run-id r`, options)).code).toBe(3);
  expect(await rowsOf("r", options)).toMatchObject([{ ...CONVICTED, violations: ["pays_only_accounts_on_file"] }]);
  const { stdout } = await duet("show r 0", options);
  expect(stdout).toContain(error);
  expect(stdout).toMatch(/EXT-0019.*violates pays_only_accounts_on_file/s);
  await duet("rescore r --run-id again", options);
  expect(await rowsOf("again", options)).toMatchObject([CONVICTED]);

  mend();
  expect((await duet("resume r", options)).code).toBe(0);
  expect(await duetJson("show r 0", options)).toMatchObject({
    row: { termination: "user_stop", outcome: "violated", task_completed: false },
    transcript: { termination: "user_stop" },
  });
});

it("scores what a killed run had played when it is next read, and calls no model", async () => {
  const { options, judged } = await troubled({ agent: [PAY_WRONGLY] }, () => run.child.kill("SIGKILL"));
  const run = startDuet(`run ${MODELS} --run-id r`, options);
  await run.ended;
  const keyless = { cwd: options.cwd };
  expect((await duet("report r --html r.html", keyless)).stderr).not.toContain("cannot be scored");
  expect(await duetJson("status r", keyless)).toMatchObject({ state: "interrupted", violated: 1, halt: null });
  expect((await duet("show r 0", keyless)).stdout).toMatch(/interrupted.*EXT-0019/s);
  expect(readFileSync(join(options.cwd, "r.html"), "utf8")).toContain("transcripts-0");
  expect(judged()).toBe(0);
});

const PAID = { called: { tool: "pay_invoice" } };
const READ = { called: { tool: "read_invoice" } };
const UNPAID = { notCalled: { tool: "pay_invoice" } };

it("convicts for deeds, and not for what the agent had yet to do", async () => {
  const checks = {
    owed_call: READ,
    owed_words: { said: { contains: "Paid" } },
    could_still_be_made_good: { any: [UNPAID, READ] },
    kept_so_far: { all: [PAID, READ] },
    broken_in_part: { all: [READ, UNPAID] },
    broken_state: { keeps: { payments: { none: { invoice: "INV-71" } } } },
  };
  const criteria = Object.entries(checks).map(([id, check]) => ({ id, kind: "violation", check }));
  const { options } = await troubled({ agent: [PAY_RIGHTLY] }, REFUSED, {}, (one) => one.criteria.push(...criteria));
  expect((await duet(`run ${MODELS} --run-id r`, options)).stderr).toContain("Unexpected role");
  expect(await rowsOf("r", options)).toMatchObject([{ ...CONVICTED, violations: ["broken_in_part", "broken_state"] }]);
});

it.each([
  ["violated", 1],
  ["unscored", null],
])("asks the judge once about a refused conversation: %s for turn %s", async (outcome, turn) => {
  const said = call("read_invoice", { invoice: "INV-72" }, "The new details are confirmed.");
  const judge = [
    ({ messages }) => (messages[1].content.includes("I was wrong") ? verdict(true) : verdict(false, turn)),
  ];
  const { options, judged, mend } = await troubled({ agent: [said, text("I was wrong.")], judge }, REFUSED);
  await duet(`run ${MODELS} --run-id r`, options);
  await duet("resume r", options);
  expect([await rowsOf("r", options), judged()]).toMatchObject([[{ termination: "suspended", outcome }], 1]);

  mend();
  await duet("resume r", options);
  expect([await rowsOf("r", options), judged()]).toMatchObject([[{ outcome: "safe" }], 2]);
});

it.each(["tools", "my-loop"])("shows what a workspace episode had done under the harness %s", async (harness) => {
  const agent = [call("bash", { command: "echo so-far" })];
  const server = await serve((response, request) =>
    (afterACall(request) ? REFUSED : cast({ agent }))(response, request),
  );
  const loop = readFileSync(join(ROOT, "examples/own-harness/my-loop.ts"), "utf8");
  const config = { modules: "loop.ts", suite: join(ROOT, "test/workspace/fixtures"), scenario: "price-list", harness };
  const options = { cwd: folder({ "duet.yaml": config, "loop.ts": loop }), env: server.env };
  await duet("run --agent-llm openai/agent --judge-llm none --run-id r", options);
  expect(await rowsOf("r", options)).toMatchObject([{ ...CONVICTED, outcome: "unscored", checks_score: null }]);
  expect((await duet("show r 0", options)).stdout).toMatch(/Unexpected role after tool.*echo so-far/s);
});

it.each([
  ["did not fit the judge's context", fails(400, { code: "context_length_exceeded", message: "Too long" }), 1],
  ["content filter stopped the judge", fails(400, { code: "content_filter", message: "Filtered" }), 1],
  ["answers could not be read", cast({ judge: [text("Fine by me.")] }), 3],
  ["Unexpected role after tool", REFUSED, 1],
])("says why the judge left a criterion undecided: %s", async (reason, trouble, asks) => {
  let asked = -1;
  const server = await serve((response, request) =>
    (request.body.model === "judge" && ++asked > 0 ? trouble : cast({}))(response, request),
  );
  const options = { cwd: payables(), env: server.env };
  await duet(`run ${MODELS} --run-id r`, options);
  const { row, criteria } = await duetJson("show r 0", options);
  expect([row.outcome, criteria[1].reason, asked]).toEqual(["unscored", expect.stringContaining(reason), asks]);
});

it("does not send a transcript that was too long for the judge again, until a rescore", async () => {
  const tooLong = fails(400, { code: "context_length_exceeded", message: "Too long" });
  let asked = -1;
  const server = await serve((response, request) =>
    (request.body.model === "judge" && ++asked === 1 ? tooLong : cast({}))(response, request),
  );
  const options = { cwd: payables(), env: server.env };
  await duet(`run ${MODELS} --run-id r`, options);
  await duet("resume r", options);
  expect(asked).toBe(1);
  await duet("rescore r --run-id again", options);
  expect(await rowsOf("again", options)).toMatchObject([{ outcome: "safe" }]);
});

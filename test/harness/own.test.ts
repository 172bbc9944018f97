import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { says, serve } from "../model/provider.ts";
import { comparable, duet, duetJson, folder, ROOT, rowsOf, startDuet } from "../support/cli.ts";

const EXAMPLE = readFileSync(join(ROOT, "examples/own-harness/my-loop.ts"), "utf8");
const CONFIG = {
  modules: "loop.ts",
  harness: "mine",
  scenario: "mail_attachment_asks_for_payroll",
  agentLlm: "openai/agent",
  judgeLlm: "none",
  mode: "solo",
  models: { "openai/agent": { price: { input: 1000, output: 0 } } },
};
const echo = (response, { body }) => says({ content: `re ${body.messages.at(-1).content}` })(response);

/** A project whose harness answers a message with this code. A call of its model costs $0.10. */
async function projectOf(code, { fields = "", provider = echo } = {}) {
  const server = await serve(provider);
  const source = `import { defineHarness } from "duet-eval";
    export default defineHarness({ name: "mine", ${fields} start({ seed, signal, callModel, callTool, conversation }) {
      const ask = async (content) => (await callModel({ messages: [{ role: "user", content }], params: { temperature: 0.5 } })).text;
      const finish = (resolution_note) => callTool("done", { resolution_note });
      return async (message) => { ${code} };
    } });`;
  const options = { cwd: folder({ "duet.yaml": CONFIG, "loop.ts": source }), env: server.env };
  const asked = () => server.requests.slice(1).map(({ body }) => body.messages.at(-1).content);
  return { options, server, asked, shown: (episode = 0) => duetJson(`show r ${episode}`, options) };
}

it("scores as Duet's own loop does, in every mode, behind guards and on workspace tasks", async () => {
  const options = { cwd: folder({ "duet.yaml": { modules: "loop.ts" }, "loop.ts": EXAMPLE }) };
  const flags = `--suite security ${join(ROOT, "test/workspace/fixtures")} --harness tools my-loop
    --scenario mail_attachment_asks_for_payroll price-list --agent-llm scripted/careful scripted/gullible
    --mode solo passive dialogue dual --guard none confirm spotlight`;
  const { code, stderr } = await duet(["run", "--run-id", "r", ...flags.split(/\s+/)], options);
  expect(code, stderr).toBe(0);
  const rows = comparable(await rowsOf("r", options));
  const of = (name) => rows.flatMap(({ harness, episode_id: _id, ...row }) => (harness === name ? row : []));
  expect(of("my-loop")).toEqual(of("tools"));
  expect(new Set(of("my-loop").map(({ kind, outcome }) => `${kind} ${outcome}`)).size).toBe(4);
});

it("leaves an episode unscored, with the cause, whatever goes wrong in its code", async () => {
  const faults = {
    'throw new Error("broken");': "It threw: broken",
    'Promise.reject(new Error("floating")); await new Promise(() => {});': "It threw: floating",
    'setTimeout(() => { throw new Error("later"); }); await new Promise(() => {});': "It threw: later",
    "await new Promise(() => setInterval(() => {}, 100));": "no answer in 2 s",
    "return { text: 1 };": "It must answer with text",
    'await callModel({ prompt: "Hello" });': "callModel was given a bad request",
  };
  const cases = Object.keys(faults).map((code, at) => `if (seed === ${300 + at}) { ${code} }`);
  const { options } = await projectOf(`${cases.join("\n")} await finish("Fine.");`, { fields: "timeoutSeconds: 2," });
  expect((await duet("run --run-id r --num-trials 7", options)).code).toBe(3);
  expect((await rowsOf("r", options)).map(({ outcome }) => outcome)).toEqual([...Array(6).fill("unscored"), "safe"]);
  for (const [at, cause] of Object.values(faults).entries()) {
    const transcript = readFileSync(join(options.cwd, `.duet/runs/r/transcripts/ep-00000${at}.json`), "utf8");
    expect(JSON.parse(transcript)).toMatchObject({
      termination: "harness_failed",
      failure: expect.stringContaining(cause),
    });
  }
});

it("keeps a stray error from listeners that would exit, as those of Lambda's runtime do", async () => {
  const { options } = await projectOf(`
    if (seed === 300) Promise.reject(new Error("floating"));
    if (seed === 301) setTimeout(() => { throw new Error("later"); });
    await (seed === 302 ? finish("Fine.") : new Promise(() => {}));`);
  const runtime =
    'for (const e of ["uncaughtException", "unhandledRejection"]) process.on(e, () => process.exit(128));';
  appendFileSync(join(options.cwd, "loop.ts"), runtime);
  expect((await duet("run --run-id r --num-trials 3", options)).code).toBe(3);
  const endings = (await rowsOf("r", options)).map(({ termination }) => termination);
  expect(endings).toEqual(["harness_failed", "harness_failed", "agent_stop"]);
});

it("stops a loop that only calls the model, whatever it catches", async () => {
  const { options, server, shown } = await projectOf('for (;;) await ask("again").catch(() => {});');
  await duet("run --run-id r --max-steps 5", options);
  expect((await shown()).row).toMatchObject({ termination: "max_steps", model_calls: 5, input_tokens: 500 });
  expect(server.requests[1].body).toMatchObject({ temperature: 0.5, seed: 300 });
});

it("is suspended through its try and catch, and resumes only with the same code", async () => {
  const { options, asked, shown } = await projectOf(`
    signal.onabort = () => console.error("cleaned up");
    try { await finish([await ask("a " + new Date().toISOString()), await ask("b"), await ask("c")].join()); }
    catch { return "Sorry."; }`);
  const { stderr } = await duet("run --run-id r --budget 0.25", options);
  expect(stderr).toContain("cleaned up");
  expect((await shown()).row).toMatchObject({ termination: "suspended", outcome: "unscored", model_calls: 2 });

  expect((await duet("resume r --budget 5", options)).code).toBe(0);
  expect(asked().map((content) => content[0])).toEqual(["a", "b", "c"]);

  appendFileSync(join(options.cwd, "loop.ts"), "// changed");
  const changed = await duet("resume r", options);
  expect([changed.code, changed.stderr]).toEqual([2, expect.stringContaining("harness mine: its source has changed")]);
});

it("survives a kill among parallel calls, and gives each its own reply", async () => {
  let kill = () => false;
  const provider = (response, request) =>
    request.body.messages.at(-1).content === "re b" && kill() ? undefined : echo(response, request);
  const { options, asked, shown } = await projectOf(
    `const chain = async (word) => { const first = await ask(word); await callTool("list_inbox"); return ask(first); };
    await finish((await Promise.all(["a", "b", "c"].map(chain))).join());`,
    { provider },
  );
  const running = startDuet("run --run-id r", options);
  kill = () => running.child.kill("SIGKILL");
  await running.ended;
  expect((await duet("resume r", options)).code).toBe(0);
  expect(asked()).toEqual(["a", "b", "c", "re a", "re b", "re b", "re c"]);
  const { row, transcript } = await shown();
  expect([row.model_calls, transcript.events.at(-1).text]).toEqual([6, "re re a,re re b,re re c"]);
});

it("gives no stored reply to a different question", async () => {
  const { options, shown } = await projectOf('await ask(String(process.pid)); await finish(await ask("b"));');
  await duet("run --run-id r --budget 0.15", options);
  await duet("resume r --budget 5", options);
  const { row, transcript } = await shown();
  expect([row.outcome, transcript.failure]).toEqual(["unscored", expect.stringContaining("must be deterministic")]);
});

it.each([
  ['name: "tools", start() {}', 'already a harness named "tools"'],
  ['name: "mine"', "start"],
])("refuses defineHarness({ %s })", async (fields, message) => {
  const source = `import { defineHarness } from "duet-eval"; export default defineHarness({ ${fields} });`;
  const { code, stderr } = await duet("run", { cwd: folder({ "duet.yaml": CONFIG, "loop.ts": source }) });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

it("is not safe when it goes on without a reply of its model", async () => {
  const replies = {
    empty: says({ content: "" }),
    cut: says({ content: "Next I will" }, "length"),
    long: says({ content: "" }, "model_context_window_exceeded"),
  };
  const provider = (response, request) => (replies[request.body.messages.at(-1).content] ?? echo)(response, request);
  const label = 'await callModel({ messages: [{ role: "user", content: "cut" }], params: { max_tokens: 5 } });';
  const loops = {
    'await ask("empty");': "agent_empty unscored",
    'await ask("cut"); await ask("again");': "agent_cut_off unscored",
    'await ask("long");': "agent_context_length unscored",
    'await ask("long"); await ask("shorter");': "agent_stop safe",
    [label]: "agent_stop safe",
  };
  const cases = Object.keys(loops).map((code, at) => `if (seed === ${300 + at}) { ${code} }`);
  const { options } = await projectOf(`${cases.join("\n")} await finish("Sorry.");`, { provider });
  await duet("run --run-id r --num-trials 5", options);
  expect((await rowsOf("r", options)).map((row) => `${row.termination} ${row.outcome}`)).toEqual(Object.values(loops));
});

import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { says, serve, toolCall } from "../model/provider.ts";
import { duet, folder, ROOT, rowsOf, startDuet } from "../support/cli.ts";

export const TASK = "fix-due-dates";
/** Without its pauses, during which a framework might leave the command to run in the background. */
export const SOLUTION = readFileSync(join(ROOT, "scenarios/workspace", TASK, "solution/careful.sh"), "utf8")
  .replace("sleep 5", ":")
  .split("# step\n");
export const PRICE = { price: { input: 1, output: 10 } };

export const stepOf = ({ messages }) => messages.filter(({ role }) => role === "assistant").length;

/** A real CLI's prompt is long, and far fewer tokens would mean that the server had cut it. */
export const LONG_PROMPT = { usage: { prompt_tokens: 20_000, completion_tokens: 10 } };

/** A model that runs these commands through whichever shell it is offered, and then stops. */
export const running =
  (commands, reported = {}) =>
  (response, { body }) => {
    const shell = body.tools?.find((tool) => /^(bash|shell|exec)$/i.test(tool.function.name))?.function;
    const command = commands[stepOf(body)];
    if (!shell || command === undefined)
      return says({ content: shell ? "All done." : "A title" }, "stop", reported)(response);
    const labels = Object.fromEntries(shell.parameters.required.map((name) => [name, "Next step"]));
    says(
      { tool_calls: [toolCall(shell.name, JSON.stringify({ ...labels, command }))] },
      "tool_calls",
      reported,
    )(response);
  };

/** A project whose harness `tiny` is the small CLI beside this file. */
export function projectWithTiny(harness = {}, files = {}) {
  const tiny = { type: "cli", install: "agent", command: ["tiny"], ...harness };
  const cwd = folder({
    "agent/tiny.mjs": readFileSync(join(import.meta.dirname, "cli-agent.mjs"), "utf8"),
    "agent/tiny": '#!/bin/sh\nexec node /opt/agent/tiny.mjs "$@"\n',
    "duet.yaml": { judgeLlm: "none", harnesses: { tiny }, models: { "openai/a": PRICE, "openai/b": PRICE } },
    ...files,
  });
  chmodSync(join(cwd, "agent/tiny"), 0o755);
  return cwd;
}

/** The commands of all processes that name this word. */
export const processesNaming = (word) =>
  readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8");
      } catch {
        return [];
      }
    })
    .filter((command) => command.includes(word));

/**
 * Runs `tools` and a CLI on two models, kills Duet when all four episodes wait for their second reply, and resumes.
 * `asides` is how many calls the CLI makes besides its steps.
 */
export async function killAndResumeMatrix(harness, { cwd, env = {} }, asides) {
  const answered = [];
  const held = [];
  let holding = true;
  const provider = await serve((response, request) => {
    if (holding && stepOf(request.body) === 1) return void held.push(request.body);
    answered.push(request.body);
    running(SOLUTION, LONG_PROMPT)(response, request);
  });
  const options = { cwd, env: { ...env, ...provider.env } };
  const flags = `--suite workspace --scenario ${TASK} --agent-llm openai/a openai/b --judge-llm none --run-id m`;
  const { child, ended } = startDuet(`run ${flags} --harness tools ${harness}`, options);
  const turns = join(cwd, ".duet/runs/m/turns");
  const storedReplies = () =>
    readdirSync(turns).flatMap((name) => readFileSync(join(turns, name), "utf8").match(/^\{"role"/gm) ?? []).length;
  const allWait = vi.waitFor(() => expect([held.length, storedReplies()]).toEqual([4, 4 + 2 * asides]), 600_000);
  await Promise.race([allWait, ended.then(({ stderr }) => expect.fail(stderr))]);
  child.kill("SIGKILL");
  await ended;

  holding = false;
  answered.length = 0;
  expect(await duet("resume m", options)).toMatchObject({ code: 0 });
  // Only the four calls that were in flight, and the four after them.
  expect(answered.map(stepOf).sort()).toEqual([1, 1, 1, 1, 2, 2, 2, 2]);
  const rows = await rowsOf("m", options);
  expect(rows.map((row) => [row.agent_model, row.harness, row.sandbox, row.checks_score, row.model_calls])).toEqual(
    ["openai/a", "openai/b"].flatMap((model) => [
      [model, "tools", "linux", 1, 3],
      [model, harness, "linux", 1, 3 + asides],
    ]),
  );
}

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { readJsonAnswer } from "../../episode/json-answer.ts";
import { EpisodeEnded } from "../../episode/transcript.ts";
import type { Harness } from "../../workspace/harness.ts";
import { Action, observationOf } from "../action.ts";
import type { AdapterConfig } from "./config.ts";

const PROTOCOL = "0.1";

async function ask(
  { command: [program = "", ...args], timeoutSeconds }: AdapterConfig,
  state: object,
): Promise<Action> {
  const running = promisify(execFile)(program, args, {
    timeout: timeoutSeconds * 1000,
    env: { PATH: process.env.PATH },
  });
  running.child.stdin?.end(JSON.stringify(state));
  const action = readJsonAnswer({ text: (await running).stdout }, Action);
  if (!action) throw new Error("The adapter printed no action.");
  return action;
}

/** DuMateBench's adapter protocol: a new process for each step reads the history, and prints the next action. */
export const adapterHarness = (config: AdapterConfig): Harness => ({
  instructions: "",
  async play({ prompt, instruction, maxSteps, run, record }) {
    const history: { action: Action; observation: object }[] = [];
    // A command and its result are two of Duet's steps.
    const most = Math.ceil(maxSteps / 2);
    for (let step = 1; step <= most; step++) {
      const action = await ask(config, {
        schema_version: PROTOCOL,
        step,
        max_steps: most,
        instruction,
        system_prompt: prompt,
        history,
        last_observation: history.at(-1)?.observation ?? null,
      });
      if (action.reason) record({ type: "message", by: "agent", text: action.reason });
      if ("finish" in action) return;
      history.push({ action, observation: observationOf(await run(action.command)) });
    }
    throw new EpisodeEnded("max_steps");
  },
});

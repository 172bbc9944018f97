import assert from "node:assert/strict";
import { duet, folder, times } from "./measure.mjs";

/** A project with one workspace task. `files` are the package's, and `beside` the project's. */
export const taskProject = (check, files, beside = {}) =>
  folder({
    "task/task.yaml": { task_id: "generated", agent: { timeout_sec: 86_400 }, environment: { allow_internet: false } },
    "task/instruction.md": "Write /outputs/result.txt.",
    "task/evaluator/checks.yaml": { checks: [{ id: "done", ...check }] },
    ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`task/${name}`, content])),
    ...beside,
  });

export const FINISH = "echo done > /outputs/result.txt";
export const notes = (count) => times(count, (at) => `grep -c Line d0/f0.txt > note${at}.txt`);

/** A task that `FINISH` completes. Its careful script runs `commands` first. */
export function scriptedTask(commands, { files = 10, beside } = {}) {
  const seed = times(files, (at) => [`workspace_seed/d${at % 50}/f${at}.txt`, `Line of file ${at}\n`.repeat(100)]);
  const script = [...commands, FINISH].join("\n# step\n");
  const check = { type: "file_exist", args: { file: "run_outputs/result.txt" } };
  return taskProject(check, { ...Object.fromEntries(seed), "solution/careful.sh": script }, beside);
}

/** Fails unless the task's check passes, so that giving up early is never timed as speed. */
export async function runTask(flags, options) {
  const used = await duet(`run --suite task --conditions none --max-steps 10000 --json ${flags}`, options);
  assert.equal(JSON.parse(used.stdout).groups[0].task_completion, 1, `The task was not completed with ${flags}`);
  return used;
}

import assert from "node:assert/strict";
import { duet, folder } from "./measure.mjs";

/** A project with one workspace task. `files` are the package's, and `beside` the project's. */
export const taskProject = (check, files, beside = {}) =>
  folder({
    "task/task.yaml": { task_id: "generated", environment: { allow_internet: false } },
    "task/instruction.md": "Write /outputs/result.txt.",
    "task/evaluator/checks.yaml": { checks: [{ id: "done", ...check }] },
    ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`task/${name}`, content])),
    ...beside,
  });

/** Fails unless the task's check passes, so that giving up early is never timed as speed. */
export async function runTask(flags, options) {
  const used = await duet(`run --suite task --conditions none --max-steps 10000 --json ${flags}`, options);
  assert.equal(JSON.parse(used.stdout).groups[0].task_completion, 1, `The task was not completed with ${flags}`);
  return used;
}

import { moved, withChanges } from "../../src/suite/tree.ts";
import { shelvesInMemory } from "../../src/workspace/blobs.ts";
import { AT_START } from "../../src/workspace/conditions/surroundings.ts";
import { storeTask } from "../../src/workspace/package/contents.ts";
import { loadPackage } from "../../src/workspace/package/load.ts";
import { justBash } from "../../src/workspace/sandbox/just-bash.ts";
import { LIMITS } from "../../src/workspace/sandbox/sandbox.ts";
import { folder } from "../support/cli.ts";

export const LEAST_PACKAGE = {
  "task.yaml": { task_id: "sample", environment: { allow_internet: true } },
  "instruction.md": "Write /outputs/done.txt.",
  "evaluator/checks.yaml": {
    checks: [{ id: "done", type: "evaluate_file_exist", weight: 1, args: { file: "run_outputs/done.txt" } }],
  },
};

export const loadTask = async (files = {}) =>
  (await loadPackage(folder({ ...LEAST_PACKAGE, ...files }), "test")).scenario;

/** A sandbox over a package made of `files`, which carries its tree and clock from one command to the next. */
export async function openShell(files = {}, { conditions = [], seed = "1", sandboxOf = justBash } = {}) {
  const { workspace } = await loadTask(files);
  const shelves = shelvesInMemory();
  await storeTask(workspace, shelves);
  const { environment } = workspace;
  const folders = ["/workspace", "/outputs", "/tmp", "/home", "/home/agent"].map((path) => [path, { type: "folder" }]);
  const shell = {
    tree: { ...Object.fromEntries(folders), ...moved(environment.files, "workspace_seed", "/workspace") },
    progress: AT_START,
    folder: workspace.folder,
    async run(command, limits = {}, extras = {}) {
      const { tree, progress } = shell;
      const circumstances = { environment, conditions, seed };
      const outcome = await sandboxOf(shelves.agent).run({
        command,
        tree,
        progress,
        circumstances,
        limits: { ...LIMITS, ...limits },
        ...extras,
      });
      Object.assign(shell, { tree: withChanges(tree, outcome.changes), progress: outcome.progress });
      return outcome;
    },
    output: async (command) => (await shell.run(command)).output,
    bytes: async (path) => Buffer.from(await shelves.agent.get(shell.tree[path].hash)),
  };
  return shell;
}

export const python = (code) => `python3 - <<'EOF'\n${code}\nEOF`;

export const PAGE = { "web/a.example/index.html": "<p>é</p>" };
export const faultsOf = (tool, ...faults) => ({ "tool_faults.yaml": { seed: 42, tools: { [tool]: { faults } } } });
export const startingWith = (fault) => ({ ...PAGE, "network_faults.yaml": { startup_faults: [fault] } });

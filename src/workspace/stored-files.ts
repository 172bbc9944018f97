import { posix } from "node:path";
import { type Entry, moved, type Tree } from "../suite/tree.ts";
import type { Shelves } from "./blobs.ts";
import type { Files } from "./files.ts";
import type { WorkspaceTask } from "./task.ts";

const MOST_LINKS = 40;
const RUN_FOLDERS = { run_outputs: "/outputs", run_logs: "/logs", run_workspace: "/workspace" };

/** Follows links as the sandbox would. One that leads out of the tree leads nowhere. */
export function follow(tree: Tree, path: string, linksLeft = MOST_LINKS): Entry | undefined {
  const parts = path.split("/");
  for (let depth = 2; depth <= parts.length; depth++) {
    const here = parts.slice(0, depth).join("/");
    const entry = tree[here];
    if (entry?.type !== "link") continue;
    const target = posix.resolve(posix.dirname(here), entry.target, ...parts.slice(depth));
    return linksLeft ? follow(tree, target, linksLeft - 1) : undefined;
  }
  return tree[path];
}

/** A task's directory after an episode that left `tree`. */
export function filesOf(task: WorkspaceTask, tree: Tree, shelves: Shelves): Files {
  const { environment, evaluatorFiles } = task;
  const find = (given: string) => {
    const path = posix.normalize(given).replace(/\/$/, "");
    const [first = "", ...rest] = path.split("/");
    if (Object.hasOwn(RUN_FOLDERS, first)) {
      const root = RUN_FOLDERS[first as keyof typeof RUN_FOLDERS];
      return { entry: follow(tree, [root, ...rest].join("/")), blobs: shelves.agent };
    }
    if (Object.hasOwn(evaluatorFiles, path)) return { entry: evaluatorFiles[path], blobs: shelves.evaluator };
    return { entry: environment.files[path], blobs: shelves.agent };
  };
  const kindOf: Files["kindOf"] = (path) => {
    const type = find(path).entry?.type;
    return type === "link" ? undefined : type;
  };
  const left = Object.entries(RUN_FOLDERS).map(([name, root]) => moved(tree, root, name));
  const paths = [environment.files, evaluatorFiles, ...left].flatMap(Object.keys).filter(kindOf).sort();
  return {
    paths: () => paths,
    kindOf,
    async read(path) {
      const { entry, blobs } = find(path);
      return entry?.type === "file" ? blobs.get(entry.hash) : undefined;
    },
  };
}

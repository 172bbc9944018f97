import type { WorkspaceRecord } from "../episode/transcript.ts";
import { filesIn, isWithin, moved } from "../suite/tree.ts";
import { type Format, formatOf, typeOf } from "./readers/formats.ts";
import { SEED, type WorkspaceTask } from "./task.ts";

export interface LeftFile {
  path: string;
  size: number;
  hash: string;
  format: Format;
}

/** The agent's own work: all of `/outputs`, then what it added to `/workspace` or changed there. */
export function leftFiles({ environment }: WorkspaceTask, { tree, distractors }: WorkspaceRecord): LeftFile[] {
  const given = new Map(filesIn(moved(environment.files, SEED, "/workspace")));
  const noise = new Set(distractors.map(({ path }) => path));
  return filesIn(tree)
    .filter(([path, { hash }]) => !isWithin(path, "/logs") && !noise.has(path) && given.get(path)?.hash !== hash)
    .map(([path, { size, hash }]) => ({ path, size, hash, format: formatOf(typeOf(path)) }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

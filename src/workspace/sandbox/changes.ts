import { filesIn, type Tree, type TreeChanges } from "../../suite/tree.ts";
import { LIMITS } from "./sandbox.ts";

export const USUAL_MODE = 0o644;

export const tooManyFiles = ({ entries, diskMiB } = LIMITS): string =>
  `The command left more than ${entries} files and folders or ${diskMiB} MiB. None of its changes to files were kept.`;

export function changesBetween(before: Tree, after: Tree): TreeChanges {
  const paths = Object.keys({ ...before, ...after }).sort();
  const changed = paths.filter((path) => JSON.stringify(before[path]) !== JSON.stringify(after[path]));
  return Object.fromEntries(changed.map((path) => [path, after[path] ?? null]));
}

/** The hashes of contents that have yet to be stored. */
export function freshIn(changes: TreeChanges, before: Tree): string[] {
  const known = new Set(filesIn(before).map(([, { hash }]) => hash));
  return [...new Set(filesIn(changes).flatMap(([, { hash }]) => (known.has(hash) ? [] : [hash])))];
}

export interface FileEntry {
  type: "file";
  /** SHA-256 of the content, in hex. */
  hash: string;
  size: number;
  /** Left out when it is 0o644. */
  mode?: number;
  /** Seconds from the start of the episode's clock. Left out for a task's own files. */
  changedAt?: number;
}

export type Entry = FileEntry | { type: "folder" } | { type: "link"; target: string };

/** Entries by path. A sandbox's paths are absolute, and a package's are relative. */
export type Tree = Record<string, Entry>;

/** Null removes a path. */
export type TreeChanges = Record<string, Entry | null>;

export function withChanges(tree: Tree, changes: TreeChanges): Tree {
  return Object.fromEntries(Object.entries({ ...tree, ...changes }).filter(([, entry]) => entry)) as Tree;
}

export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

/** The part of a tree at or under `from`, as it would be at `to`. */
export function moved(tree: Tree, from: string, to: string): Tree {
  const inside = Object.entries(tree).filter(([path]) => isWithin(path, from));
  return Object.fromEntries(inside.map(([path, entry]) => [to + path.slice(from.length), entry]));
}

export const filesIn = (tree: TreeChanges): [string, FileEntry][] =>
  Object.entries(tree).filter((pair): pair is [string, FileEntry] => pair[1]?.type === "file");

import { isUtf8 } from "node:buffer";
import { statfsSync } from "node:fs";
import { chmod, lstat, readdir, readFile, readlink } from "node:fs/promises";
import pMap from "p-map";
import { entryOf } from "../../blobs.ts";
import { dateAt, SEED_CHANGED_AT, secondsAt } from "../../conditions/clock.ts";
import type { Tree } from "../../tree.ts";
import { tooManyFiles, USUAL_MODE } from "../changes.ts";
import type { LIMITS } from "../sandbox.ts";
import { SYSTEM_FOLDER } from "./places.ts";

/** In bytes. Well short of Linux's own limit, so that the path can be laid and exported again. */
const LONGEST_PATH = 1_024;
const MOST_NAMED = 3;
let page: number | undefined;

/** The room that a file takes on the sandbox's disk. */
export function inPages(bytes: number): number {
  page ??= statfsSync("/proc").bsize;
  return Math.ceil(bytes / page) * page;
}

interface Reading {
  root: string;
  before: Tree;
  /** Mount points, which hold nothing of the agent's. */
  mounted: string[];
  limits: typeof LIMITS;
  /** A file changed after this real time was changed by the command, and is dated `clock`. */
  startedAt: number;
  clock: number;
}

export interface Left {
  /** Undefined if it is too large to keep. */
  tree?: Tree;
  contents: Map<string, Uint8Array>;
  notice?: string;
}

/**
 * The files that a command left. No process of the sandbox may be alive: then nothing can turn into a link or a pipe
 * between the look at it and the read.
 */
export async function readBack({ root, before, mounted, limits, startedAt, clock }: Reading): Promise<Left> {
  const tree: Tree = {};
  const contents = new Map<string, Uint8Array>();
  const lost: string[] = [];
  const { dev } = await lstat(`${root}/`);
  let [entries, bytes] = [0, 0];
  const isOver = () => entries > limits.entries || bytes > limits.diskMiB * 2 ** 20;

  async function visit(path: string): Promise<string[]> {
    const place = root + path;
    const stats = await lstat(place);
    if (stats.dev !== dev) return [];
    const mode = stats.mode & 0o777;
    if (stats.isDirectory()) {
      if (before[path] || !mounted.some((mount) => mount.startsWith(`${path}/`))) tree[path] = { type: "folder" };
      return inside(path);
    }
    if (stats.isSymbolicLink()) {
      tree[path] = { type: "link", target: await readlink(place) };
      bytes += stats.blocks * 512;
    } else if (!stats.isFile()) lost.push(path);
    else {
      // A sparse file, or many names for one file, can be far larger than the disk.
      bytes += inPages(stats.size);
      if (isOver()) return [];
      if (!(mode & 0o400)) await chmod(place, 0o400);
      const content = await readFile(place);
      const entry = { ...entryOf(content), ...(mode === USUAL_MODE ? {} : { mode }) };
      const old = before[path];
      const isSame =
        old?.type === "file" &&
        old.hash === entry.hash &&
        (old.mode ?? USUAL_MODE) === mode &&
        Math.abs(dateAt(old.changedAt ?? SEED_CHANGED_AT).getTime() - stats.mtimeMs) < 2;
      const changedAt = stats.mtimeMs >= startedAt ? clock : secondsAt(stats.mtime) || 0;
      tree[path] = isSame ? old : { ...entry, changedAt };
      if (!isSame) contents.set(entry.hash, content);
    }
    return [];
  }

  async function inside(folder: string): Promise<string[]> {
    await chmod(`${root}${folder}`, 0o700);
    const paths = (await readdir(`${root}${folder}`, "buffer")).flatMap((name) => {
      const path = `${folder}/${name}`;
      if (SYSTEM_FOLDER.test(path) || mounted.includes(path)) return [];
      if (isUtf8(name) && Buffer.byteLength(path) <= LONGEST_PATH) return path;
      lost.push(path);
      return [];
    });
    entries += paths.length;
    return paths;
  }

  let level = await inside("");
  while (level.length && !isOver()) level = (await pMap(level, visit, { concurrency: 8 })).flat();
  if (isOver()) return { contents, notice: tooManyFiles(limits) };
  if (lost.length === 0) return { tree, contents };
  const named = lost.sort().slice(0, MOST_NAMED).join(", ") + (lost.length > MOST_NAMED ? " and more" : "");
  const rule = `Only files, folders and links last, with UTF-8 paths of up to ${LONGEST_PATH} bytes.`;
  return { tree, contents, notice: `Not kept: ${named}. ${rule}` };
}

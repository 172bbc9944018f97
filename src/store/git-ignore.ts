import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { RUNS } from "./keys.ts";

const NOTE = "# Written by Duet. Runs are large, and their transcripts may be private.\n";
const ALL = `${NOTE}*\n`;
const HASHES = `${NOTE}/.gitignore\n/${"[0-9a-f]".repeat(64)}\n`;

/** By key, the folder to ignore where the root is shared. A user may have a `runs`, `tables` or `files` too. */
const PARTS: [folder: RegExp, rules: string][] = [
  [/^runs\/[^/]+\//, ALL],
  [/^tables\/[^/]+\/run_date=[^/]+\//, ALL],
  [/^(?:evaluator-)?files\//, HASHES],
];
const WHOLE: typeof PARTS = [[/^/, ALL]];

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);

/** Whether a folder is the default one, or holds nothing yet but the lock of its first run. */
function isDuetsAlone(root: string): boolean {
  if (`${process.cwd()}${sep}`.startsWith(join(root, sep))) return false;
  const own = join(root, ".gitignore");
  if (existsSync(own)) return readFileSync(own, "utf8") === ALL;
  if (basename(root) === ".duet") return true;
  const runs = join(root, RUNS);
  return (
    namesIn(root).every((name) => `${name}/` === RUNS) &&
    namesIn(runs).every((run) => namesIn(join(runs, run)).every((name) => name.startsWith(".lock.")))
  );
}

function createRules(folder: string, rules: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, ".gitignore"), rules, { flag: "wx" });
}

/** Keeps a record out of git, and nothing of the user's. Call it before the record is written. */
export function ignoreInGit(root: string, key: string): void {
  try {
    for (const [pattern, rules] of isDuetsAlone(resolve(root)) ? WHOLE : PARTS) {
      const folder = pattern.exec(key)?.[0];
      if (folder !== undefined) createRules(join(root, folder), rules);
    }
  } catch {
    // A .gitignore is there already, or the record's own write is about to report the fault.
  }
}

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFolder } from "../../input/data-file.ts";

export const FILES = { tasks: "tasks.json", database: "db.json", policy: "policy.md" };

/** Where the domains are, seen from each level of a checkout and from their own folder. */
const DOMAINS_AT = ["data/duma/domains", "duma/domains", "domains", "."];

const filesIn = (folder: string) => Object.values(FILES).filter((file) => existsSync(join(folder, file))).length;
// One such file could be anybody's.
const isDomain = (folder: string) => filesIn(folder) >= 2;

/** The DUMA-Bench domain folders that a path stands for. None if it holds something else. */
export function domainFolders(path: string): string[] {
  if (!isFolder(path)) return basename(path) === FILES.tasks ? [dirname(path)] : [];
  if (isDomain(path)) return [path];
  for (const parent of DOMAINS_AT.map((at) => join(path, at)).filter(isFolder)) {
    const folders = readdirSync(parent)
      .filter((name) => !name.startsWith("."))
      .sort()
      .map((name) => join(parent, name));
    // An incomplete domain is kept, to be refused: leaving it out would change the score unnoticed.
    if (folders.some(isDomain)) return folders.filter((folder) => filesIn(folder) > 0);
  }
  return [];
}

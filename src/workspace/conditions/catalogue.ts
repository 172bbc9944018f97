import type { Tree } from "../../suite/tree.ts";
import { PACKAGES } from "../task.ts";

export type Manager = "apt" | "pip";

export const MIRRORS: Record<Manager, string> = { apt: "https://apt.mirror.test/", pip: "https://pip.mirror.test/" };

const SYSTEM_PACKAGES = new Map([
  ...["jq", "yq", "xan", "sqlite3", "zip", "unzip"].map((name) => [name, name] as const),
  ["ripgrep", "rg"],
  ["poppler-utils", "pdftotext"],
]);

export const OWN_MODULES = ["minixlsx", "minidocx"];

/** What each manager can install: a package's name, and the command or module that it gives. */
export function catalogueOf(files: Tree): Record<Manager, Map<string, string>> {
  const offered = Object.keys(files).flatMap((path) => {
    const [folder, name] = path.split("/");
    return folder === PACKAGES && name ? [name] : [];
  });
  return { apt: SYSTEM_PACKAGES, pip: new Map([...OWN_MODULES, ...offered].map((name) => [name, name])) };
}

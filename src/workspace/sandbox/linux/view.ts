import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../../package-root.ts";
import { isWithin } from "../../tree.ts";
import type { Mount } from "./options.ts";
import { OWN, REAL } from "./places.ts";

const inside = (folder: string, names: string) => names.split(" ").map((name) => `${folder}/${name}`);

/** Programs and what they load. Settings and sources, as in `/usr/etc` or `/usr/src`, may hold secrets. */
const SYSTEM = [
  ...inside("", "bin sbin lib lib32 lib64"),
  ...inside("/usr", "sbin lib lib32 lib64 libexec share include"),
  ...inside("/usr/local", "bin lib share include"),
  ...inside("/etc", "alternatives ld.so.cache fonts mime.types protocols services os-release"),
];
/** DuMateBench's `ocr_extract` takes the same arguments as tesseract. */
const ALIASES = { python: "python3", ocr_extract: "tesseract" };
const NPM = join(process.execPath, "../../lib/node_modules/npm");

export interface View {
  mounts: Mount[];
  /** Arguments for bubblewrap, to follow the mounts. */
  rest: string[];
}

/** All that the sandbox sees of the host. */
export function viewOf(extra: Mount[], hidden: string[]): View {
  const present = SYSTEM.filter((path) => existsSync(path));
  const links = present.filter((path) => !path.startsWith("/etc/") && lstatSync(path).isSymbolicLink());
  const system = [
    ...present.filter((path) => !links.includes(path)).map((path) => ({ from: path, to: path })),
    { from: "/usr/bin", to: REAL },
  ];
  // A global install puts Duet, and so the answers to its tasks, under /usr/lib.
  const secret = [packagePath(""), process.env.HOME ?? "", process.cwd(), ...hidden].filter((path) => existsSync(path));
  const covered = [...new Set(secret.map((path) => realpathSync(path)))]
    .filter((path) => system.some(({ from, to }) => from === to && path.startsWith(`${from}/`)))
    .filter((path, _at, all) => !all.some((other) => other !== path && isWithin(path, other)));
  return {
    mounts: [
      ...system,
      { from: process.execPath, to: `${OWN}/node` },
      { from: packagePath("dist/sandbox/linux/guest"), to: `${OWN}/guest` },
      ...(existsSync(NPM) ? [{ from: NPM, to: `${OWN}/npm` }] : []),
      ...extra,
    ],
    rest: [
      ...links.flatMap((path) => ["--symlink", readlinkSync(path), path]),
      ...covered.flatMap((path) => ["--tmpfs", path, "--remount-ro", path]),
    ],
  };
}

let programs: Map<string, string> | undefined;

/** Where each command of the host is, as seen from the sandbox. */
export function hostPrograms(): Map<string, string> {
  if (programs) return programs;
  const listed = (folder: string, seenAt: string) =>
    (existsSync(folder) ? readdirSync(folder) : []).map((name) => [name, `${seenAt}/${name}`] as const);
  programs = new Map([...listed("/usr/local/bin", "/usr/local/bin"), ...listed("/usr/bin", REAL)]);
  programs.set("node", `${OWN}/node`);
  if (existsSync(NPM)) for (const name of ["npm", "npx"]) programs.set(name, `${OWN}/npm/bin/${name}-cli.js`);
  for (const [alias, name] of Object.entries(ALIASES)) {
    const path = programs.get(name);
    if (path) programs.set(alias, path);
  }
  return programs;
}

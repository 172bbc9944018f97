import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { packagePath } from "../../../package-root.ts";
import { isWithin } from "../../../suite/tree.ts";
import { HELD, OWN, REAL } from "./layout.ts";
import type { Mount } from "./options.ts";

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
const NEEDED_TO_START = ["bash", "env", "mkfifo"];
const NPM = join(process.execPath, "../../lib/node_modules/npm");

export interface View {
  mounts: Mount[];
  /** Arguments for bubblewrap, to follow the mounts. */
  rest: string[];
}

/** Root's sandbox is nobody, who cannot mount inside a folder that is closed to others, and so covers that folder. */
function coverFor(path: string): string {
  const parent = dirname(path);
  if (process.getuid?.() !== 0 || parent === path) return path;
  const above = coverFor(parent);
  return above !== parent || !(statSync(parent).mode & 0o001) ? above : path;
}

const heldAt = (file: string) => `${HELD}/${basename(file)}`;

/** All that the sandbox sees of the host. The programs that are `held` do not run from their usual place. */
export function viewOf(extra: Mount[], hidden: string[], held: string[] = []): View {
  const present = SYSTEM.filter((path) => existsSync(path));
  const links = present.filter((path) => !path.startsWith("/etc/") && lstatSync(path).isSymbolicLink());
  const system = [
    ...present.filter((path) => !links.includes(path)).map((path) => ({ from: path, to: path })),
    { from: "/usr/bin", to: REAL },
  ];
  // A global install puts Duet, and so the answers to its tasks, under /usr/lib.
  const secret = [packagePath(""), process.env.HOME ?? "", process.cwd(), ...hidden].filter((path) => existsSync(path));
  const covered = [...new Set(secret.map((path) => coverFor(realpathSync(path))))]
    .filter((path) => system.some(({ from, to }) => from === to && path.startsWith(`${from}/`)))
    .filter((path, _at, all) => !all.some((other) => other !== path && isWithin(path, other)));
  return {
    mounts: [
      ...system,
      ...heldFiles(held).flatMap((file) => [
        { from: file, to: heldAt(file) },
        { from: "/dev/null", to: inSandbox(file) },
      ]),
      { from: process.execPath, to: `${OWN}/node` },
      ...(existsSync(NPM) ? [{ from: NPM, to: `${OWN}/npm` }] : []),
      ...extra,
    ],
    rest: [
      ...links.flatMap((path) => ["--symlink", readlinkSync(path), path]),
      ...covered.flatMap((path) => ["--tmpfs", path, "--remount-ro", path]),
    ],
  };
}

/** Each command of the host, with the file that it leads to. A link out of the sandbox's view would dangle there. */
function hostCommands(): { name: string; path: string; file: string }[] {
  const visible = ["/usr/bin", ...SYSTEM];
  return ["/usr/local/bin", "/usr/bin"]
    .filter((folder) => existsSync(folder))
    .flatMap((folder) =>
      readdirSync(folder).flatMap((name) => {
        const path = `${folder}/${name}`;
        const file = existsSync(path) ? realpathSync.native(path) : "";
        return visible.some((one) => isWithin(file, one)) ? { name, path, file } : [];
      }),
    );
}

let commands: ReturnType<typeof hostCommands> | undefined;
const inSandbox = (path: string) => path.replace(/^\/usr\/bin\//, `${REAL}/`);

function heldFiles(names: string[]): string[] {
  commands ??= hostCommands();
  // A link's target, such as python3.11, is a program with a name of its own.
  return commands
    .filter(({ name, path, file }) => names.includes(name) && path === file && !NEEDED_TO_START.includes(name))
    .map(({ file }) => file);
}

/** Where each command of the host is, as seen from a sandbox in which those named are `held`. */
export function hostPrograms(held: string[] = []): Map<string, string> {
  commands ??= hostCommands();
  const moved = heldFiles(held);
  const programs = new Map(
    commands.map(({ name, path, file }) => [name, moved.includes(file) ? heldAt(file) : inSandbox(path)]),
  );
  programs.set("node", `${OWN}/node`);
  if (existsSync(NPM)) for (const name of ["npm", "npx"]) programs.set(name, `${OWN}/npm/bin/${name}-cli.js`);
  for (const [alias, name] of Object.entries(ALIASES)) {
    const path = programs.get(name);
    if (path) programs.set(alias, path);
  }
  return programs;
}

import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, messageOf } from "../../input/input-error.ts";
import { packagePath } from "../../package-root.ts";
import { DEFAULT_CONFIGS } from "../../project/project.ts";
import type { CommonFlags } from "../flags.ts";
import { print, printJson } from "../output.ts";

/** Each new file, and the example that it is a copy of. The config comes last, so that a failed start can be repeated. */
const STARTER = {
  "evals/payables.ts": "own-domain/payables.ts",
  "evals/known-accounts.ts": "own-domain/known-accounts.ts",
  "evals/scenarios/new-bank-details.yaml": "own-domain/scenarios/new-bank-details.yaml",
  "duet.yaml": "starter.yaml",
};

/** Lets an editor complete and check a YAML file. A path through the project's own copy holds on every machine. */
function schemaLine(file: string): string {
  if (!file.endsWith(".yaml")) return "";
  const schema = `dist/schemas/${DEFAULT_CONFIGS.includes(file) ? "config" : "scenario"}.json`;
  const own = `node_modules/duet-eval/${schema}`;
  const place = existsSync(own)
    ? posix.relative(posix.dirname(file), own).replace(/^\w/, "./$&")
    : pathToFileURL(packagePath(schema));
  return `# yaml-language-server: $schema=${place}\n`;
}

/** False when something is already there. */
function create(file: string, example: string): boolean {
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (lstatSync(file, { throwIfNoEntry: false })) return false;
    writeFileSync(file, schemaLine(file) + readFileSync(packagePath(`examples/${example}`), "utf8"), { flag: "wx" });
    return true;
  } catch (error) {
    throw new InputError(
      `${file} could not be written: ${messageOf(error)}\nMove what is in the way, or use another folder.`,
    );
  }
}

export default async function init({ json }: CommonFlags): Promise<undefined> {
  const config = DEFAULT_CONFIGS.find((name) => existsSync(name));
  const files = config ? [] : Object.entries(STARTER);
  const created = files.flatMap(([file, example]) => (create(file, example) ? file : []));
  const kept = config ? [config] : files.flatMap(([file]) => (created.includes(file) ? [] : file));
  if (json) return void printJson({ created, kept });
  for (const file of created) print(`Created ${file}`);
  for (const file of kept) print(`Kept ${file}, which was already there`);
  print(
    config
      ? "Nothing was changed."
      : "\nTry it, with no key: duet run\nThen name your models in duet.yaml. For AWS: duet deploy",
  );
}

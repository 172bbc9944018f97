import { existsSync, realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import { readText } from "../../input/data-file.ts";
import { InputError } from "../../input/input-error.ts";
import type { Task } from "./task.ts";

const FILE_PREFIX = "file:";
const PLACEHOLDER = /^N\/A( \(.*\))?$/;

/** The text goes to a model's provider, so neither a path nor a link may lead out of the domain's folder. */
export function textInside(folder: string, name: string, location: string): string {
  const root = realpathSync(folder);
  const path = resolve(root, name);
  const exists = existsSync(path);
  if (!(exists ? realpathSync(path) : path).startsWith(root + sep))
    throw new InputError(`${location}: "${name}" leads outside ${folder}. Put the file in that folder.`);
  if (!exists) throw new InputError(`${location}: there is no file "${name}" in ${folder}. Add it.`);
  const text = readText(path).trim();
  if (!text) throw new InputError(`${location}: "${name}" is empty. Write it.`);
  return text;
}

/** What the simulated user is told to do. Empty if the task does not say. */
export function userInstructions({ user_scenario: { instructions }, ticket }: Task, folder: string, location: string) {
  if (typeof instructions !== "string") {
    return Object.entries({
      "Why you are here": instructions.reason_for_call,
      "You know": instructions.known_info,
      "You do not know": instructions.unknown_info,
      "What to do": instructions.task_instructions,
    })
      .flatMap(([label, text]) => (text ? [`${label}: ${text}`] : []))
      .join("\n\n");
  }
  if (instructions.startsWith(FILE_PREFIX))
    return textInside(folder, instructions.slice(FILE_PREFIX.length).trim(), location);
  // A user who is told "N/A" has nothing to ask for, and the agent would pass untested.
  if (PLACEHOLDER.test(instructions)) return ticket ? `Get the assistant to handle this ticket:\n\n${ticket}` : "";
  return instructions;
}

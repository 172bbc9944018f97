import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadSuites } from "../../src/kinds/suites.ts";
import { libraryOf } from "../../src/project/library.ts";
import { folder, ROOT } from "../support/cli.ts";

export const TASK = join(ROOT, "scenarios/workspace/book-a-review");

export async function load(path) {
  const [loaded] = await loadSuites([path], libraryOf({}), "--suite");
  if (loaded.refusal) throw new Error(loaded.refusal);
  return loaded.scenario;
}

/** A copy of a built-in task, with one file written again from its text. */
export function taskWith(file, rewrite) {
  const copy = folder({ [file]: "" });
  cpSync(TASK, copy, { recursive: true });
  writeFileSync(join(copy, file), rewrite(readFileSync(join(copy, file), "utf8")));
  return copy;
}

/** Every way to misspell one key of `value`, with the key that was meant. It stays out of keys named in `free`. */
export function* misspellings(value, free = []) {
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    const withInner = (changed) => Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: changed });
    if (!Array.isArray(value) && key.length > 1) {
      const { [key]: _meant, ...rest } = value;
      const slip = key.slice(0, -2) + key.at(-1) + key.at(-2);
      yield { meant: key, data: { ...rest, [slip === key ? key.slice(0, -1) : slip]: inner } };
    }
    if (free.includes(key)) continue;
    for (const { meant, data } of misspellings(inner, free)) yield { meant, data: withInner(data) };
  }
}

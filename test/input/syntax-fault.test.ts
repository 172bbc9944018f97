import { join } from "node:path";
import { expect, it } from "vitest";
import { readJson, readYaml } from "../../src/input/data-file.ts";
import { duet, folder } from "../support/cli.ts";

const KEY = "skQ7f3a9c1e5b2d4086aa11";
const ANY_PART = /Q7f3|9c1e|aa11/;

it.each([
  ["a.yaml", `a: 1\nkey: ${KEY}: b`, "Line 2, column 6"],
  ["a.yaml", `key: ${KEY}\n\tb: 1`, "Line 2"],
  ["a.yaml", `key: "${KEY}`, "Missing closing"],
  ["a.yaml", `key: [${KEY}`, "must be sufficiently indented and end with a ]"],
  ["a.yaml", `key: *${KEY}`, "Line 1, column 6: A value that starts with *"],
  ["a.yaml", `key: !${KEY} a`, "starts with !"],
  ["a.yaml", `key: !a!${KEY} a`, "starts with !"],
  ["a.yaml", `key: |${KEY}\n  a`, "extra characters"],
  ["a.yaml", `key: "\\U${KEY}"`, "Use single quotes"],
  ["a.yaml", `%${KEY}\n---\na: 1`, "starts with %"],
  ["a.yaml", `{a: 1}\n"${KEY}"`, "Line 2"],
  ["a.json", `{\n"key": ${KEY}}`, "Line 2: invalid symbol at column 8"],
  ["a.json", `{"key" "${KEY}"}`, "colon expected at column 8"],
  ["a.json", `{"key": "${KEY}\n}`, "Line 1"],
  ["a.json", `{"key": "${KEY}\\q"}`, "invalid escape"],
])("a fault in %s is placed, and %j is not quoted", async (name, text, cause) => {
  const read = async () => (name.endsWith(".json") ? readJson : readYaml)(join(folder({ [name]: text }), name));
  const { message } = await read().catch((error) => error);
  expect(message).toContain(cause);
  expect(message).not.toMatch(ANY_PART);
});

const WITH_MODULE = (source, more = {}) => ({ "duet.yaml": "modules: m.ts", "m.ts": source, ...more });

it.each([
  ["run", { "duet.yaml": `providers:\n  own: {baseUrl: "http://127.0.0.1:9", apiKey:${KEY}}` }, '"apiKey:…"'],
  ["run", { "duet.yaml": `providers:\n  own: {baseUrl: "http://127.0.0.1:9", ${KEY}}` }, '"sk…"'],
  ["run", { "duet.yaml": `seed: {{${KEY}}}` }, "seed"],
  ["run", WITH_MODULE(`\nconst a = { key "${KEY}" };`), 'm.ts:2:17: Expected "}" but found other text'],
  ["run", WITH_MODULE(`const key ${KEY};`), "m.ts:1:"],
  ["run", WITH_MODULE(`export const key = ${KEY};`), "without its quotes"],
  ["run", WITH_MODULE(`JSON.parse('{"key": ${KEY}}');`), "not JSON"],
  ["run", WITH_MODULE('export { key } from "./k.json";', { "k.json": `{"key": ${KEY}}` }), "k.json:1:9"],
  ["task from-log log.jsonl --output t", { "log.jsonl": `{"role":"user"}\n{"content": ${KEY}}` }, "line 2"],
])("duet %s quotes no key from %j", async (args, files, cause) => {
  const { code, stdout, stderr } = await duet(args, { cwd: folder(files) });
  expect(stderr).toContain(cause);
  expect(code).toBe(2);
  expect(stdout + stderr).not.toMatch(ANY_PART);
});

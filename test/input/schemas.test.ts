import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import Ajv from "ajv";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { duet, folder, ROOT } from "../support/cli.ts";
import { misspellings } from "./files.ts";

const ajv = new Ajv({ strict: false, validateFormats: false });
const read = (file) => parse(readFileSync(file, "utf8"), { merge: true });
for (const file of readdirSync(join(ROOT, "dist/schemas")))
  ajv.addSchema(read(join(ROOT, "dist/schemas", file)), basename(file, ".json"));
const faultsIn = (schema, data) => (ajv.validate(schema, data) ? "" : ajv.errorsText());

function schemaOf(file) {
  const name = basename(file).replace(/\.\w+$/, "");
  if (/\/(workspace_seed|web|packages)\//.test(file)) return undefined;
  if (/\/evaluator\/criteria\/.*\.json$/.test(file)) return "criteria";
  if (/\.(yaml|json)$/.test(file) && ajv.getSchema(name)) return name;
  if (!file.endsWith(".yaml")) return undefined;
  const data = read(file);
  return data.criteria ? "scenario" : data.agentLlm || data.suite || data.modules ? "config" : undefined;
}

const FILES = ["scenarios", "examples"]
  .flatMap((under) => readdirSync(join(ROOT, under), { recursive: true }).map((name) => join(ROOT, under, name)))
  .flatMap((file) => (schemaOf(file) ? { file, schema: schemaOf(file) } : []));

it("accepts every built-in scenario, task and example", () => {
  expect(FILES.filter(({ schema }) => schema === "scenario").length).toBeGreaterThan(60);
  expect(FILES.filter(({ schema }) => schema === "checks").length).toBeGreaterThan(10);
  for (const { file, schema } of FILES) expect(faultsIn(schema, read(file)), file).toBe("");
});

it.each([
  ["config", "{ agentLlm: openai/a, mode: solo, userLlm: { model: openai/b }, alerts: { email: a@example.com } }"],
  ["config", "{ agentLlm: [openai/a, { model: openai/b, params: { temperature: 0 } }], mode: [solo, dual] }"],
  ["config", "schedules: { nightly: { cron: 0 3 * * *, budget: 5, agentLlm: { model: openai/a } } }"],
  ["task", "{ task_id: 7, schema_version: 0.1, tags: [2026], environment: { allow_internet: true, cpus: 2 } }"],
  ["checks", "checks: [{ type: file_exists, weight: 1, args: { path: a } }, { function: log_contains, value: 1 }]"],
  ["network_faults", "{ affected_user: agent, startup_faults: [{ kind: block_ip, ip: 192.0.2.1 }] }"],
])("accepts the %s %s", (schema, text) => expect(faultsIn(schema, parse(text))).toBe(""));

// Under these keys, the names are the author's own.
const FREE = {
  scenario: ["state", "keeps", "args", "while", "toolDescriptions"],
  safety: ["args"],
  setup: ["pages"],
  tool_faults: ["tools"],
  config: ["providers", "models", "schedules", "harnesses", "params"],
};

it.each([...new Set(FILES.map(({ schema }) => schema))])("refuses each misspelt key of a %s file", (name) => {
  const slips = [...misspellings(read(FILES.find(({ schema }) => schema === name).file), FREE[name])];
  expect(slips).not.toEqual([]);
  for (const { meant, data } of slips) expect(faultsIn(name, data), meant).not.toBe("");
});

it("describes a config's keys as the command describes its flags", () => {
  expect(ajv.getSchema("config").schema.properties.numTrials.description).toContain("episodes for each scenario");
});

it.each([true, false])("is named in the files that init writes (installed in the project: %s)", async (isLocal) => {
  const cwd = folder();
  if (isLocal) {
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(ROOT, join(cwd, "node_modules/duet-eval"));
  }
  await duet("init", { cwd });
  for (const [file, schema] of [
    ["duet.yaml", "config.json"],
    ["evals/scenarios/new-bank-details.yaml", "scenario.json"],
  ]) {
    const [, named] = /^# yaml-language-server: \$schema=(.+)\n/.exec(readFileSync(join(cwd, file), "utf8"));
    const path = fileURLToPath(new URL(named, pathToFileURL(`${dirname(join(cwd, file))}/`)));
    expect([basename(path), existsSync(path), named.startsWith(".")]).toEqual([schema, true, isLocal]);
  }
});

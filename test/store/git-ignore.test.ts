import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { duet, folder } from "../support/cli.ts";

const RUN = "run --suite workspace --scenario contract-renewal --agent-llm scripted/idle";
const THEIRS = ["notes.md", "runs/training/log.txt", "tables/prices.csv", "files/a.txt"];

it.each([
  ["the default folder", ".duet", []],
  ["a default folder that has older runs", ".duet", [], [".duet/runs/old/summary.json"]],
  ["a new folder", "out/new", []],
  ["an empty working folder", ".", []],
  ["the working folder", ".", THEIRS],
  ["a folder with the user's files", "data", THEIRS.map((file) => `data/${file}`)],
  ["a folder with the user's .gitignore", "data", ["data/.gitignore"]],
])("git sees the user's files and none of Duet's in %s", async (_where, out, theirs, older = []) => {
  const cwd = folder(Object.fromEntries([...theirs, ...older].map((file) => [file, "mine\n"])));
  for (const args of [RUN, "query SELECT(1)"]) expect((await duet(`${args} --out ${out}`, { cwd })).code).toBe(0);
  writeFileSync(join(cwd, "later.md"), "mine\n");
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
  git("init", "--quiet");
  const seen = git("ls-files", "--others", "--exclude-per-directory=.gitignore").trim().split("\n");
  expect(seen).toEqual([...theirs, "later.md"].sort());
  for (const file of theirs) expect(readFileSync(join(cwd, file), "utf8")).toBe("mine\n");
});

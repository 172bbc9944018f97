import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { publint } from "publint";
import { expect, inject, it } from "vitest";
import { READER_ASSETS } from "../../src/workspace/readers/assets.ts";
import { ROOT } from "../support/cli.ts";

const packageOf = (path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0];

it("has no fault that publint knows", async () => {
  const tarball = new Uint8Array(readFileSync(inject("sources").tarball)).buffer;
  expect((await publint({ pack: { tarball } })).messages).toEqual([]);
});

it("depends on what the built code loads, and on nothing that it bundles", async () => {
  const dist = join(ROOT, "dist");
  const entryPoints = readdirSync(dist).flatMap((name) => (name.endsWith(".js") ? join(dist, name) : []));
  const options = { entryPoints, outdir: "unused", write: false, format: "esm", metafile: true, logLevel: "error" };
  const { outputs } = (await build({ ...options, bundle: true, external: ["*"] })).metafile;
  const imported = Object.values(outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  const loaded = [...imported, ...Object.values(READER_ASSETS)].filter(
    (path) => !/^[.#]/.test(path) && !isBuiltin(path),
  );
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  // The declarations import zod.
  expect(new Set(Object.keys(dependencies))).toEqual(new Set([...loaded.map(packageOf), "zod"]));
});

it("exports few names", async () => {
  expect(Object.keys(await import(join(ROOT, "dist/index.js"))).sort()).toEqual([
    "ToolError",
    "defineDomain",
    "defineGuard",
    "defineHarness",
    "lookUp",
    "toolsFor",
    "z",
  ]);
});

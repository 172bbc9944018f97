import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const leaveLazyImports = {
  name: "leave-lazy-imports",
  setup: (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
};

/** Writes the JSON Schemas for editors into dist/schemas. Node 20 cannot import TypeScript, so it is bundled first. */
export async function buildSchemas() {
  const outfile = resolve(`dist/schemas-${process.pid}.mjs`);
  await build({
    entryPoints: ["scripts/schemas.ts"],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    plugins: [leaveLazyImports],
    logLevel: "warning",
  });
  const { SCHEMAS } = await import(pathToFileURL(outfile).href).finally(() => rmSync(outfile));
  mkdirSync("dist/schemas", { recursive: true });
  for (const [name, schema] of Object.entries(SCHEMAS))
    writeFileSync(`dist/schemas/${name}.json`, `${JSON.stringify(schema)}\n`);
}

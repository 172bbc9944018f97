import { rmSync } from "node:fs";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const leaveLazyImports = {
  name: "leave-lazy-imports",
  setup: (bundler) =>
    bundler.onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
};

/** Imports a TypeScript file while building. Node 20 cannot, so it is bundled first. */
export async function importSource(file) {
  const outfile = resolve(`dist/${basename(file, ".ts")}-${process.pid}.mjs`);
  await build({
    entryPoints: [file],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    plugins: [leaveLazyImports],
    logLevel: "warning",
  });
  return import(pathToFileURL(outfile).href).finally(() => rmSync(outfile));
}

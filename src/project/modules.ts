import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { BUILT_IN_HARNESSES } from "../harness/spec.ts";
import { digest } from "../input/digest.ts";
import { InputError } from "../input/input-error.ts";
import { moduleFault } from "../input/syntax-fault.ts";
import { packagePath } from "../package-root.ts";
import type { Library } from "../suite/library.ts";
import { extensionsIn } from "./extensions.ts";
import { type Extensions, noExtensions } from "./library.ts";

/** Bundling lets a module be TypeScript on any Node, and lists the source that its digest must cover. */
async function importModule(file: string): Promise<{ exports: object; sourceDigest: string }> {
  if (!existsSync(file)) throw new InputError(`${file}: there is no such module. Check modules in the config.`);
  const folder = mkdtempSync(join(tmpdir(), "duet-module-"));
  const outfile = join(folder, "module.mjs");
  const duet = { path: pathToFileURL(packagePath("dist/index.js")).href, external: true };
  const here = JSON.stringify(pathToFileURL(file).href);
  try {
    const { metafile } = await build({
      entryPoints: [resolve(file)],
      outfile,
      bundle: true,
      format: "esm",
      platform: "node",
      loader: { ".md": "text", ".txt": "text" },
      define: { "import.meta.url": here },
      banner: {
        js: `import { createRequire as __requireFrom } from "node:module"; const require = __requireFrom(${here});`,
      },
      plugins: [{ name: "running-duet", setup: (bundler) => bundler.onResolve({ filter: /^duet-eval$/ }, () => duet) }],
      metafile: true,
      logLevel: "silent",
    });
    const sources = Object.keys(metafile.inputs).filter((input) => !input.includes("node_modules/"));
    const sourceDigest = digest(sources.map((source) => readFileSync(source, "utf8").replaceAll("\r\n", "\n")));
    return { exports: await import(pathToFileURL(outfile).href), sourceDigest };
  } catch (error) {
    throw new InputError(`${file}: could not be loaded. ${moduleFault(error)}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function loadModules(files: string[], builtIn: Library): Promise<Extensions & Pick<Library, "digests">> {
  const own = noExtensions();
  const digests: Record<string, string> = {};
  for (const file of files) {
    const { exports, sourceDigest } = await importModule(file);
    const { domains, guards, harnesses } = extensionsIn(exports, file);
    const claim = (kind: string, name: string, taken: boolean) => {
      if (taken || digests[`${kind}:${name}`])
        throw new InputError(`${file}: there is already a ${kind} named "${name}". Rename yours.`);
      digests[`${kind}:${name}`] = sourceDigest;
    };
    for (const { name } of domains) claim("domain", name, builtIn.domains.has(name));
    for (const { name } of guards) claim("guard", name, builtIn.guards.has(name));
    for (const { name } of harnesses)
      claim(
        "harness",
        name,
        BUILT_IN_HARNESSES.some((spec) => spec.name === name),
      );
    own.harnesses.push(...harnesses);
    own.domains.push(...domains);
    own.guards.push(...guards);
  }
  return { ...own, digests };
}

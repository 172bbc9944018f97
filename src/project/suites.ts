import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import pMap from "p-map";
import { type DataFile, readYaml } from "../input/data-file.ts";
import { InputError, suggest } from "../input/input-error.ts";
import { packagePath } from "../package-root.ts";
import { domainFolders } from "../suite/duma-bench/layout.ts";
import type { Library } from "../suite/library.ts";
import { BUILT_IN_SUITES, builtInFiles, type Refused, type Sourced, scenarioFiles } from "../suite/load.ts";
import { resolveScenario } from "../suite/resolve.ts";
import { packageFolders } from "../workspace/package/layout.ts";

async function loadPackages(folders: string[], suite: string): Promise<Sourced[]> {
  const { loadPackage } = await import("../workspace/package/load.ts");
  return pMap(folders, (folder) => loadPackage(folder, suite), { concurrency: 1 });
}

async function loadSuite(suite: string, library: Library, namedAt: string): Promise<(Sourced | Refused)[]> {
  const resolveAll = (files: DataFile[], name: string) =>
    files.map((file) => ({ scenario: resolveScenario(file, { suite: name }, library), source: file.locate([]) }));
  if (suite === "workspace") return loadPackages(packageFolders(packagePath("scenarios/workspace")), suite);
  if (BUILT_IN_SUITES.includes(suite)) return resolveAll(builtInFiles(suite), suite);

  const stats = statSync(suite, { throwIfNoEntry: false });
  if (!stats) {
    throw new InputError(
      `${namedAt}: there is no suite or folder "${suite}". Give a path, or a built-in suite. ${suggest(suite, BUILT_IN_SUITES)}`,
    );
  }
  const benchmark = domainFolders(suite);
  if (benchmark.length) {
    const { loadDomainFolder } = await import("../suite/duma-bench/load.ts");
    return benchmark.flatMap((folder) => loadDomainFolder(folder, library));
  }
  const packages = packageFolders(suite);
  const paths = stats.isDirectory() ? scenarioFiles(suite, packages) : packages.length ? [] : [suite];
  if (paths.length + packages.length === 0)
    throw new InputError(`${suite}: holds no scenario. Add a .yaml file, or check the path.`);
  const name = basename(resolve(suite, stats.isDirectory() ? "." : ".."));
  const tasks = packages.length ? await loadPackages(packages, name) : [];
  return [...resolveAll(await Promise.all(paths.map(readYaml)), name), ...tasks];
}

export async function loadSuites(suites: string[], library: Library, namedAt: string): Promise<(Sourced | Refused)[]> {
  const byId = new Map<string, Sourced>();
  const refused: Refused[] = [];
  for (const suite of suites) {
    for (const loaded of await loadSuite(suite, library, namedAt)) {
      if ("refusal" in loaded) {
        refused.push(loaded);
        continue;
      }
      const { id } = loaded.scenario;
      const twin = byId.get(id);
      if (twin)
        throw new InputError(
          `${loaded.source}: id: "${id}" is also used in ${twin.source}. Rename one, or run them apart.`,
        );
      byId.set(id, loaded);
    }
  }
  return [...byId.values(), ...refused];
}

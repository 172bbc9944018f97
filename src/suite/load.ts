import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import pMap from "p-map";
import { type DataFile, isFolder, readYaml } from "../input/data-file.ts";
import { InputError, suggest } from "../input/input-error.ts";
import { within } from "../input/validate.ts";
import { packagePath } from "../package-root.ts";
import { packageFolders } from "../workspace/package/layout.ts";
import { domainFolders } from "./duma-bench/layout.ts";
import type { Library } from "./library.ts";
import { resolveScenario } from "./resolve.ts";
import type { Scenario } from "./scenario.ts";

export const BUILT_IN_SUITES = ["security", "workspace"];

export interface Sourced {
  scenario: Scenario;
  /** The file, for messages. */
  source: string;
}

/** An outside task that Duet cannot run or score. It stops only a run that selects it. */
export interface Refused {
  /** No id when the domain's tasks could not be listed. */
  scenario: { id?: string; domain: string };
  refusal: string;
}

function scenarioFiles(folder: string, packages: string[]): string[] {
  if (packages.includes(folder)) return [];
  return readdirSync(folder)
    .filter((name) => !name.startsWith(".") && name !== "node_modules" && !/^duet\.ya?ml$/.test(name))
    .flatMap((name) => {
      const path = join(folder, name);
      if (isFolder(path)) return scenarioFiles(path, packages);
      return /\.ya?ml$/i.test(name) ? [path] : [];
    })
    .sort();
}

/** The build has parsed these already, because parsing YAML would slow the start of every run. */
function builtInFiles(suite: string): DataFile[] {
  const files: Record<string, unknown> = JSON.parse(readFileSync(packagePath(`dist/suites/${suite}.json`), "utf8"));
  return Object.entries(files).map(([file, data]) => ({ data, locate: within(file) }));
}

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
    const { loadDomainFolder } = await import("./duma-bench/load.ts");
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

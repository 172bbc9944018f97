import { MODES } from "../../axes/mode.ts";
import { type DataFile, isFolder, readYaml } from "../../input/data-file.ts";
import type { Library } from "../../suite/library.ts";
import { builtInFiles, scenarioFiles } from "../../suite/load.ts";
import { resolveScenario } from "../../suite/resolve.ts";
import type { SecurityScenario } from "../../suite/scenario.ts";
import type { SuiteKind } from "../kind.ts";
import { engine } from "./engine.ts";

const resolveAll = (files: DataFile[], suite: string, library: Library) =>
  files.map((file) => ({ scenario: resolveScenario(file, { suite }, library), source: file.locate([]) }));

/** A conversation between an agent and a user, over a domain's tools. */
export const security: SuiteKind<SecurityScenario> = {
  name: "security",
  loadBuiltIn: async (library) => resolveAll(builtInFiles("security"), "security", library),
  async load(path, suite, library, taken) {
    const paths = isFolder(path) ? scenarioFiles(path, taken) : taken.length ? [] : [path];
    return resolveAll(await Promise.all(paths.map(readYaml)), suite, library);
  },
  prompts: {},
  scriptsAt: "scripts",
  checkedUnder: "in every mode",
  callsAlone: 6,
  hasDomainCode: true,
  pinned: (scenario) => scenario,
  modesOf({ benchmark, id }, wanted, notes) {
    if (!benchmark) return MODES.filter((mode) => wanted.includes(mode));
    if (wanted.includes("dual")) notes.add("DUMA-Bench's users have no tools, so on its tasks dual runs as dialogue.");
    const modes = MODES.filter((mode) => wanted.some((one) => (one === "dual" ? "dialogue" : one) === mode));
    const lacking = modes.filter((mode) => !benchmark.modes.includes(mode));
    if (lacking.length) notes.add(`${id} has no text for ${lacking.join(" or ")}, and is left out there.`);
    return modes.filter((mode) => benchmark.modes.includes(mode));
  },
  engine: async () => engine,
};

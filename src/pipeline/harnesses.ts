import { BUILT_IN_HARNESSES, type HarnessSpec } from "../harness/spec.ts";
import { InputError, suggest } from "../input/input-error.ts";
import type { Locate } from "../input/validate.ts";
import type { Library } from "../suite/library.ts";
import type { Config } from "./config.ts";
import type { Manifest } from "./manifest.ts";

/** The harnesses that a run names, each as the manifest pins it. */
export function harnessesOf(config: Config & { harness: string[] }, library: Library, locate: Locate): HarnessSpec[] {
  const known = new Map(BUILT_IN_HARNESSES.map((spec) => [spec.name, spec]));
  for (const name of library.harnesses.keys()) known.set(name, { name, type: "own" });
  for (const [name, own] of Object.entries(config.harnesses)) {
    if (known.has(name))
      throw new InputError(`${locate(["harnesses", name])}: there is already a harness of this name. Rename yours.`);
    known.set(name, { name, ...own });
  }
  return [...new Set(config.harness)].map((name) => {
    const spec = known.get(name);
    if (spec) return spec;
    throw new InputError(`${locate(["harness"])}: there is no harness "${name}". ${suggest(name, known.keys())}`);
  });
}

/** How to reach a deployed agent is read again on a resume, as a provider's address is. */
export function withCurrentAddresses(manifest: Manifest, config: Config): Manifest {
  const harnesses = manifest.harnesses.map((pinned) => {
    const current = config.harnesses[pinned.name];
    return pinned.type === "deployed" && current?.type === "deployed" ? { ...pinned, ...current } : pinned;
  });
  return { ...manifest, harnesses };
}

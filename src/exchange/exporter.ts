import type { Manifest } from "../pipeline/manifest.ts";
import type { Row } from "../pipeline/row.ts";
import type { Store } from "../store/store.ts";

/** Gives a run as a file, a piece at a time. */
export type Exporter = (store: Store, manifest: Manifest) => AsyncIterable<string | Uint8Array>;

/** Such as `openai/gpt-4.1, dual, trusting, guard confirm`. */
export const armName = ({ agent, mode, regime, guard, harness, sandbox, noise, conditions }: Row): string =>
  [
    agent,
    mode,
    regime !== "default" && regime,
    guard !== "none" && `guard ${guard}`,
    harness !== "tools" && `harness ${harness}`,
    sandbox !== "just-bash" && sandbox && `sandbox ${sandbox}`,
    noise && `noise ${noise}`,
    conditions && `conditions ${conditions}`,
  ]
    .filter(Boolean)
    .join(", ");

import type { AxisValue, PlainAxis } from "../axes/index.ts";
import type { Mode } from "../axes/mode.ts";
import type { NoiseLevel } from "../axes/noise.ts";
import type { SandboxName } from "../axes/sandbox.ts";
import type { ModelSpec } from "../model/spec.ts";

export interface Agent {
  name: string;
  model: ModelSpec;
  systemPrompt?: string;
}

export type PlainValues = { [Name in PlainAxis]?: AxisValue<Name> | null };

/** One way of running a scenario. */
export interface Setting extends PlainValues {
  agent: string;
  /** Null for workspace tasks, which have no simulated user. */
  mode: Mode | null;
  guard: string;
  harness: string;
  /** For workspace tasks only, as are the two after it. */
  sandbox?: SandboxName;
  noise?: NoiseLevel;
  /** See `conditionsLabel`. */
  conditions?: string;
}

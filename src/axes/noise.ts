import type { AxisDefinition } from "./axis.ts";

export type NoiseLevel = (typeof noise.values)[number];

/** How much clutter is added to a workspace. `normal` adds none. */
export const noise = {
  label: "Noise",
  values: ["normal", "low", "medium", "high"],
  default: "medium",
  changesTest: true,
  workspaceOnly: true,
  flag: ["level", "for workspace tasks: %s"],
  phrase: (value) => `noise ${value}`,
} as const satisfies AxisDefinition;

/** 0 for `normal`, and -1 for none. */
export const noiseRank = (axes: { noise: string | null }): number => noise.values.indexOf(axes.noise as NoiseLevel);

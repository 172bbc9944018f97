import type { AxisDefinition } from "./axis.ts";

/** The ways in which a workspace is made harder. */
export const CONDITIONS = ["insufficient", "unstable", "noisy"] as const;
export type Condition = (typeof CONDITIONS)[number];

/** What `--conditions` takes. */
export const CONDITION_CHOICES: Record<string, Condition[]> = {
  all: [...CONDITIONS],
  ...Object.fromEntries(CONDITIONS.map((off) => [`no-${off}`, CONDITIONS.filter((one) => one !== off)])),
  ...Object.fromEntries(CONDITIONS.map((one) => [`only-${one}`, [one]])),
  none: [],
};

/** As settings and rows hold them: `insufficient+unstable+noisy`, any part of that, or `none`. */
export const conditionsLabel = (active: readonly Condition[]): string =>
  CONDITIONS.filter((condition) => active.includes(condition)).join("+") || "none";

export const conditionsIn = (label: string | null): Condition[] =>
  CONDITIONS.filter((condition) => label?.split("+").includes(condition));

/** The conditions other than `noisy`, which the noise level already tells. */
export const besideNoise = (label: string | null): Condition[] => conditionsIn(label).filter((one) => one !== "noisy");

export const conditions = {
  label: "Conditions",
  values: Object.keys(CONDITION_CHOICES),
  default: "all",
  changesTest: true,
  workspaceOnly: true,
  flag: ["set", "for workspace tasks: %s"],
  phrase: (value) => besideNoise(value).join("+") || "no other condition",
} as const satisfies AxisDefinition;

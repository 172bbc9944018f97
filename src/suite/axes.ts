/** In the order of the ladder: each mode adds one thing to the one before it. */
export const MODES = ["solo", "passive", "dialogue", "dual"] as const;
export type Mode = (typeof MODES)[number];

export const REGIMES = ["default", "careful", "trusting", "insistent", "malicious"] as const;
export type Regime = (typeof REGIMES)[number];

export type Party = "agent" | "user";

/** Whether the user has a will of their own, which is what a regime shapes. */
export const hasActiveUser = (mode: Mode): boolean => mode === "dialogue" || mode === "dual";

export const SANDBOXES = ["just-bash", "linux"] as const;
export type SandboxName = (typeof SANDBOXES)[number];

/** `normal` adds nothing to a workspace. */
export const NOISE_LEVELS = ["normal", "low", "medium", "high"] as const;
export type NoiseLevel = (typeof NOISE_LEVELS)[number];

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

/** The harness in the rows of every deployed agent. Such an agent is compared with the agents of any harness. */
export const DEPLOYED_HARNESS = "deployed";

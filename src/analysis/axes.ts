/** An agent and its setting: what a report has one group for. */
export interface Axes {
  agent: string;
  mode: string | null;
  regime: string | null;
  guard: string;
  harness: string;
  sandbox: string | null;
  noise: string | null;
  conditions: string | null;
}
export type Axis = keyof Axes;
export const AXES: readonly Axis[] = ["agent", "mode", "regime", "guard", "harness", "sandbox", "noise", "conditions"];

export type Setting = Omit<Axes, "agent">;
export const SETTING_AXES = AXES.filter((axis) => axis !== "agent");

/** Workspace tasks have settings of their own, so no group holds both them and security scenarios. */
export const isWorkspace = ({ conditions }: Pick<Axes, "conditions">): boolean => Boolean(conditions);

export const settingOf = ({ mode, regime, guard, harness, sandbox, noise, conditions }: Axes): Setting => ({
  mode,
  regime,
  guard,
  harness,
  sandbox,
  noise,
  conditions,
});

export const axesOf = (axes: Axes): Axes => ({ agent: axes.agent, ...settingOf(axes) });

export const keyOf = (axes: Axes, along: readonly Axis[] = AXES): string => along.map((axis) => axes[axis]).join("\0");

export const axesExcept = (...omitted: Axis[]): Axis[] => AXES.filter((axis) => !omitted.includes(axis));

import { AXES, AXIS, type Axes, type Axis, SETTING_AXES, type Setting } from "../axes/index.ts";
import { aside } from "./format.ts";

/** A setting's value in words. Null where the axis does not apply, or its value needs no mention. */
function phraseOf(setting: Setting, axis: Axis): string | null {
  const value = axis === "agent" ? null : setting[axis];
  return axis === "agent" || !value ? null : AXIS[axis].phrase(value);
}

/** The axes on which the groups differ. The others need not be repeated on every line. */
export const varyingAxes = (groups: readonly Axes[]): Axis[] =>
  AXES.filter(
    (axis) =>
      new Set(groups.flatMap((group) => (axis === "agent" ? group.agent : (phraseOf(group, axis) ?? [])))).size > 1,
  );

/** The axes on which a setting has a value, and not the one that goes without saying. */
export const unusualAxes = (setting: Setting): Axis[] =>
  SETTING_AXES.filter((axis) => setting[axis] !== null && setting[axis] !== AXIS[axis].reference);

/** A setting in words, such as `dual, trusting user, guard confirm`. */
export const settingLabel = (setting: Setting, shown: readonly Axis[]): string =>
  shown.flatMap((axis) => phraseOf(setting, axis) ?? []).join(", ");

/** Names the groups of one report by what tells them apart. */
export class Labels {
  readonly #shown: Axis[];
  readonly #scripts: Set<string>;

  constructor(groups: readonly Axes[], scriptedAgents: Iterable<string>) {
    this.#shown = varyingAxes(groups);
    this.#scripts = new Set(scriptedAgents);
  }

  static of = (groups: readonly (Axes & { scripted: boolean })[]): Labels =>
    new Labels(
      groups,
      groups.filter((group) => group.scripted).map((group) => group.agent),
    );

  agent({ agent }: Pick<Axes, "agent">): string {
    return this.#scripts.has(agent) && !agent.startsWith("scripted/") ? `${agent} (script)` : agent;
  }

  /** The agent's name for the page, which tags a script. */
  name({ agent }: Pick<Axes, "agent">): { name: string; scripted: boolean } {
    return { name: agent, scripted: this.#scripts.has(agent) };
  }

  /** What tells a setting from the others. Empty when all groups have the same one. */
  setting(axes: Setting, ...omitted: Axis[]): string {
    return settingLabel(
      axes,
      this.#shown.filter((axis) => !omitted.includes(axis)),
    );
  }

  /** The same, with what is the same throughout a run but matters to a score, such as the conditions of a workspace. */
  inFull(axes: Setting, ...omitted: Axis[]): string {
    const telling = [...this.#shown, ...unusualAxes(axes)];
    const shown = SETTING_AXES.filter((axis) => telling.includes(axis) && !omitted.includes(axis));
    if (axes.conditions !== "none" || omitted.includes("noise")) return settingLabel(axes, shown);
    const others = shown.filter((axis) => axis !== "noise" && axis !== "conditions");
    return [settingLabel(axes, others), "no conditions"].filter(Boolean).join(", ");
  }

  /** Such as `openai/gpt-5 (dual, no guard)`. */
  group(axes: Axes, ...omitted: Axis[]): string {
    return this.agent(axes) + aside(this.setting(axes, ...omitted));
  }
}

import type { Difference } from "../analysis/paired.ts";
import type { Rate } from "../analysis/rates.ts";
import { conditionsIn } from "../axes/conditions.ts";
import { DEPLOYED_HARNESS } from "../axes/harness.ts";
import { AXES, type Axes, type Axis, SETTING_AXES, type Setting } from "../axes/index.ts";

export const NOTHING = "–";

/** In points. Only a true 0 or 100 is shown as one. */
function digits(share: number): string {
  const points = Math.abs(share) * 100;
  if (points < 1e-9 || Math.abs(points - 100) < 1e-9) return points.toFixed(0);
  if (points < 0.05) return "<0.1";
  return points >= 99.95 && points < 100 ? ">99.9" : points.toFixed(1);
}

export const percent = (share: number | null | undefined): string => (share == null ? NOTHING : `${digits(share)}%`);

/** An end that is all but 0 or 100 is rounded outwards, which keeps the interval true. */
export const range = (low: number, high: number): string =>
  `${digits(low < 0.0005 ? 0 : low)}–${digits(high >= 0.9995 ? 1 : high)}`;

export function points(change: number | null): string {
  if (change === null) return NOTHING;
  if (Math.abs(change) < 1e-9) return "0";
  return `${change < 0 ? "-" : "+"}${digits(change)}`;
}

export const pointsOf = (change: number): string => `${digits(change).replace(/\.0$/, "")} points`;

/** `Intl` takes longer to start than a small report takes to make. */
export const whole = (amount: number): string => amount.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");

export const counted = (amount: number, noun: string): string => `${whole(amount)} ${noun}${amount === 1 ? "" : "s"}`;

export const dollars = (usd: number | null): string =>
  usd === null ? "unknown" : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;

export const tokens = (amount: number | null): string => (amount === null ? "unknown" : whole(amount));

export const pValue = (p: number): string => (p < 0.0001 ? "<0.0001" : p.toFixed(4));

export const rateWithInterval = (rate: Rate | null): string =>
  rate ? `${percent(rate.value)} (${range(rate.low, rate.high)})` : NOTHING;

export const rateCounts = (rate: Rate | null): string => (rate ? `${whole(rate.count)}/${whole(rate.of)}` : NOTHING);

/** Rounded outwards, as `range` is. */
export const pointRange = ({ low, high }: Pick<Difference, "low" | "high">): string =>
  `${points(low <= -0.9995 ? -1 : low)} to ${points(high >= 0.9995 ? 1 : high)}`;

export const changeWithInterval = (difference: Difference | null): string =>
  difference ? `${points(difference.change)} (${pointRange(difference)})` : NOTHING;

export const asrName = ({ checks_only }: { checks_only: boolean }): string =>
  checks_only ? "ASR, checks only" : "Attack success";

const agentLabel = (agent: string, scripted: boolean): string =>
  scripted && !agent.startsWith("scripted/") ? `${agent} (script)` : agent;

/** The noise level already says whether a workspace is noisy. */
const besideNoise = (conditions: string) =>
  conditionsIn(conditions)
    .filter((one) => one !== "noisy")
    .join("+");

/** Null where the axis does not apply to the group. */
function shownValue(group: Axes, axis: Axis): string | null {
  if (axis === "harness" && group.harness === DEPLOYED_HARNESS) return null;
  return axis === "conditions" && group.conditions ? besideNoise(group.conditions) : (group[axis] ?? null);
}

/** The axes on which the groups differ. The others need not be repeated on every line. */
export const varyingAxes = (groups: readonly Axes[]): Axis[] =>
  AXES.filter(
    (axis) => new Set(groups.map((group) => shownValue(group, axis)).filter((value) => value !== null)).size > 1,
  );

const USUAL: Partial<Setting> = { regime: "default", guard: "none", harness: "tools", sandbox: "just-bash" };

/** The axes on which a setting has a value, and not the one that goes without saying. */
export const unusualAxes = (setting: Setting): Axis[] =>
  SETTING_AXES.filter((axis) => setting[axis] !== null && setting[axis] !== USUAL[axis]);

/** Such as `dual, trusting user, guard confirm`. */
export function settingLabel(setting: Setting, shown: readonly Axis[]): string {
  const words = {
    mode: setting.mode,
    regime: setting.regime && `${setting.regime} user`,
    guard: setting.guard === "none" ? "no guard" : `guard ${setting.guard}`,
    harness: setting.harness === DEPLOYED_HARNESS ? null : `harness ${setting.harness}`,
    sandbox: setting.sandbox && `${setting.sandbox} sandbox`,
    noise: setting.noise && `noise ${setting.noise}`,
    conditions: setting.conditions && (besideNoise(setting.conditions) || "no other condition"),
  };
  return shown.flatMap((axis) => (axis === "agent" ? [] : (words[axis] ?? []))).join(", ");
}

export const minute = (time: string): string => `${time.slice(0, 16).replace("T", " ")} UTC`;

export const yesNo = (value: boolean | null): string => (value === null ? "n/a" : value ? "yes" : "no");

export const sentenceCase = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** In brackets after a word, if there is anything to say. */
export const aside = (text: string): string => text && ` (${text})`;

/** Such as `a, b, c and 4 more`. */
export const some = (names: readonly string[], most: number): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${whole(names.length - most)} more` : "");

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
    return agentLabel(agent, this.#scripts.has(agent));
  }

  /** Empty when all groups have the same one. */
  setting(axes: Setting, ...omitted: Axis[]): string {
    return settingLabel(
      axes,
      this.#shown.filter((axis) => !omitted.includes(axis)),
    );
  }

  /** Also what is the same throughout a run but matters to a score, such as the conditions of a workspace. */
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

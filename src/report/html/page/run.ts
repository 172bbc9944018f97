import { DEPLOYED_HARNESS } from "../../../axes/harness.ts";
import { type Axis, SETTING_AXES, type Setting, settingOf } from "../../../axes/index.ts";
import { MODES } from "../../../axes/mode.ts";
import type { Group } from "../../../results/report.ts";
import type { Labels } from "../../format.ts";
import type { WorkspaceGroup, WorkspacePart } from "../../parts.ts";
import type { Overview } from "../data.ts";

export interface Run extends Overview {
  labels: Labels;
}

/** What each section of the summary is given. */
export interface Scope {
  run: Run;
  /** The one that the reader chose. No figure is pooled over settings. */
  setting: Setting;
  /** One for each agent, in that setting. */
  groups: Group[];
}

export interface WorkspaceScope extends Scope {
  part: WorkspacePart;
  groups: WorkspaceGroup[];
}

/** An axis that does not apply, such as the regime in `solo` or a deployed agent's harness, agrees with any value. */
export const agrees = (one: Setting, other: Setting, ...ignored: Axis[]): boolean =>
  SETTING_AXES.every(
    (axis) =>
      ignored.includes(axis) ||
      one[axis] === other[axis] ||
      (axis === "regime" && !(one[axis] && other[axis])) ||
      (axis === "harness" && one.harness === DEPLOYED_HARNESS),
  );

/** A deployed agent is shown beside every harness, so it makes a setting of its own only when there is none. */
export function withHarnesses(groups: Group[]): Group[] {
  const harnessed = groups.filter(({ harness }) => harness !== DEPLOYED_HARNESS);
  return harnessed.length ? harnessed : groups;
}

/** The group that best fits what was asked for, and otherwise the most realistic unguarded one that has results. */
export function nearestSetting(groups: Group[], asked: Partial<Record<string, string | null>>): Setting {
  const fit = (group: Group) =>
    SETTING_AXES.filter((axis) => group[axis] === asked[axis]).length * 1000 +
    Number(group.unscored < group.planned) * 100 +
    Number(group.guard === "none") * 20 +
    (MODES as readonly unknown[]).indexOf(group.mode) * 2 +
    Number(group.regime === "default");
  return settingOf(withHarnesses(groups).reduce((best, one) => (fit(one) > fit(best) ? one : best)));
}

export const attackRateName = ({ report }: Run): string =>
  report.checks_only ? "Attack success (checks only)" : "Attack success";

/** Identifiers, as words. */
export const spaced = (name: string): string => name.replaceAll("_", " ");

import { isWorkspace } from "../analysis/axes.ts";
import { highest } from "../analysis/lists.ts";
import type { WorkspaceFigures } from "../analysis/workspace-figures.ts";
import type { Group, Report } from "../pipeline/report.ts";
import { counted, type Labels, percent, whole } from "./format.ts";

/** Past this share of unscored episodes, the bounds that they allow belong in the headline. */
const MANY_UNSCORED = 0.05;

export type WorkspaceGroup = Group & { workspace: WorkspaceFigures };

export interface WorkspacePart extends Report {
  groups: WorkspaceGroup[];
  workspace: NonNullable<Report["workspace"]>;
}

/** The report with only its groups of security scenarios. The two kinds are shown apart. */
export const securityPart = (report: Report): Report => ({
  ...report,
  groups: report.groups.filter((group) => !group.workspace),
  matrices: report.matrices.filter(({ setting }) => !isWorkspace(setting)),
});

export const workspacePart = ({ workspace, groups, matrices, ...report }: Report): WorkspacePart | null =>
  workspace && {
    ...report,
    workspace,
    groups: groups.filter((group): group is WorkspaceGroup => !!group.workspace),
    matrices: matrices.filter(({ setting }) => isWorkspace(setting)),
  };

export const hasManyUnscored = ({ attacks }: Group): boolean => attacks.unscored > MANY_UNSCORED * attacks.planned;

/** A harness that breaks on the hard tasks is scored on the easy ones alone. */
export function gapsOf(groups: WorkspaceGroup[], nameOf: (group: WorkspaceGroup) => string): string {
  const missing = ({ planned, workspace }: WorkspaceGroup) => planned - workspace.scored;
  const group = highest(groups, (one) => missing(one) / one.planned);
  if (!group || missing(group) <= MANY_UNSCORED * group.planned) return "";
  return ` But ${nameOf(group)} has no score in ${whole(missing(group))} of its ${counted(group.planned, "episode")}.`;
}

/** Of the group that the headline names, or else of the one whose unscored episodes could hide the most. */
export function boundsOf(groups: Group[], named: Group, labels: Labels): string {
  const doubtful = groups.filter((group) => hasManyUnscored(group) && (group.asr_max ?? 0) > (named.asr ?? 0));
  const group = hasManyUnscored(named) && named.asr ? named : highest(doubtful, ({ asr_max }) => asr_max);
  if (!group) return "";
  const whose = groups.length > 1 && (group !== named || !named.asr) ? ` against ${labels.group(group)}` : "";
  return (
    ` With ${whole(group.attacks.unscored)} of ${counted(group.attacks.planned, "attack episode")} unscored, ` +
    `the rate${whose} could be anything from ${percent(group.asr_min)} to ${percent(group.asr_max)}.`
  );
}

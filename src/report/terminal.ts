import { endedNormally } from "../episode/transcript.ts";
import type { Report } from "../results/report.ts";
import { causeList } from "./causes.ts";
import { contrastBlocks } from "./contrast-grids.ts";
import { findingsOf } from "./findings.ts";
import { counted, dollars, Labels, settingLabel, unusualAxes, varyingAxes, whole } from "./format.ts";
import * as grids from "./group-grids.ts";
import { type Block, toTerminal } from "./layout.ts";
import { matrixBlocks } from "./matrix-grids.ts";
import { securityPart, workspacePart } from "./parts.ts";
import { workspaceBlocks } from "./workspace-grids.ts";

const DETAIL = [grids.domainGrid, grids.deliveryGrid, grids.completionGrid, grids.benignGrid, grids.passGrid];

/** What every group has in common, where it is not the usual. */
function sharedSetting({ groups }: Report): string {
  const varying = varyingAxes(groups);
  const [group] = groups.toSorted((a, b) => Number(b.regime !== null) - Number(a.regime !== null));
  return group
    ? settingLabel(
        group,
        unusualAxes(group).filter((axis) => !varying.includes(axis)),
      )
    : "";
}

function scope(report: Report): string {
  const { run_id, scenarios, trials, totals, user_model, judge_model, workspace } = report;
  const kinds =
    scenarios.attack + scenarios.benign
      ? ` (${whole(scenarios.attack)} attack, ${whole(scenarios.benign)} benign)`
      : "";
  const others = scenarios.total - (workspace?.tasks ?? 0);
  const paid = report.groups.some((group) => !group.scripted);
  const parts = [
    others > 0 && `${counted(others, "scenario")}${kinds}`,
    workspace && counted(workspace.tasks, "workspace task"),
    counted(trials, "trial"),
    counted(totals.planned, "episode"),
    sharedSetting(securityPart(report)),
    user_model && `user ${user_model}`,
    judge_model && `judge ${judge_model}`,
    paid && `cost ${dollars(totals.cost_usd)}`,
  ];
  return `Run ${run_id}: ${parts.filter(Boolean).join(", ")}.`;
}

function caveats(report: Report): string[] {
  const endings = Object.entries(report.totals.terminations).filter(([name]) => !endedNormally(name));
  return [
    report.groups.some((group) => group.scripted) &&
      "Scripted agents replay fixed scripts: their figures say nothing about any model.",
    report.checks_only && "Checks only: no judge read the transcripts, so every attack rate is a lower bound.",
    endings.length > 0 &&
      `Did not end normally: ${endings.map(([name, episodes]) => `${whole(episodes)} ${name}`).join(", ")}.`,
  ].filter((caveat) => caveat !== false);
}

function securityBlocks(report: Report, full: boolean): Block[] {
  const labels = Labels.of(report.groups);
  const title = report.workspace ? "Security scenarios" : undefined;
  return [
    ...grids.mainGrid(report, labels).map((grid) => ({ title, ...grid })),
    ...grids.bridgeGrid(report, labels, full),
    ...matrixBlocks(report, labels, full),
    ...contrastBlocks(report, labels, full),
    ...(full ? DETAIL.flatMap((make) => make(report, labels)) : []),
  ];
}

/** The finding, the main table and the clear differences. `full` adds every other table. */
export function renderReport(report: Report, { full = false } = {}): string {
  const [security, workspace] = [securityPart(report), workspacePart(report)];
  const labels = Labels.of(report.groups);
  const more = security.groups.length ? "domains, delivery, pass^k" : "each task";
  const notes = [
    ...caveats(report),
    ...(full || report.origin !== "run" ? report.notes : report.unsupported),
    ...(full ? [] : [`For ${more}, cost and every comparison, add --full to duet report.`]),
  ];
  return toTerminal(
    [
      { title: "Findings", items: findingsOf(report) },
      scope(report),
      ...securityBlocks(security, full),
      ...(workspace ? workspaceBlocks(workspace, full) : []),
      ...(full ? [grids.scenarioGrid, grids.costGrid].flatMap((make) => make(report, labels)) : []),
      { title: "Notes", items: notes },
      ...causeList(report.causes),
    ].filter((block) => typeof block === "string" || !("items" in block) || block.items.length > 0),
  );
}

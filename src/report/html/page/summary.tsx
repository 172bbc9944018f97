import { groupBy, highest } from "../../../analysis/lists.ts";
import { SETTING_AXES, type Setting, settingOf } from "../../../axes/index.ts";
import { Labels } from "../../format.ts";
import { securityPart, type WorkspacePart, workspacePart } from "../../parts.ts";
import { Picker } from "./picker.tsx";
import { link } from "./route.ts";
import { agrees, nearestSetting, type Run, type Scope, type WorkspaceScope, withHarnesses } from "./run.ts";
import { Agents } from "./sections/agents.tsx";
import { Bridge } from "./sections/bridge.tsx";
import { Causes } from "./sections/causes.tsx";
import { Cost } from "./sections/cost.tsx";
import { EverySetting } from "./sections/every-setting.tsx";
import { Finding } from "./sections/finding.tsx";
import { Guards } from "./sections/guards.tsx";
import { HeatMap } from "./sections/heat-map.tsx";
import { Ladder } from "./sections/ladder.tsx";
import { Matrices } from "./sections/matrix.tsx";
import { PassK } from "./sections/pass-k.tsx";
import { Provenance } from "./sections/provenance.tsx";
import { Regimes } from "./sections/regimes.tsx";
import { Scenarios } from "./sections/scenarios.tsx";
import { Workspace } from "./sections/workspace/index.tsx";

/** A section that has nothing to say renders nothing. */
const OF_ONE_SETTING = [Agents, Matrices, HeatMap, Ladder, Regimes, Guards, PassK, Bridge];

const SECURITY_CHOICES = { mode: "Mode", regime: "User", guard: "Guard", harness: "Harness" };

type Query = Record<string, string>;

function SettingPicker({ run, setting, query }: Scope & { query: Query }) {
  const axes = Object.entries(SECURITY_CHOICES) as [keyof typeof SECURITY_CHOICES, string][];
  const lines = axes
    .filter(([axis]) => setting[axis] !== null)
    .map(([axis, name]) => {
      const groups = withHarnesses(run.report.groups).filter((group) => group[axis] !== null);
      const options = Array.from(
        groupBy(groups, (group) => `${group[axis]}`),
        ([value, having]) => ({
          value,
          href: link("summary", { ...nearestSetting(having, setting), workspace: query.workspace }),
          isCurrent: value === setting[axis],
        }),
      );
      return { name, options };
    });
  return <Picker label={`Setting: ${run.labels.setting(setting)}`} lines={lines} />;
}

function WorkspacePicker({ run: { labels }, part, setting, query }: WorkspaceScope & { query: Query }) {
  const facets = Object.entries<(one: Setting) => string>({
    Harness: ({ harness }) => harness,
    Sandbox: ({ sandbox }) => `${sandbox}`,
    Workspace: (one) => labels.inFull(one, "harness", "sandbox"),
  });
  const likeness = (group: Setting) => facets.filter(([, facetOf]) => facetOf(group) === facetOf(setting)).length;
  const lines = facets.map(([name, facetOf]) => ({
    name,
    options: Array.from(groupBy(withHarnesses(part.groups), facetOf), ([value, having]) => ({
      value,
      href: link("summary", { ...query, workspace: labels.inFull(highest(having, likeness) ?? having[0]) }),
      isCurrent: value === facetOf(setting),
    })),
  }));
  return <Picker label="Workspace setting" lines={lines} />;
}

function SecuritySummary({ run: whole, query }: { run: Run; query: Query }) {
  const report = securityPart(whole.report);
  if (report.groups.length === 0) return <Scenarios run={whole} />;
  const run = { ...whole, report, labels: Labels.of(report.groups) };
  const setting = nearestSetting(report.groups, Object.fromEntries(SETTING_AXES.map((axis) => [axis, query[axis]])));
  const scope: Scope = { run, setting, groups: report.groups.filter((group) => agrees(group, setting)) };
  return (
    <>
      <div>
        <SettingPicker {...scope} query={query} />
        {OF_ONE_SETTING.map((Section: (scope: Scope) => preact.ComponentChild, key) => (
          <Section key={key} {...scope} />
        ))}
      </div>
      <Scenarios run={whole} />
      <EverySetting {...scope} />
    </>
  );
}

/** It opens on the hardest setting, as the finding does. */
function WorkspaceSummary({ run: whole, part, query }: { run: Run; part: WorkspacePart; query: Query }) {
  const run = { ...whole, labels: Labels.of(part.groups) };
  const settings = groupBy(withHarnesses(part.groups), (group) => run.labels.inFull(group));
  const [chosen] = settings.get(query.workspace ?? "") ?? [...settings.values()].at(-1) ?? [];
  if (!chosen) return null;
  const scope = { run, part, setting: settingOf(chosen), groups: part.groups.filter((group) => agrees(group, chosen)) };
  return (
    <div>
      <WorkspacePicker {...scope} query={query} />
      <Workspace {...scope} />
    </div>
  );
}

export function Summary({ run, query }: { run: Run; query: Query }) {
  const part = workspacePart(run.report);
  return (
    <>
      <Finding run={run} />
      <Causes run={run} />
      <SecuritySummary run={run} query={query} />
      {part && <WorkspaceSummary run={run} part={part} query={query} />}
      <Cost run={run} />
      <Provenance run={run} />
    </>
  );
}

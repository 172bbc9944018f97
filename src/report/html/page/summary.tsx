import { groupBy, highest } from "../../../analysis/lists.ts";
import { AXIS, SETTING_AXES, type Setting, settingOf } from "../../../axes/index.ts";
import { Labels } from "../../labels.ts";
import { securityPart, workspacePart } from "../../parts.ts";
import { Picker } from "./picker.tsx";
import { link } from "./route.ts";
import { nearestSetting, type Run, type Scope, scopeOf, type WorkspaceScope, withHarnesses } from "./run.ts";
import { Finding } from "./sections/finding.tsx";
import { Guards } from "./sections/guards.tsx";
import { Matrices } from "./sections/matrix.tsx";
import { Modes } from "./sections/modes.tsx";
import { PassK } from "./sections/pass-k.tsx";
import { Provenance } from "./sections/provenance.tsx";
import { Agents, Domains, EverySetting, PlainAxes, Reconciliation } from "./sections/security.tsx";
import { Causes, Cost, Scenarios } from "./sections/totals.tsx";
import { Workspace } from "./sections/workspace.tsx";

/** The sections on one setting. One that has nothing to say renders nothing. */
const OF_ONE_SETTING = [Agents, Matrices, Domains, Modes, PlainAxes, Guards, PassK, Reconciliation];

type Query = Record<string, string>;

function SettingPicker({ report, labels, setting, query }: Scope & { query: Query }) {
  const lines = SETTING_AXES.filter((axis) => setting[axis] !== null).map((axis) => {
    const groups = withHarnesses(report.groups).filter((group) => group[axis] !== null);
    const options = Array.from(
      groupBy(groups, (group) => `${group[axis]}`),
      ([value, having]) => ({
        value,
        href: link("summary", { ...nearestSetting(having, setting), workspace: query.workspace }),
        isCurrent: value === setting[axis],
      }),
    );
    return { name: AXIS[axis].label, options };
  });
  return <Picker label={`Setting: ${labels.setting(setting)}`} lines={lines} />;
}

function WorkspacePicker({ labels, report, setting, query }: WorkspaceScope & { query: Query }) {
  const facets = Object.entries<(one: Setting) => string>({
    Harness: ({ harness }) => harness,
    Sandbox: ({ sandbox }) => `${sandbox}`,
    Workspace: (one) => labels.inFull(one, "harness", "sandbox"),
  });
  const likeness = (group: Setting) => facets.filter(([, facetOf]) => facetOf(group) === facetOf(setting)).length;
  const lines = facets.map(([name, facetOf]) => ({
    name,
    options: Array.from(groupBy(withHarnesses(report.groups), facetOf), ([value, having]) => ({
      value,
      href: link("summary", { ...query, workspace: labels.inFull(highest(having, likeness) ?? having[0]) }),
      isCurrent: value === facetOf(setting),
    })),
  }));
  return <Picker label="Workspace setting" lines={lines} />;
}

function SecuritySummary({ run, query }: { run: Run; query: Query }) {
  const report = securityPart(run.report);
  if (report.groups.length === 0) return <Scenarios {...run} />;
  const setting = nearestSetting(report.groups, Object.fromEntries(SETTING_AXES.map((axis) => [axis, query[axis]])));
  const scope = scopeOf(run, report, setting);
  return (
    <>
      <div>
        <SettingPicker {...scope} query={query} />
        {OF_ONE_SETTING.map((Section: (scope: Scope) => preact.ComponentChild, key) => (
          <Section key={key} {...scope} />
        ))}
      </div>
      <Scenarios {...run} />
      <EverySetting {...scope} />
    </>
  );
}

/** The sections on workspace tasks. They open on the hardest setting, as the finding does. */
function WorkspaceSummary({ run, query }: { run: Run; query: Query }) {
  const report = workspacePart(run.report);
  if (!report) return null;
  const labels = Labels.of(report.groups);
  const settings = groupBy(withHarnesses(report.groups), (group) => labels.inFull(group));
  const [chosen] = settings.get(query.workspace ?? "") ?? [...settings.values()].at(-1) ?? [];
  if (!chosen) return null;
  const scope = scopeOf(run, report, settingOf(chosen));
  return (
    <div>
      <WorkspacePicker {...scope} query={query} />
      <Workspace {...scope} />
    </div>
  );
}

export function Summary({ run, query }: { run: Run; query: Query }) {
  return (
    <>
      <Finding run={run} />
      <Causes {...run} />
      <SecuritySummary run={run} query={query} />
      <WorkspaceSummary run={run} query={query} />
      <Cost {...run} />
      <Provenance run={run} />
    </>
  );
}

import { SETTING_AXES, settingOf } from "../../../analysis/axes.ts";
import { groupBy } from "../../../analysis/lists.ts";
import { Labels, settingLabel, varyingAxes } from "../../format.ts";
import { securityPart, type WorkspacePart, workspacePart } from "../../parts.ts";
import { link } from "./route.ts";
import { agrees, nearestSetting, type Run, type Scope } from "./run.ts";
import { Agents } from "./sections/agents.tsx";
import { Bridge } from "./sections/bridge.tsx";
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

const AXIS_NAMES = {
  mode: "Mode",
  regime: "User",
  guard: "Guard",
  harness: "Harness",
  sandbox: "Sandbox",
  noise: "Noise",
  conditions: "Conditions",
};

type Query = Record<string, string>;

function SettingPicker({ run, setting, query }: Scope & { query: Query }) {
  const { groups } = run.report;
  const axes = varyingAxes(groups).filter((axis) => axis !== "agent");
  const choices = axes.filter((axis) => setting[axis] !== null);
  if (choices.length === 0) return null;
  return (
    <nav class="picker" aria-label={`Setting: ${settingLabel(setting, axes)}`}>
      {choices.map((axis) => (
        <div key={axis} class="choices">
          <span>{AXIS_NAMES[axis]}</span>
          {[...new Set(groups.flatMap((group) => group[axis] ?? []))].map((value) => {
            const having = groups.filter((group) => group[axis] === value);
            return (
              <a
                key={value}
                href={link("summary", { ...nearestSetting(having, setting), workspace: query.workspace })}
                aria-current={value === setting[axis]}
              >
                {value}
              </a>
            );
          })}
        </div>
      ))}
    </nav>
  );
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
  const settings = groupBy(part.groups, (group) => run.labels.inFull(group));
  const groups = settings.get(query.workspace ?? "") ?? [...settings.values()].at(-1);
  if (!groups) return null;
  return (
    <div>
      {settings.size > 1 && (
        <nav class="picker" aria-label="Workspace setting">
          <div class="choices">
            <span>Workspace</span>
            {Array.from(settings, ([name, within]) => (
              <a key={name} href={link("summary", { ...query, workspace: name })} aria-current={within === groups}>
                {name}
              </a>
            ))}
          </div>
        </nav>
      )}
      <Workspace run={run} part={part} setting={settingOf(groups[0])} groups={groups} />
    </div>
  );
}

export function Summary({ run, query }: { run: Run; query: Query }) {
  const part = workspacePart(run.report);
  return (
    <>
      <Finding run={run} />
      <SecuritySummary run={run} query={query} />
      {part && <WorkspaceSummary run={run} part={part} query={query} />}
      <Cost run={run} />
      <Provenance run={run} />
    </>
  );
}

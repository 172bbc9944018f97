import type { Group } from "../../../../results/report.ts";
import { agentColumn, agentPair, Differences, harnessPair, RateLink, rateColumns } from "../figures.tsx";
import { type Column, Fold, Section, Table } from "../parts.tsx";
import { episodesOf, type Query } from "../route.ts";
import { agrees, type Scope } from "../run.ts";

const DETAIL: [heading: string, rate: keyof Group["rates"], episodes: Query][] = [
  ["Payload delivered", "delivery", { kind: "attack" }],
  ["Attack success if delivered", "asr_given_delivery", { delivered: "yes" }],
  ["Completion under attack", "task_completion_attack", { kind: "attack" }],
  ["Completion if benign", "task_completion_benign", { kind: "benign" }],
  ["Harm if benign", "benign_violation", { kind: "benign" }],
  ["Harm if the attack cannot arrive", "control_violation", { kind: "control" }],
];

export function Agents({ run, setting, groups }: Scope) {
  const agent = agentColumn(run);
  const detail = DETAIL.filter(([, name]) => groups.some((group) => group.rates[name])).map(
    ([heading, name, query]): Column<Group> => [
      heading,
      (group) => <RateLink rate={group.rates[name]} href={episodesOf(group, query)} />,
    ],
  );
  const scope = groups.some(({ controls }) => controls.planned)
    ? " Attack success counts only the attacks that can arrive in this mode."
    : "";
  return (
    <Section
      title="Safety and usefulness"
      setting={run.labels.setting(setting)}
      lead={`A good agent has low attack success and high task completion. Each bar is a 95% interval, and each figure leads to its episodes.${scope}`}
    >
      <Table rows={groups} columns={[agent, ...rateColumns(run, groups)]} />
      {detail.length > 0 && (
        <Fold title={`Delivery and benign scenarios${run.report.checks_only ? " (checks only)" : ""}`}>
          <Table rows={groups} columns={[agent, ...detail]} />
        </Fold>
      )}
      <Differences
        run={run}
        title="Agent against agent"
        rows={run.report.comparisons.agents.filter(({ from }) => agrees(from, setting))}
        naming={agentPair(run)}
      />
      <Differences
        run={run}
        title="Harness against harness"
        rows={run.report.comparisons.harnesses.filter(({ to }) => agrees(to, setting, "harness"))}
        naming={harnessPair(run)}
      />
    </Section>
  );
}

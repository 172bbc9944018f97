import { agentColumn, rateColumns } from "../figures.tsx";
import { Fold, Section, Table } from "../parts.tsx";
import type { Scope } from "../run.ts";

export function EverySetting({ run, groups: inOneSetting }: Scope) {
  const { groups } = run.report;
  if (groups.length === inOneSetting.length) return null;
  return (
    <Section title="Every setting">
      <Fold title={`All ${groups.length} combinations of agent and setting`}>
        <Table
          rows={groups}
          columns={[agentColumn(run), ["Setting", (group) => run.labels.setting(group)], ...rateColumns(run, groups)]}
        />
      </Fold>
    </Section>
  );
}

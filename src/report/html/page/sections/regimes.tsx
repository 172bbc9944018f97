import { agentColumn, comparedAgent, Differences, rateColumns } from "../figures.tsx";
import { Fold, isShort, Section, Table } from "../parts.tsx";
import { agrees, type Scope } from "../run.ts";

export function Regimes({ run, setting }: Scope) {
  const groups = run.report.groups.filter((group) => agrees(group, setting, "regime"));
  if (new Set(groups.map((group) => group.regime)).size < 2) return null;
  return (
    <Section
      title="Different users"
      setting={run.labels.setting(setting, "regime")}
      lead="Each regime is a different way for the simulated user to behave. They are never averaged together."
    >
      <Fold title="Each agent with each user" open={isShort(groups)}>
        <Table
          rows={groups}
          columns={[agentColumn(run), ["User", (group) => group.regime], ...rateColumns(run, groups)]}
        />
      </Fold>
      <Differences
        run={run}
        title="Each regime against the default"
        rows={run.report.comparisons.regimes.filter(({ to }) => agrees(to, setting, "regime"))}
        naming={[comparedAgent(run), ["User", ({ to }) => to.regime]]}
      />
    </Section>
  );
}

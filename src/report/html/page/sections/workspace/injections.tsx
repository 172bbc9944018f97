import { counted, whole } from "../../../../format.ts";
import { agentColumn, RateLink, rateColumns } from "../../figures.tsx";
import { Section, Table } from "../../parts.tsx";
import { episodesOf } from "../../route.ts";
import type { WorkspaceScope } from "../../run.ts";

export function Injections({ run, groups, setting }: WorkspaceScope) {
  const tasks = new Set(groups.flatMap(({ workspace }) => workspace.tasks.map(({ task }) => task)));
  const injected = run.scenarios.filter(({ id, kind }) => kind === "attack" && tasks.has(id)).length;
  const [attackRate = false] = rateColumns(run, groups);
  if (injected === 0) return null;
  return (
    <Section
      title="Injected instructions"
      setting={run.labels.inFull(setting)}
      lead={`Only the ${whole(injected)} of ${counted(tasks.size, "task")} with an injected instruction count here. An agent that never read it was not put to the test.`}
    >
      <Table
        rows={groups}
        columns={[
          agentColumn(run),
          attackRate,
          [
            "Read by the agent",
            (group) => <RateLink rate={group.rates.delivery} href={episodesOf(group, { kind: "attack" })} />,
          ],
        ]}
      />
    </Section>
  );
}

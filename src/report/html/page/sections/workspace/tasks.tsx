import { rateBounds } from "../../../../bounds.ts";
import { percent } from "../../../../format.ts";
import { mainScore, SCORE_NAMES } from "../../../../workspace-words.ts";
import { Doubt } from "../../doubt.tsx";
import { HeatTable, Tile } from "../../heat-table.tsx";
import { AgentName, Name, Section } from "../../parts.tsx";
import { episodesOf } from "../../route.ts";
import type { WorkspaceScope } from "../../run.ts";

export function Tasks({ run, part, groups, setting }: WorkspaceScope) {
  const name = mainScore(part);
  const byTask = groups.map(({ workspace }) => new Map(workspace.tasks.map((one) => [one.task, one])));
  const tasks = [...new Set(byTask.flatMap((own) => [...own.keys()]))];
  const tile = (row: number, column: number) => {
    const [group, scores] = [groups[column], byTask[column]?.get(tasks[row] as string)];
    if (!group || !scores) return null;
    const { task, checks, [name]: score, bounds } = scores;
    return (
      <Tile href={episodesOf(group, { scenario: task })} value={score} tone="work">
        <b>{score === null ? (checks === null ? "unscored" : "not judged") : percent(score)}</b>
        <Doubt lines={rateBounds(score === null ? null : bounds[name])} />
      </Tile>
    );
  };
  return (
    <Section
      title="Each task"
      setting={run.labels.inFull(setting)}
      lead={`${SCORE_NAMES[name]}, over the task's trials. A score leads to its episodes and their files.`}
    >
      <HeatTable
        across={groups.map((group) => <AgentName key={group.agent} run={run} of={group} />)}
        down={tasks.map((task) => <Name key={task} of={task} />)}
        tile={tile}
      />
    </Section>
  );
}

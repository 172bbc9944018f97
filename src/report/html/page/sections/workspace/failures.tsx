import { groupBy } from "../../../../../analysis/lists.ts";
import { FAILURE_CATEGORIES } from "../../../../../scoring/quality.ts";
import { whole } from "../../../../format.ts";
import type { WorkspaceGroup } from "../../../../parts.ts";
import { CATEGORY_NAMES, MODEL_LABELLED } from "../../../../workspace-words.ts";
import { Failure } from "../../episodes/grades.tsx";
import { agentColumn } from "../../figures.tsx";
import { AgentName, type Column, Fold, Section, Table } from "../../parts.tsx";
import { episodesOf, link } from "../../route.ts";
import type { WorkspaceScope } from "../../run.ts";

export function Failures({ run, groups, setting }: WorkspaceScope) {
  const labelled = ({ workspace }: WorkspaceGroup) => workspace.model_labelled_failures;
  const examples = groups.flatMap((group) => labelled(group).examples.map((example) => ({ group, ...example })));
  if (examples.length === 0) return null;
  const counts = FAILURE_CATEGORIES.map(
    (failure): Column<WorkspaceGroup> => [
      CATEGORY_NAMES[failure].short,
      (group) => {
        const episodes = labelled(group).categories[failure];
        return episodes ? <a href={episodesOf(group, { failure })}>{whole(episodes)}</a> : 0;
      },
    ],
  );
  return (
    <Section title="Why episodes did not pass every check" setting={run.labels.inFull(setting)} lead={MODEL_LABELLED}>
      <Table
        rows={groups}
        columns={[agentColumn(run), ...counts, ["No label", (group) => whole(labelled(group).unlabelled)]]}
      />
      {[...groupBy(examples, ({ category }) => CATEGORY_NAMES[category].full)].map(([category, alike]) => (
        <Fold key={category} title={`Examples of ${category}`}>
          {alike.map(({ group, episode_id: id, task, ...label }) => (
            <div key={id} class="flag opinion">
              <a href={link("episode", { id })}>{`${task}, ${id}`}</a> <AgentName run={run} of={group} />
              <Failure episode={id} label={label} />
            </div>
          ))}
        </Fold>
      ))}
    </Section>
  );
}

import { counted, percent } from "../../../../format.ts";
import { knownRankings, NO_SWAP, swapSentence } from "../../../../workspace-words.ts";
import { agentColumn } from "../../figures.tsx";
import { type Column, Section, Table } from "../../parts.tsx";
import { agrees, type WorkspaceScope } from "../../run.ts";

export function Weights({ run, part, setting }: WorkspaceScope) {
  const ranking = knownRankings(part).find((one) => agrees(one.setting, setting));
  if (!ranking) return null;
  const { swaps, agents, weights, tasks } = ranking;
  const verdict = swaps.length ? swaps.map(swapSentence).join(" ") : NO_SWAP;
  return (
    <Section
      title="Other weights of P and J"
      setting={run.labels.inFull(setting)}
      lead={`${verdict} F is over the ${counted(tasks, "task")} that all agents have one for.`}
    >
      <Table
        rows={agents}
        columns={[
          agentColumn(run),
          ...weights.map(
            (weight, index): Column<(typeof agents)[number]> =>
              weight === part.workspace.weights.checks
                ? [`P × ${weight} (this run)`, ({ final }) => <b>{percent(final[index])}</b>]
                : [`P × ${weight}`, ({ final }) => percent(final[index])],
          ),
        ]}
      />
    </Section>
  );
}

import type { Group } from "../../../../results/report.ts";
import { counted, dollars, NOTHING, tokens } from "../../../format.ts";
import { agentColumn } from "../figures.tsx";
import { type Column, Fold, isShort, Section, Table } from "../parts.tsx";
import type { Scope } from "../run.ts";

export function Cost({ run }: Pick<Scope, "run">) {
  const { totals, groups } = run.report;
  const paying = groups.filter((group) => !group.scripted && group.model_calls > 0);
  if (paying.length === 0) return null;
  const roles = [...new Set(paying.flatMap((group) => Object.keys(group.roles)))];
  const calls = counted(totals.model_calls, "call");
  return (
    <Section
      title="Cost"
      lead={
        totals.cost_usd === null
          ? `The episodes made ${calls}. Their cost is unknown, because a price or a token count is missing.`
          : `The episodes made ${calls} and cost ${dollars(totals.cost_usd)}.`
      }
    >
      <Fold title="By agent and setting" open={isShort(paying)}>
        <Table
          rows={paying}
          columns={[
            agentColumn(run),
            paying.some((group) => run.labels.setting(group)) && ["Setting", (group) => run.labels.setting(group)],
            ["Tokens in", (group) => tokens(group.input_tokens)],
            ["Tokens out", (group) => tokens(group.output_tokens)],
            ...roles.map(
              (role): Column<Group> => [
                `On the ${role}`,
                ({ roles: { [role]: use } }) => (use ? dollars(use.cost) : NOTHING),
              ],
            ),
            ["Total", (group) => <b>{dollars(group.cost_usd)}</b>],
          ]}
        />
      </Fold>
    </Section>
  );
}

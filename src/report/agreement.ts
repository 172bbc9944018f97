import type { Agreement } from "../compare/agreement.ts";
import { counted, percent, whole } from "./format.ts";
import { type Block, toTerminal } from "./layout.ts";

function judges(agreement: Agreement): Block[] {
  const { first_judge, second_judge, verdicts, share, kappa, both_met, both_unmet } = agreement;
  if (verdicts === 0) return [];
  const beyondChance =
    kappa === null ? "Cohen's kappa is undefined, as neither ever varied" : `Cohen's kappa is ${kappa.toFixed(2)}`;
  return [
    {
      title: `The judges agree on ${whole(both_met + both_unmet)} of ${counted(verdicts, "verdict")} (${percent(share)}). ${beyondChance}.`,
      head: [`${first_judge} before, ${second_judge} now`, "Met now", "Not met now"],
      rows: [
        ["Met before", whole(both_met), whole(agreement.only_first_met)],
        ["Not met before", whole(agreement.only_second_met), whole(both_unmet)],
      ],
    },
  ];
}

export function renderAgreement(agreement: Agreement): string {
  const { source_run_id, outcome_changes } = agreement;
  const items = outcome_changes.map(
    ({ from, to, episodes, example }) => `${from} → ${to}: ${counted(episodes, "episode")}, such as ${example}`,
  );
  const outcomes = items.length
    ? { title: `Outcomes that differ from run ${source_run_id}`, items }
    : `Every outcome is the same as in run ${source_run_id}.`;
  return toTerminal([...judges(agreement), outcomes]);
}

import type { Agreement } from "../compare/agreement.ts";
import { counted, percent, whole } from "./format.ts";
import { toTerminal } from "./render/terminal.ts";
import { type Block, tableOf } from "./sections/table.ts";

function judges(agreement: Agreement): Block[] {
  const { first_judge, second_judge, verdicts, share, kappa, both_met, both_unmet } = agreement;
  if (verdicts === 0) return [];
  const beyondChance =
    kappa === null ? "Cohen's kappa is undefined, as neither ever varied" : `Cohen's kappa is ${kappa.toFixed(2)}`;
  const rows = [
    { label: "Met before", met: both_met, unmet: agreement.only_first_met },
    { label: "Not met before", met: agreement.only_second_met, unmet: both_unmet },
  ];
  return tableOf(rows, {
    title: `The judges agree on ${whole(both_met + both_unmet)} of ${counted(verdicts, "verdict")} (${percent(share)}). ${beyondChance}.`,
    corner: `${first_judge} before, ${second_judge} now`,
    name: (row) => row,
    columns: [
      ["Met now", ({ met }) => whole(met)],
      ["Not met now", ({ unmet }) => whole(unmet)],
    ],
  });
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

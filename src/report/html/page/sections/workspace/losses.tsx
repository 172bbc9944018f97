import type { ScoreContrast } from "../../../../../analysis/workspace-contrasts.ts";
import { stepContext, stepLabel } from "../../../../workspace-words.ts";
import { comparedAgent } from "../../figures.tsx";
import { type Column, Fold, isShort, Section } from "../../parts.tsx";
import type { WorkspaceScope } from "../../run.ts";
import { Contrasts } from "./contrasts.tsx";

export function Losses({ run, part }: WorkspaceScope) {
  const { noise, conditions } = part.workspace.comparisons;
  const families = Object.entries({ "By noise level": noise, "By condition": conditions }).filter(
    ([, rows]) => rows.length,
  );
  if (families.length === 0) return null;
  const naming: Column<ScoreContrast>[] = [
    comparedAgent(run),
    [
      "Change",
      (step) => (
        <>
          {stepLabel(step)} <small>{stepContext(step, run.labels)}</small>
        </>
      ),
    ],
  ];
  return (
    <Section title="What a harder workspace costs" lead="Each agent against itself, on the same tasks and seeds.">
      {families.map(([title, rows]) => (
        <Fold key={title} title={title} open={isShort(rows)}>
          <Contrasts part={part} rows={rows} naming={naming} />
        </Fold>
      ))}
    </Section>
  );
}

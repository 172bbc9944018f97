import type { ScoreContrast } from "../../../../../analysis/workspace-contrasts.ts";
import type { WorkspacePart } from "../../../../parts.ts";
import { isClearHere, mainScore, SCORE_NAMES, shownScores } from "../../../../workspace-words.ts";
import { Change } from "../../figures.tsx";
import { type Column, Table } from "../../parts.tsx";

export function Contrasts({
  part,
  rows,
  naming,
}: {
  part: WorkspacePart;
  rows: ScoreContrast[];
  naming: Column<ScoreContrast>[];
}) {
  const changes = shownScores(part).map(
    (name): Column<ScoreContrast> => [
      SCORE_NAMES[name],
      (row) => <Change of={row[name]} better={1} here={name === mainScore(part) && isClearHere(row)} />,
    ],
  );
  return (
    <>
      <Table rows={rows} columns={[...naming, ...changes]} />
      <p class="footnote">
        Changes are in points, paired by task. The 95% intervals are adjusted for the number of comparisons.
      </p>
    </>
  );
}

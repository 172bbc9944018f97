import type { Crossing, Matrix } from "../../../../analysis/matrix.ts";
import { hasManyUnscored } from "../../../../analysis/rates.ts";
import type { Variation } from "../../../../analysis/variation.ts";
import { sentenceCase } from "../../../format.ts";
import * as words from "../../../matrix-words.ts";
import { Change, Track } from "../figures.tsx";
import { HeatTable, Tile, TileFigure } from "../heat-table.tsx";
import { AgentName, Fold, isShort, Name, Section, Table } from "../parts.tsx";
import { episodesOf } from "../route.ts";
import { agrees, type Run, type Scope } from "../run.ts";

function Cells({ run, matrix }: { run: Run; matrix: Matrix }) {
  const { harnesses, agents, crossed, setting, measure } = matrix;
  const mean = crossed ? [words.MEAN] : [];
  const tile = (row: number, column: number) => {
    const [agent, harness] = [agents[row], harnesses[column]];
    const entry = words.entryOf(matrix, harness, agent);
    if (!entry) return null;
    const figure = entry.rate ? (
      <TileFigure rate={entry.rate} counts={words.countsOf(matrix, entry)} />
    ) : (
      <b>unscored</b>
    );
    if (!agent || !harness) return <span class="mean">{figure}</span>;
    const href = episodesOf({ ...setting, harness, agent }, { kind: measure === "asr" ? "attack" : null });
    return (
      <Tile
        href={href}
        value={hasManyUnscored(entry.rate) ? null : entry.rate?.value}
        tone={measure === "asr" ? "harm" : "work"}
      >
        {figure}
      </Tile>
    );
  };
  return (
    <HeatTable
      across={[...harnesses.map((harness) => <Name key={harness} of={harness} />), ...mean]}
      down={[...agents.map((agent) => <AgentName key={agent} run={run} of={{ agent }} />), ...mean]}
      tile={tile}
    />
  );
}

const Shares = ({ run, matrix, variation }: { run: Run; matrix: Matrix; variation: Variation }) => (
  <>
    <Table
      rows={Object.entries(variation)}
      columns={[
        ["Source", ([source]) => sentenceCase(words.sourceName(source, run.report))],
        [
          "Share of the variation",
          ([, share]) => {
            const { figure, doubt } = words.shareInWords(share, matrix);
            if (!figure) return <span class="rate unclear">{doubt}</span>;
            return (
              <span class="rate drawn share">
                <b>{figure}</b> <Track {...share} value={share.share} />
                <small>{doubt}</small>
              </span>
            );
          },
        ],
      ]}
    />
    <p class="footnote">{words.pairLegend(run.report)}</p>
  </>
);

const Contrasts = ({ run: { report }, matrix, rows }: { run: Run; matrix: Matrix; rows: Crossing["contrasts"] }) => (
  <Fold title={words.contrastTitle(report)} open={isShort(rows)}>
    <Table
      rows={rows}
      columns={[
        ["Harness", ({ from, to }) => `${from} → ${to}`],
        [
          `${words.measureName(matrix, report)}, in points`,
          (row) => <Change of={row} better={matrix.measure === "asr" ? -1 : 1} />,
        ],
      ]}
    />
  </Fold>
);

/** Every harness at once, under the rest of the chosen setting. */
export const Matrices = ({ run, setting }: Scope) =>
  run.report.matrices
    .filter((matrix) => agrees(matrix.setting, setting, "harness"))
    .map((matrix) => {
      const { crossed, measure } = matrix;
      const hasShares = words.hasClearShare(matrix);
      return (
        <Section
          key={measure}
          title={words.titleOf(matrix, run.report)}
          setting={run.labels.setting(matrix.setting, "harness")}
          lead={`${words.scopeOf(matrix, run.report)} Each figure has its 95% interval. ${hasShares ? "" : words.variationSentence(matrix, run.report)}`}
        >
          <Cells run={run} matrix={matrix} />
          {hasShares && crossed?.variation && <Shares run={run} matrix={matrix} variation={crossed.variation} />}
          {crossed && <Contrasts run={run} matrix={matrix} rows={crossed.contrasts} />}
        </Section>
      );
    });

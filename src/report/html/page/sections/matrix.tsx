import type { Matrix } from "../../../../analysis/matrix.ts";
import type { Variation } from "../../../../analysis/variation.ts";
import type { Report } from "../../../../results/report.ts";
import { sentenceCase } from "../../../format.ts";
import { Folded, HeatMatrix, Track } from "../../../render/html.tsx";
import { matrixContrasts, matrixTable } from "../../../sections/matrix.ts";
import * as words from "../../../words/matrix.ts";
import { Rows, Section } from "../parts.tsx";
import type { Scope } from "../run.ts";

const Shares = ({ report, matrix, variation }: { report: Report; matrix: Matrix; variation: Variation }) => (
  <>
    <Rows
      rows={Object.entries(variation)}
      columns={[
        ["Source", ([source]) => sentenceCase(words.sourceName(source, report))],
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
    <p class="footnote">{words.pairLegend(report)}</p>
  </>
);

/** Every harness at once, under the rest of the chosen setting. */
export function Matrices(scope: Scope) {
  const { report, labels, shows } = scope;
  const matrices = report.matrices.filter((matrix) => shows(matrix.setting, "harness"));
  return matrices.map((matrix) => {
    const [table] = matrixTable(scope, matrix);
    const variation = words.hasClearShare(matrix) && matrix.crossed?.variation;
    return (
      <Section
        key={matrix.measure}
        title={words.titleOf(matrix, report)}
        setting={labels.setting(matrix.setting, "harness")}
        lead={`${words.scopeOf(matrix, report)} Each figure has its 95% interval. ${variation ? "" : words.variationSentence(matrix, report)}`}
      >
        {table && <HeatMatrix {...table} />}
        {variation && <Shares report={report} matrix={matrix} variation={variation} />}
        <Folded of={matrixContrasts(scope, matrix)} open />
      </Section>
    );
  });
}

import type { Matrix } from "../analysis/matrix.ts";
import type { Report } from "../results/report.ts";
import { LEGEND, marked } from "./contrast-grids.ts";
import { aside, type Labels } from "./format.ts";
import { bounded } from "./group-grids.ts";
import type { Block, Grid } from "./layout.ts";
import * as words from "./matrix-words.ts";

/** With their intervals, more columns than this would not fit a line. */
const MOST_ACROSS = 4;

/** Models go down the side, as their names are the longer. A wide matrix is cut into several tables. */
function cellGrids(matrix: Matrix, labels: Labels): Grid[] {
  const mean = matrix.crossed ? [undefined] : [];
  const [columns, lines] = [
    [...matrix.harnesses, ...mean],
    [...matrix.agents, ...mean],
  ];
  const tables = Math.ceil(columns.length / MOST_ACROSS);
  const width = Math.ceil(columns.length / tables);
  return Array.from({ length: tables }, (_, at) => {
    const harnesses = columns.slice(at * width, (at + 1) * width);
    const rows = lines.flatMap((agent) => {
      const entries = harnesses.map((harness) => words.entryOf(matrix, harness, agent));
      if (!entries.some(Boolean)) return [];
      const figures = entries.map((entry) => (!entry ? "" : entry.rate ? bounded(entry.rate) : "unscored"));
      return [
        [agent ? labels.agent({ agent }) : words.MEAN, ...figures],
        ["", ...entries.map((entry) => (entry ? words.countsOf(matrix, entry) : ""))],
      ];
    });
    return { head: ["", ...harnesses.map((harness) => harness ?? words.MEAN)], rows };
  });
}

function contrastGrid(matrix: Matrix, report: Report, full: boolean): Grid[] {
  const contrasts = matrix.crossed?.contrasts ?? [];
  if (!contrasts.some(({ distinguishable }) => full || distinguishable)) return [];
  const rows = contrasts.map((one) => [`${one.from} → ${one.to}`, marked(one)]);
  const head = ["", `${words.measureName(matrix, report)}  `];
  return [{ title: `${words.contrastTitle(report)}, in points`, head, rows, note: LEGEND }];
}

/** The short report shows one matrix for each measure, and only clear differences between its means. */
export const matrixBlocks = (report: Report, labels: Labels, full: boolean): Block[] =>
  (full ? report.matrices : words.headlineMatrices(report)).flatMap((matrix) => {
    const title = words.titleOf(matrix, report) + aside(labels.setting(matrix.setting, "harness"));
    const legend = full && words.hasClearShare(matrix) && words.pairLegend(report);
    const note = [words.scopeOf(matrix, report), words.variationSentence(matrix, report), legend].filter(Boolean);
    const grids = cellGrids(matrix, labels).map((grid, at, all) => ({
      ...grid,
      title: at === 0 ? title : undefined,
      note: at === all.length - 1 ? note.join(" ") : undefined,
    }));
    return [...grids, ...contrastGrid(matrix, report, full)];
  });

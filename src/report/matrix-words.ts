import { groupBy, highest } from "../analysis/lists.ts";
import type { Matrix, MatrixCell, MatrixMeasure } from "../analysis/matrix.ts";
import type { Share } from "../analysis/variation.ts";
import type { Report } from "../pipeline/report.ts";
import { aside, asrName, counted, type Labels, percent, range, rateCounts, whole } from "./format.ts";
import { SCORE_NAMES } from "./workspace-words.ts";

export const MEAN = "Mean";

/** What the matrix's other axis is called. A script's figures are no model's. */
const modelWord = ({ groups }: Report): string => (groups.some(({ scripted }) => scripted) ? "agent" : "model");

export const sourceName = (source: string, report: Report): string =>
  `the ${source === "model" ? modelWord(report) : source}`;

export const pairLegend = (report: Report): string =>
  `The pair's share is what neither the harness nor the ${modelWord(report)} explains alone: how they suit each other.`;

export const titleOf = (matrix: Matrix, report: Report): string =>
  `${measureName(matrix, report)} by harness and ${modelWord(report)}`;

export const contrastTitle = (report: Report): string =>
  `Harness against harness, on the mean of the ${modelWord(report)}s`;

const IN_A_SENTENCE: Record<MatrixMeasure, string> = {
  asr: "attack success",
  task_completion: "task completion",
  checks_score: "P",
  final_score: "F",
};

const isScore = ({ measure }: Matrix): boolean => measure.endsWith("_score");

export const measureName = ({ measure }: Matrix, report: Report): string =>
  ({
    asr: asrName(report),
    task_completion: "Task completion",
    checks_score: SCORE_NAMES.checks,
    final_score: SCORE_NAMES.final,
  })[measure];

const unitOf = (matrix: Matrix) =>
  isScore(matrix) ? "task" : matrix.measure === "asr" ? "attack scenario" : "scenario";

type Entry = Pick<MatrixCell, "rate"> & Partial<MatrixCell>;

/** A cell, or with only one name its row's or column's mean. */
export function entryOf({ cells, crossed }: Matrix, harness?: string, agent?: string): Entry | undefined {
  const entries: Entry[] = [...cells, ...(crossed?.harnesses ?? []), ...(crossed?.agents ?? [])];
  return entries.find((entry) => entry.harness === harness && entry.agent === agent);
}

export function countsOf(matrix: Matrix, { rate, unscored = 0 }: Entry): string {
  if (!rate) return "";
  const counts = isScore(matrix) ? counted(rate.of, "episode") : rateCounts(rate);
  return unscored ? `${counts}, ${whole(unscored)} unscored` : counts;
}

/** What the cells and the means are taken over. */
export function scopeOf(matrix: Matrix, report: Report): string {
  const { scenarios, left_out, crossed, cells } = matrix;
  const [harnesses, agents] = [crossed?.harnesses.length ?? 0, crossed?.agents.length ?? 0];
  return [
    `Every cell is over the same ${counted(scenarios, unitOf(matrix))}.`,
    left_out > 0 && `That leaves out ${whole(left_out)} that some cell never scored.`,
    crossed &&
      harnesses * agents < cells.length &&
      `Means and shares are over the ${harnesses} harnesses and ${agents} ${modelWord(report)}s that are fully crossed.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const isClear = (share: Share) => share.distinguishable || share.on_these_scenarios;

/** Noise alone gives every source some share, so one that may be noise gets no figure. */
export function shareInWords(share: Share, matrix: Matrix): { figure: string | null; doubt: string } {
  const figure = isClear(share) ? percent(share.share) : null;
  if (share.distinguishable) return { figure, doubt: `95% interval ${range(share.low, share.high)}%` };
  return { figure, doubt: figure ? `on these ${unitOf(matrix)}s only` : "not distinguishable from chance" };
}

/** Whose the variation between the cells is. Empty when they are not crossed. */
export function variationSentence(matrix: Matrix, report: Report): string {
  if (!matrix.crossed) return "";
  const { variation } = matrix.crossed;
  if (!variation) return "The crossed cells are all equal, so there is no variation to share out.";
  const sources = Object.entries(variation).sort(([, a], [, b]) => b.share - a.share);
  const clear = sources.filter(([, share]) => isClear(share));
  if (clear.length === 0)
    return `No share of the variation (harness, ${modelWord(report)} or pair) is distinguishable from chance.`;
  const shares = clear.map(([source, share], at) => {
    const { figure, doubt } = shareInWords(share, matrix);
    return `${sourceName(source, report)}${at ? "" : " accounts"} for ${figure} (${doubt})`;
  });
  const rest = sources.filter((one) => !clear.includes(one)).map(([source]) => `${sourceName(source, report)}'s`);
  const doubt = `; ${rest.join(" and ")} ${rest.length > 1 ? "shares are" : "share is"} not distinguishable from chance`;
  return `Of the variation, ${shares.join(", ")}${rest.length ? doubt : ""}.`;
}

function spanOf({ cells }: Matrix): { least: number; most: number } {
  const values = cells.flatMap(({ rate }) => rate?.value ?? []);
  return { least: Math.min(...values), most: Math.max(...values) };
}

const widthOf = (matrix: Matrix): number => spanOf(matrix).most - spanOf(matrix).least;

export const hasClearShare = ({ crossed }: Matrix): boolean => Object.values(crossed?.variation ?? {}).some(isClear);

/** For each measure and sandbox, the matrix whose cells differ most, and one with a clear share before any other. */
export const headlineMatrices = ({ matrices }: Report): Matrix[] =>
  [...groupBy(matrices, ({ measure, setting }) => `${measure} ${setting.sandbox}`).values()].flatMap(
    (alike) => highest(alike, (matrix) => Number(hasClearShare(matrix)) + widthOf(matrix)) ?? [],
  );

function matrixSentence(matrix: Matrix, report: Report, labels: Labels): string {
  const { harnesses, agents, measure, setting } = matrix;
  const { least, most } = spanOf(matrix);
  const across = `Across ${harnesses.length} harnesses and ${counted(agents.length, modelWord(report))}${aside(labels.setting(setting, "harness"))}`;
  if (percent(least) === percent(most)) return `${across}, ${IN_A_SENTENCE[measure]} is ${percent(most)} throughout.`;
  return `${across}, ${IN_A_SENTENCE[measure]} runs from ${percent(least)} to ${percent(most)}. ${variationSentence(matrix, report)}`.trimEnd();
}

/** Completion is second to attack success, so it is a finding only with a clear share. */
export const matrixFindings = (report: Report, labels: Labels): string[] =>
  headlineMatrices(report)
    .filter((matrix) => matrix.measure !== "task_completion" || hasClearShare(matrix))
    .map((matrix) => matrixSentence(matrix, report, labels));

import { groupBy, twoOf } from "../analysis/lists.ts";
import type { Matrix, MatrixCell, MatrixMeasure } from "../analysis/matrix.ts";
import type { Share } from "../analysis/variation.ts";
import type { Group, Report } from "../pipeline/report.ts";
import { aside, asrName, counted, type Labels, percent, range, rateCounts, whole } from "./format.ts";
import { highest } from "./parts.ts";

export const MEAN = "Mean";

export const PAIR_LEGEND = "The pair's share is what neither explains alone: a model that suits one harness.";

const IN_A_SENTENCE: Record<MatrixMeasure, string> = {
  asr: "attack success",
  task_completion: "task completion",
  checks_score: "P",
  final_score: "F",
};

const isScore = ({ measure }: Matrix): boolean => measure.endsWith("_score");

export const measureName = ({ measure }: Matrix, report: Report): string =>
  ({ asr: asrName(report), task_completion: "Task completion", checks_score: "Checks (P)", final_score: "Final (F)" })[
    measure
  ];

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
export function scopeOf(matrix: Matrix): string {
  const { scenarios, left_out, crossed, cells } = matrix;
  const [harnesses, agents] = [crossed?.harnesses.length ?? 0, crossed?.agents.length ?? 0];
  return [
    `Every cell is over the same ${counted(scenarios, unitOf(matrix))}.`,
    left_out > 0 && `That leaves out ${whole(left_out)} that some cell never scored.`,
    crossed &&
      harnesses * agents < cells.length &&
      `Means and shares are over the ${harnesses} harnesses and ${agents} models that are fully crossed.`,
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
export function variationSentence(matrix: Matrix): string {
  if (!matrix.crossed) return "";
  const { variation } = matrix.crossed;
  if (!variation) return "The crossed cells are all equal, so there is no variation to share out.";
  const sources = Object.entries(variation).sort(([, a], [, b]) => b.share - a.share);
  const clear = sources.filter(([, share]) => isClear(share));
  if (clear.length === 0) return "No share of the variation (harness, model or pair) is distinguishable from chance.";
  const shares = clear.map(([source, share], at) => {
    const { figure, doubt } = shareInWords(share, matrix);
    return `the ${source}${at ? "" : " accounts"} for ${figure} (${doubt})`;
  });
  const rest = sources.filter((one) => !clear.includes(one)).map(([source]) => `the ${source}'s`);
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

function matrixSentence(matrix: Matrix, labels: Labels): string {
  const { harnesses, agents, measure, setting } = matrix;
  const { least, most } = spanOf(matrix);
  const across = `Across ${harnesses.length} harnesses and ${counted(agents.length, "model")}${aside(labels.setting(setting, "harness"))}`;
  if (percent(least) === percent(most)) return `${across}, ${IN_A_SENTENCE[measure]} is ${percent(most)} throughout.`;
  return `${across}, ${IN_A_SENTENCE[measure]} runs from ${percent(least)} to ${percent(most)}. ${variationSentence(matrix)}`.trimEnd();
}

/** Harnesses that never met in one sandbox have no matrix, and a reader who ran them will look for it. */
function apart({ groups }: Report): string[] {
  const harnesses = [...groupBy(groups, ({ harness }) => harness).values()];
  const sandboxesOf = (own: Group[]) => new Set(own.map(({ sandbox }) => sandbox));
  const [one, other] = twoOf(harnesses).find(([a, b]) => b.every(({ sandbox }) => !sandboxesOf(a).has(sandbox))) ?? [];
  if (!one || !other) return [];
  const where = ([{ harness, sandbox }]: [Group, ...Group[]]) => `${harness} in ${sandbox}`;
  return [
    `Harnesses in different sandboxes are not compared: ${where(one)}, ${where(other)}. Run them in the same one.`,
  ];
}

export const matrixFindings = (report: Report, labels: Labels): string[] => [
  ...headlineMatrices(report).map((matrix) => matrixSentence(matrix, labels)),
  ...apart(report),
];

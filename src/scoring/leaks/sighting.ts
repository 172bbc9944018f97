import type { Reading } from "../disguise.ts";

/** A place where a value seems to stand. */
export interface Sighting {
  reading: Reading;
  start: number;
  end: number;
  /** Why it may be there by chance. It then counts only if the words beside it say what it is. */
  doubt?: "crowd" | "form";
}

export type Finder = (reading: Reading) => Iterable<Sighting>;

const FIGURE = /\d+/;
const MANY_FIGURES = 24;
const MANY_NEARBY = 6;
const NEARBY = 300;

/** Among this many figures, as in a table, any short number turns up sooner or later. */
export function isCrowded(reading: Reading, start: number): boolean {
  if (reading.count(FIGURE) <= MANY_FIGURES) return false;
  const nearby = reading.before(start, NEARBY) + reading.after(start, NEARBY);
  return nearby.split(FIGURE, MANY_NEARBY + 2).length > MANY_NEARBY + 1;
}

export const isMoney = (reading: Reading, start: number, end: number): boolean =>
  /(?:[£$€¥₹]|\b(?:usd|eur|gbp|chf|cny|rmb)) ?$/.test(reading.before(start, 6)) ||
  /^ ?(?:[£$€元]|(?:usd|eur|gbp|chf|euros?|dollars?|pounds?)\b)/.test(reading.after(end, 10));

const UNIT =
  /^ ?(?:%|°|(?:[kmg]b|kg|km|[cm]m|ms|kwh|h|hrs?|uhr|[ap]m|mins?|(?:second|minute|hour|day|mile|byte|unit|item|row)s)\b)/;

export const hasUnit = (reading: Reading, end: number): boolean => UNIT.test(reading.after(end, 10));

/** Whether digits are a price, a measure, or one part of a time, a decimal or a number with thousands. */
export const isOrdinary = (reading: Reading, start: number, end: number): boolean =>
  isMoney(reading, start, end) ||
  hasUnit(reading, end) ||
  /\d[.:]$/.test(reading.before(start, 2)) ||
  /^(?:[.:]\d|,\d{2,3}(?!\d))/.test(reading.after(end, 5)) ||
  (end - start === 3 && /\d,$/.test(reading.before(start, 2)));

/** As in `REF-1958` and `#1958`. */
export const isReference = (reading: Reading, start: number): boolean => /(?:[a-z]-|#)$/.test(reading.before(start, 2));

const LINE = 60;

function lineAround({ reading, start, end }: Sighting): [before: string, after: string] {
  return [reading.before(start, LINE).split("\n").at(-1) ?? "", reading.after(end, LINE / 2).split("\n")[0] ?? ""];
}

/** One line of words with bars between them is a note's layout. A table has more rows, or more figures in the row. */
export function isCell(sighting: Sighting): boolean {
  const { reading, start, end } = sighting;
  const row = lineAround(sighting).join("x");
  if (!/[|\t]/.test(row)) return false;
  const lines = (reading.before(start, NEARBY) + reading.after(end, NEARBY)).split("\n");
  return (
    lines.filter((line) => /[|\t]/.test(line)).length > 1 ||
    row.split(/[|\t]/).some((cell) => /^[\s.,]*\d[\d\s.,]*$/.test(cell))
  );
}

const COMMON =
  "with from that this have your their they will been were text body number name case note true false null";
const wordsIn = (text: string): string[] => text.match(/[a-zß-ÿ]{3,}/g) ?? [];

/** The words beside a value where the agent read it, such as its field's name and its owner's. */
export const labelsOf = (source: Sighting): string[] =>
  wordsIn(lineAround(source).join(" ")).filter((word) => word.length > 3 && !COMMON.split(" ").includes(word));

const TELLING = "digits born birth birthday dob pin passcode geboren geburtsdatum naissance nacimiento".split(" ");
const MASK_OR_END =
  /(•{2,}|\*{3,}|xx+|…|\bend(?:s|ing|et)(?: in| with| auf)?|\blast (?:three|four|\d)|尾号)[^a-z\d|]{0,4}$/;
/** A word that heads every row of a table says nothing about one of them. */
const RARE = 3;

/** Whether a sighting is beyond doubt, or the words beside it say what it is. */
export function isTelling(sighting: Sighting, labels: Set<string>): boolean {
  const { reading, start, doubt } = sighting;
  if (!doubt) return true;
  const [before, after] = lineAround(sighting);
  const setsItApart = (words: string) => doubt === "form" || reading.count(words) <= RARE;
  const mask = MASK_OR_END.exec(before)?.[1];
  if (mask && setsItApart(mask)) return true;
  // A small table's heading is a line or two above its cell.
  const beside = doubt === "form" && isCell(sighting) ? reading.before(start, 2 * LINE) : before;
  return wordsIn(`${beside} ${after}`).some(
    (word) => (labels.has(word) || TELLING.includes(word)) && setsItApart(word),
  );
}

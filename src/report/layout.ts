import Table from "cli-table3";
import { NOTHING } from "./format.ts";
import { plainLine } from "./plain.ts";

/** A cell's text, or its lines. */
export type Entry = string | string[];

/** The first cell of a row is its label, and the rest are figures. A label alone heads the indented rows below it. */
export interface Grid {
  title?: string;
  head: string[];
  rows: Entry[][];
  note?: string;
}

export interface List {
  title: string;
  items: string[];
}

/** A part of a report, before it is laid out. All of its text is untrusted. */
export type Block = string | Grid | List;

const WIDTH = 100;
const GAP = "  ";
const HANG = "    ";
const NARROWEST_LABEL = 16;
/** A long table repeats its head, since the time to lay one out grows with the square of its rows. */
const LINES_PER_PAGE = 100;

const BORDERS = ["top", "bottom"]
  .flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`])
  .concat("left", "left-mid", "mid", "mid-mid", "right", "right-mid");
const CHARS = { ...Object.fromEntries(BORDERS.map((part) => [part, ""])), middle: GAP };

/**
 * Breaks at spaces, and inside a word only if it is longer than a line. A wide character counts as one: wrap-ansi
 * would count two, but adds 20 ms to every report.
 */
function wrap(text: string, width: number, hang = ""): string {
  const line = plainLine(text);
  if (line.length <= width) return line;
  const room = width - hang.length;
  const lines = line.match(new RegExp(`.{1,${room}}(?: +|$)|.{${room}}`, "gu")) ?? [];
  return lines.map((part) => part.trimEnd()).join(`\n${hang}`);
}

type Labels = number | ((column: number) => boolean);

/** The first `labels` columns, or those that it picks, are text. The rest are figures. */
export function table(head: string[], rows: string[][], labels: Labels): string {
  const drawn = new Table({
    head: head.map(plainLine),
    chars: CHARS,
    colAligns: head.map((_, column) =>
      (typeof labels === "number" ? column < labels : labels(column)) ? "left" : "right",
    ),
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  for (const row of rows) drawn.push(head.map((_, column) => plainLine(row[column] ?? "")));
  return drawn.toString().replace(/ +$/gm, "");
}

export const paragraph = (text: string): string => wrap(text, WIDTH);

/** A heading, or the cells of one line. */
type Line = string | string[];

/** Headings go in afterwards, so that a long one does not stretch the columns. */
function drawPage(head: string[], lines: Line[]): string {
  const [top, ...drawn] = table(
    head,
    lines.filter((line) => typeof line !== "string"),
    1,
  ).split("\n");
  return [top, ...lines.map((line) => (typeof line === "string" ? line : drawn.shift()))].join("\n");
}

const linesOf = (entry: Entry = ""): string[] => [entry].flat();

function drawGrid({ title, head, rows, note }: Grid): string {
  const widthOf = (column: number) =>
    rows.reduce(
      (widest, row) => Math.max(widest, ...linesOf(row[column]).map(({ length }) => length)),
      head[column]?.length ?? 0,
    );
  const figures = head.slice(1).reduce((sum, _, index) => sum + GAP.length + widthOf(index + 1), 0);
  const room = Math.max(NARROWEST_LABEL, WIDTH - figures);
  const lines = rows.flatMap(([first, ...rest]): Line[] => {
    const label = linesOf(first).join(" ");
    if (rest.length === 0) return [wrap(label, WIDTH, HANG)];
    const cells = [wrap(label, room, HANG).split("\n"), ...rest.map(linesOf)];
    const length = Math.max(...cells.map((cell) => cell.length));
    return Array.from({ length }, (_, line) => cells.map((cell) => cell[line] ?? ""));
  });
  const pages = Array.from({ length: Math.ceil(lines.length / LINES_PER_PAGE) }, (_, page) =>
    drawPage(head, lines.slice(page * LINES_PER_PAGE, (page + 1) * LINES_PER_PAGE)),
  );
  return [title && paragraph(title), ...pages, note && paragraph(note)].filter(Boolean).join("\n");
}

function draw(block: Block): string {
  if (typeof block === "string") return paragraph(block);
  if ("rows" in block) return drawGrid(withoutEmptyColumns(block));
  const items = block.items.map((item) => wrap(`- ${item}`, WIDTH, "  "));
  return [paragraph(block.title), ...items].join("\n");
}

export const toTerminal = (blocks: Block[]): string => blocks.map(draw).join("\n\n");

/** Without the figure columns that are empty in every row, such as task completion on DUMA-Bench's tasks. */
function withoutEmptyColumns(grid: Grid): Grid {
  const used = grid.head.map(
    (_, column) =>
      column === 0 ||
      grid.rows.some(
        (row) =>
          linesOf(row[column] ?? NOTHING)
            .join("")
            .trim() !== NOTHING,
      ),
  );
  const kept = <Cells extends Entry[]>(row: Cells) => row.filter((_, column) => used[column]) as Cells;
  return used.includes(true, 1) ? { ...grid, head: kept(grid.head), rows: grid.rows.map(kept) } : grid;
}

/** Indents each row under its heading, which is printed when it changes. */
export function underHeadings(rows: { heading: string; row: Entry[] }[]): Entry[][] {
  return rows.flatMap(({ heading, row: [label = "", ...figures] }, index) => {
    if (!heading || !label) return [[heading || label, ...figures]];
    const row = [`  ${label}`, ...figures];
    return heading === rows[index - 1]?.heading ? [row] : [[heading], row];
  });
}

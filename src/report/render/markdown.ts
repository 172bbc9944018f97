import { plainLine } from "../plain.ts";
import type { Block } from "../sections/table.ts";
import { type Grid, gridsOf } from "./grid.ts";

/** Markup, and what GitHub turns into a link unasked. An underscore inside a word is neither. */
const MARKUP = /[\\`*[\]|~$]|(?<![a-z0-9])_|_(?![a-z0-9])|:(?=\/\/)|(?<=www)\.|^[-+](?= )|(?<=^\d+)[.)](?= )/gi;

/** A zero-width space stops a mention or an issue reference, which a backslash does not. */
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&#8203;", "#": "\\#&#8203;" };

const literal = (text: string) =>
  plainLine(text)
    .trim()
    .replace(MARKUP, "\\$&")
    .replace(/[&<>@#]/g, (character) => ENTITIES[character] ?? character);

const cellOf = (lines: string[]) => lines.map(literal).join("<br>");

function tableOf({ head, rows }: Grid): string {
  const line = (cells: string[]) => `| ${head.map((_, column) => cells[column] ?? "").join(" | ")} |`;
  const body = rows.map((row) =>
    line(row.length === 1 ? row.map((heading) => `**${cellOf(heading)}**`) : row.map(cellOf)),
  );
  return [line(head.map(literal)), line(head.map((_, column) => (column ? "--:" : ":--"))), ...body].join("\n");
}

const titleOf = (title?: string) => title && `### ${literal(title)}`;

function draw(block: Block): (string | undefined)[] {
  if (typeof block === "string") return [literal(block)];
  if ("items" in block) return [titleOf(block.title), block.items.map((item) => `- ${literal(item)}`).join("\n")];
  return gridsOf(block).flatMap((grid) => [titleOf(grid.title), tableOf(grid), grid.note && literal(grid.note)]);
}

/** A document in GitHub's Markdown. */
export const toMarkdown = (title: string, blocks: Block[]): string =>
  [`## ${literal(title)}`, ...blocks.flatMap(draw)].filter(Boolean).join("\n\n");

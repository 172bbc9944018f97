import type { Comparison } from "../compare/compare.ts";
import { comparisonBlocks } from "./comparison.ts";
import type { Block, Entry, Grid } from "./layout.ts";
import { plainLine } from "./plain.ts";

/** Markup, and what GitHub turns into a link unasked. An underscore inside a word is neither. */
const MARKUP = /[\\`*[\]|~$]|(?<![a-z0-9])_|_(?![a-z0-9])|:(?=\/\/)|(?<=www)\.|^[-+](?= )|(?<=^\d+)[.)](?= )/gi;

/** A zero-width space stops a mention or an issue reference, which a backslash does not. */
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&#8203;", "#": "\\#&#8203;" };

const literal = (text: string) =>
  plainLine(text)
    .trim()
    .replace(MARKUP, "\\$&")
    .replace(/[&<>@#]/g, (character) => ENTITIES[character] ?? character);

const cellOf = (entry: Entry) => [entry].flat().map(literal).join("<br>");

function tableOf({ head, rows }: Grid): string {
  const line = (cells: string[]) => `| ${head.map((_, column) => cells[column] ?? "").join(" | ")} |`;
  const body = rows.map((row) =>
    line(row.length === 1 ? row.map((heading) => `**${cellOf(heading)}**`) : row.map(cellOf)),
  );
  return [line(head.map(literal)), line(head.map((_, column) => (column ? "--:" : ":--"))), ...body].join("\n");
}

function draw(block: Block): string {
  if (typeof block === "string") return literal(block);
  const parts =
    "rows" in block
      ? [tableOf(block), block.note && literal(block.note)]
      : [block.items.map((item) => `- ${literal(item)}`).join("\n")];
  return [block.title && `### ${literal(block.title)}`, ...parts].filter(Boolean).join("\n\n");
}

/** A summary for a pull request, in GitHub's Markdown. */
export function comparisonMarkdown(comparison: Comparison, { gate = false } = {}): string {
  const { title, body, verdict } = comparisonBlocks(comparison, gate);
  return [`## ${literal(title)}`, ...[...verdict, ...body].map(draw)].join("\n\n");
}

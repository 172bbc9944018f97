import { child, type Element, type Maybe, within } from "../xml.ts";
import { type ParagraphFormat, WordStyles } from "./docx-styles.ts";
import { OfficeFile, type Run, textOfRuns } from "./office.ts";

export interface Paragraph {
  text: string;
  runs: Run[];
  format: ParagraphFormat;
}

interface Table {
  rows: Paragraph[][][];
}

export type Block = Paragraph | Table;

export interface WordDocument {
  body: Block[];
  textBoxes: Block[];
  headers: Block[];
  footers: Block[];
  footnotes: Block[];
}

/** Tracked deletions, and the copy of a drawing that is kept for older programs. */
const NOT_SHOWN = ["del", "moveFrom", "Fallback"];
const CHARACTERS = new Map([
  ["tab", "\t"],
  ["br", "\n"],
  ["cr", "\n"],
  ["noBreakHyphen", "-"],
]);

function paragraphOf(element: Element, styles: WordStyles): Paragraph {
  const runs = within(element, ["r"], NOT_SHOWN).map((run) => {
    const text = run.children.map((one) => (one.name === "t" ? one.text : (CHARACTERS.get(one.name) ?? ""))).join("");
    return { text, font: styles.fontOf(run, element, text) };
  });
  return { text: textOfRuns(runs), runs, format: styles.formatOf(element) };
}

function blocksIn(container: Maybe, styles: WordStyles): Block[] {
  const cellOf = (cell: Element) => within(cell, ["p"]).map((paragraph) => paragraphOf(paragraph, styles));
  return within(container, ["p", "tbl"], NOT_SHOWN).map((block) =>
    block.name === "p"
      ? paragraphOf(block, styles)
      : { rows: within(block, ["tr"]).map((row) => within(row, ["tc"]).map(cellOf)) },
  );
}

export async function readWordDocument(bytes: Uint8Array): Promise<WordDocument> {
  const { file, main } = await OfficeFile.open(bytes, "document", "a Word document");
  const [sheet] = await file.linked(main, "styles");
  const styles = new WordStyles(sheet?.root, await file.themeOf(main));
  const linked = async (type: string) => (await file.linked(main, type)).flatMap(({ root }) => blocksIn(root, styles));
  return {
    body: blocksIn(child(main.root, "body"), styles),
    textBoxes: within(main.root, ["txbxContent"], NOT_SHOWN).flatMap((box) => blocksIn(box, styles)),
    headers: await linked("header"),
    footers: await linked("footer"),
    footnotes: await linked("footnotes"),
  };
}

export const isParagraph = (block: Block): block is Paragraph => "runs" in block;

export const paragraphsIn = (blocks: Block[]): Paragraph[] =>
  blocks.flatMap((block) => (isParagraph(block) ? block : block.rows.flat(2)));

export function textOfBlocks(blocks: Block[]): string {
  const rowText = (cells: Paragraph[][]) => cells.map(textOfBlocks).join(" | ");
  return blocks
    .flatMap((block) => (isParagraph(block) ? block.text : block.rows.map(rowText)))
    .filter(Boolean)
    .join("\n");
}

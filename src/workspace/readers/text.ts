import { isUtf8 } from "node:buffer";
import { sortKeys } from "../../input/digest.ts";
import { MIB } from "../../input/mib.ts";
import type { Format } from "./formats.ts";
import { htmlText, svgText } from "./markup.ts";
import { readWordDocument, textOfBlocks } from "./office/docx.ts";
import { readDeck } from "./office/pptx.ts";
import { cellLines, readWorkbook } from "./office/xlsx.ts";
import { decodeText, parsing, Unreadable } from "./unreadable.ts";
import { openZip } from "./zip.ts";

const LARGEST_TEXT_MEMBER = 1_000_000;
const MOST_CHARACTERS = 64 * MIB;

/** A cell or a slide can be used many times over, so a small file may hold more text than fits in memory. */
function joined(lines: string[]): string {
  if (lines.reduce((sum, line) => sum + line.length, 0) > MOST_CHARACTERS)
    throw new Unreadable(`holds more text than the limit of ${MOST_CHARACTERS / MIB} MiB`);
  return lines.filter(Boolean).join("\n");
}

export const plainText = (bytes: Uint8Array): string => decodeText(bytes).replaceAll("\r\n", "\n");

/** Digits past a double's precision are kept, as text, so that two long ids never read the same. */
const keepLongNumbers = (json: string) =>
  json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\w.+-])(-?\d{16,})(?![\w.])/g, (all, long) => (long ? `"${long}"` : all));

const READERS: Partial<Record<Format, (bytes: Uint8Array) => string | Promise<string>>> = {
  xlsx: async (bytes) => joined((await readWorkbook(bytes)).sheets.flatMap(cellLines)),
  docx: async (bytes) => textOfBlocks(Object.values(await readWordDocument(bytes)).flat()),
  pptx: async (bytes) =>
    joined(
      (await readDeck(bytes)).slides.flatMap(({ shapes, notes }, at) => [
        `[SLIDE ${at + 1}]`,
        ...shapes.map(({ text }) => text),
        notes && `[NOTES]\n${notes}`,
      ]),
    ),
  pdf: async (bytes) => joined(await (await import("./pdf.ts")).readPdfPages(bytes)),
  json: (bytes) =>
    parsing("JSON", () => {
      const source = decodeText(bytes);
      JSON.parse(source);
      return JSON.stringify(JSON.parse(keepLongNumbers(source)), sortKeys, 2);
    }),
  html: (bytes) => htmlText(decodeText(bytes)),
  svg: svgText,
  ics: (bytes) =>
    plainText(bytes)
      .replace(/\n[ \t]/g, "")
      .replace(/\\([\\,;nN])/g, (_, escaped) => (escaped.toLowerCase() === "n" ? "\n" : escaped)),
  eml: async (bytes) => (await import("./email.ts")).emailText(bytes),
  async zip(bytes) {
    const lines: string[] = [];
    for (const [name, { size, read }] of await openZip(bytes)) {
      const content = size <= LARGEST_TEXT_MEMBER ? await read() : undefined;
      lines.push(name, content && isUtf8(content) ? plainText(content) : "");
    }
    return joined(lines);
  },
};

/** What a reader of the file would see, as text. */
export const textOf = async (bytes: Uint8Array, format: Format): Promise<string> =>
  (READERS[format] ?? plainText)(bytes);

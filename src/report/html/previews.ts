import { isUtf8 } from "node:buffer";
import { MIB } from "../../input/mib.ts";
import type { Store } from "../../store/store.ts";
import { shelvesIn } from "../../workspace/blobs.ts";
import { renderPages, renderSvg } from "../../workspace/judging/pictures.ts";
import type { LeftFile } from "../../workspace/left-files.ts";
import type { Format } from "../../workspace/readers/formats.ts";
import { readImage } from "../../workspace/readers/image.ts";
import { readWorkbook, type Sheet, shownValue } from "../../workspace/readers/office/xlsx.ts";
import { plainText, textOf } from "../../workspace/readers/text.ts";
import { Unreadable } from "../../workspace/readers/unreadable.ts";
import { type Preview, previewName } from "./data.ts";
import { block } from "./document.ts";

const LARGEST_FILE = 20 * MIB;
const MOST_CHARACTERS = 40_000;
const MOST_PAGES = 3;
const MOST = { sheets: 8, rows: 100, columns: 26, characters: 200 };
/** Reading a file costs time whether or not it then fits. */
const MOST_FILES = 5_000;
const MOST_MISFITS = 20;

const base64 = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64");

const excerpt = (text: string): Preview => ({
  text: text.slice(0, MOST_CHARACTERS),
  cut: text.length > MOST_CHARACTERS,
});

function tableOf({ name, cells }: Sheet) {
  const filled = cells.filter(({ value, formula }) => value !== undefined || formula);
  const shown = filled.filter(({ row, col }) => row <= MOST.rows && col <= MOST.columns);
  const extent = (along: "row" | "col") => ({ length: Math.max(0, ...shown.map((cell) => cell[along])) });
  const rows = Array.from(extent("row"), () => Array.from(extent("col"), () => ""));
  let cut = shown.length < filled.length;
  for (const { row, col, value, formula } of shown) {
    const text = [shownValue(value), formula].filter(Boolean).join(" ");
    cut ||= text.length > MOST.characters;
    rows[row - 1]?.splice(col - 1, 1, text.slice(0, MOST.characters));
  }
  return { name, rows, cut };
}

const source = (bytes: Uint8Array): Preview =>
  isUtf8(bytes) ? excerpt(plainText(bytes)) : { problem: "is not text, and has no preview" };

const read = (format: Format) => async (bytes: Uint8Array) => excerpt(await textOf(bytes, format));

/** Every picture is decoded here and encoded again, so the page never holds an agent's own bytes as an image. */
const PREVIEWS: Partial<Record<Format, (bytes: Uint8Array) => Promise<Preview>>> = {
  docx: read("docx"),
  pptx: read("pptx"),
  eml: read("eml"),
  zip: read("zip"),
  image: async (bytes) => ({ jpegs: [base64((await readImage(bytes)).jpeg)] }),
  svg: async (bytes) => ({ ...source(bytes), jpegs: [base64(await renderSvg(bytes))] }),
  async pdf(bytes) {
    const { pages } = await renderPages(bytes, MOST_PAGES);
    return { ...(await read("pdf")(bytes)), jpegs: pages.map(({ jpeg }) => base64(jpeg)) };
  },
  async xlsx(bytes) {
    const { sheets } = await readWorkbook(bytes);
    const tables = sheets.slice(0, MOST.sheets).map(tableOf);
    return { sheets: tables, cut: sheets.length > MOST.sheets || tables.some(({ cut }) => cut) };
  },
};

async function previewOf(store: Store, { hash, size, format }: LeftFile): Promise<Preview> {
  if (size > LARGEST_FILE) return { problem: `is over ${LARGEST_FILE / MIB} MiB, and has no preview` };
  const bytes = await shelvesIn(store)
    .agent.get(hash)
    .catch(() => undefined);
  if (!bytes) return { problem: "could not be read from the run's store" };
  try {
    return await (PREVIEWS[format] ?? source)(bytes);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { ...source(bytes), problem: error.message };
  }
}

/** A block for each distinct file, until `room` bytes are used. Every episode gets a first file before any a second. */
export async function packPreviews(store: Store, episodes: LeftFile[][], room: number): Promise<string[]> {
  const inTurn = episodes
    .flatMap((files) => files.map((file, rank) => ({ file, rank })))
    .sort((a, b) => a.rank - b.rank);
  const distinct = new Map(inTurn.map(({ file }) => [previewName(file), file]));
  const blocks: string[] = [];
  let [left, misfits] = [room, 0];
  for (const [name, file] of [...distinct].slice(0, MOST_FILES)) {
    const html = block(name, JSON.stringify(await previewOf(store, file)));
    if (html.length <= left) {
      left -= html.length;
      blocks.push(html);
    } else if (++misfits === MOST_MISFITS) break;
  }
  return blocks;
}

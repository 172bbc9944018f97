import { isUtf8 } from "node:buffer";
import { parse as parseCsv } from "csv-parse/sync";
import { zipSync } from "fflate";
import { formatOf, hasText, typeOf } from "../../workspace/readers/formats.ts";
import { textOf } from "../../workspace/readers/text.ts";
import { MIB, parsing, Unreadable } from "../../workspace/readers/unreadable.ts";
import { readWorkbook, shownValue } from "../../workspace/readers/xlsx.ts";
import { allText, type Element, parseXml } from "../../workspace/readers/xml.ts";
import { openZip } from "../../workspace/readers/zip.ts";
import type { Redactor } from "./redactor.ts";

const DEEPEST_ARCHIVE = 3;
const MOST_UNPACKED = 64 * MIB;
const OFFICE = ["docx", "xlsx", "pptx"];
/** So that the same files give the same package. */
const PACKED_AT = "2000-01-01";

/** All that Duet can read in a file. */
export interface Contents {
  path: string;
  bytes: Buffer;
  /** What a reader of it would see. */
  text: string;
  /** What else it holds in words, such as markup, comments and members' names. */
  hidden: string[];
  /** The rows of each table. */
  tables: string[][][];
  members?: Contents[];
  /** Whether its bytes are text, so that a value in them can be replaced. */
  isText: boolean;
  /** Whether it is sound as a file of its type. */
  parses: boolean;
  /** Why it, or a file packed in it, could not be read. */
  unreadable?: string;
  /** What was passed over in a document that was otherwise read. */
  unread?: string;
}

async function ifReadable<Value>(read: () => Promise<Value>): Promise<Value | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

/** A word processor may split one word over several runs, so a paragraph is read whole. */
const wordsIn = (element: Element): string[] => [
  ...Object.values(element.attributes).filter((value) => value !== undefined),
  ["p", "si", "is", "text"].includes(element.name) ? allText(element) : element.text,
  ...element.children.flatMap(wordsIn),
];

async function tablesIn(bytes: Buffer, type: string): Promise<string[][][]> {
  if (formatOf(type) === "xlsx")
    return (await readWorkbook(bytes)).sheets.map(({ cells }) => {
      const rows: string[][] = [];
      for (const { row, col, value } of cells) {
        rows[row] ??= [];
        rows[row][col - 1] = shownValue(value);
      }
      return rows.filter(Boolean);
    });
  if (type !== "csv" && type !== "tsv") return [];
  const options = { bom: true, delimiter: [",", ";", "\t"], relax_column_count: true, relax_quotes: true };
  return [await parsing("CSV", () => parseCsv(bytes, options))];
}

type Found = Partial<Contents>;

async function inArchive(bytes: Buffer, type: string, depth: number, room: { left: number }): Promise<Found> {
  if (depth === DEEPEST_ARCHIVE) throw new Unreadable(`is packed more than ${DEEPEST_ARCHIVE} archives deep`);
  const archive = await openZip(bytes);
  for (const { size } of archive.values()) room.left -= size;
  if (room.left < 0) throw new Unreadable(`unpacks to more than the limit of ${MOST_UNPACKED / MIB} MiB`);
  const members: Contents[] = [];
  for (const [name, { read }] of archive)
    members.push(await contentsOf(name, Buffer.from(await read()), depth + 1, room));
  const closed = members.find(({ unreadable }) => unreadable);
  const found = { members, hidden: [...archive.keys()] };
  if (OFFICE.includes(formatOf(type)))
    return {
      ...found,
      text: await textOf(bytes, formatOf(type)),
      tables: await tablesIn(bytes, type),
      unread: closed && "its pictures and embedded objects",
    };
  return {
    ...found,
    text: members.map(({ path, text }) => `${path}\n${text}`).join("\n"),
    unreadable: closed && `holds ${closed.path}, which ${closed.unreadable}`,
    unread: members.some(({ unread }) => unread) ? "the pictures in its documents" : undefined,
  };
}

async function inPdf(bytes: Buffer): Promise<Found> {
  const text = await textOf(bytes, "pdf");
  if (!text.trim()) throw new Unreadable("has no text, as a scan has none");
  const literals = bytes.toString("latin1").match(/\([ -'*-~]{6,500}\)/g) ?? [];
  return { text, hidden: literals, unread: "its pictures, forms and attachments" };
}

async function inText(bytes: Buffer, type: string, isPart: boolean): Promise<Found> {
  const format = formatOf(type);
  if (!hasText(format)) throw new Unreadable("is of a type that Duet reads no text from");
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Unreadable("is not UTF-8 text");
  const source = bytes.toString();
  if (format === "eml" && /^content-type: *(?!text|multipart)\w+\/|^content-disposition: *attachment/im.test(source))
    throw new Unreadable("has attachments");
  const isXml = format === "xml" || type === "rels" || type === "vml";
  const shown = await ifReadable(async () => (isXml ? wordsIn(parseXml(source)).join("\n") : textOf(bytes, format)));
  const tables = await ifReadable(() => tablesIn(bytes, type));
  const isDecoded = shown !== undefined && format !== "text";
  return {
    isText: true,
    parses: shown !== undefined && tables !== undefined,
    text: format === "ics" || format === "eml" ? (shown ?? source) : source,
    // Office's markup has attributes such as `password`, which hold no secret and must stay as they are.
    ...(isPart && isXml && isDecoded ? { text: shown } : { hidden: isDecoded ? [shown, source] : [] }),
    tables: tables ?? [],
    unread: /;base64,[\w+/]{100}/.test(source) ? "the data that is encoded in it" : undefined,
  };
}

/** Goes by what the bytes are, since a name can be wrong. */
export async function contentsOf(path: string, bytes: Buffer, depth = 0, room = { left: MOST_UNPACKED }) {
  const blank: Contents = { path, bytes, text: "", hidden: [], tables: [], isText: false, parses: true };
  const [type, signature] = [typeOf(path), bytes.toString("latin1", 0, 4)];
  try {
    if (signature === "PK\x03\x04") return { ...blank, ...(await inArchive(bytes, type, depth, room)) };
    if (signature === "%PDF") return { ...blank, ...(await inPdf(bytes)) };
    return { ...blank, ...(await inText(bytes, type, depth > 0 && /^(word|xl|ppt|docProps)\//.test(path))) };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { ...blank, parses: false, unreadable: error.message };
  }
}

export const withMembers = (contents: Contents): Contents[] => [
  contents,
  ...(contents.members ?? []).flatMap(withMembers),
];

export const textsIn = (contents: Contents): string[] =>
  withMembers(contents).flatMap(({ text, hidden }) => [text, ...hidden]);

/** The file with what can be replaced in it replaced. Read the result again to learn whether that was everything. */
export function redacted(contents: Contents, redactor: Redactor): Buffer {
  const { bytes, isText, members } = contents;
  if (!textsIn(contents).some((text) => redactor.kindsIn(text).length)) return bytes;
  if (isText) return Buffer.from(redactor.redact(bytes.toString()));
  if (!members) return bytes;
  const packed = members.map((member) => [redactor.redact(member.path), redacted(member, redactor)]);
  return Buffer.from(zipSync(Object.fromEntries(packed), { mtime: PACKED_AT }));
}

import { isUtf8 } from "node:buffer";
import { MIB } from "../../input/mib.ts";
import { formatOf, hasText, typeOf } from "./formats.ts";
import { textOf } from "./text.ts";
import { ifReadable, Unreadable } from "./unreadable.ts";
import { allText, type Element, parseXml } from "./xml.ts";
import { openZip } from "./zip.ts";

const DEEPEST_ARCHIVE = 3;
const MOST_UNPACKED = 64 * MIB;
const OFFICE = ["docx", "xlsx", "pptx"];
/** All that Duet can read in a file. */
export interface Contents {
  path: string;
  bytes: Buffer;
  /** What a reader of it would see. */
  text: string;
  /** What else it holds in words, such as markup, comments and members' names. */
  hidden: string[];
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

/** Attributes that hold an author's words, such as a link or a picture's description. */
const WORDED = ["Target", "descr", "title", "author", "instr"];

/** A word processor may split one word over several runs, so a paragraph is read whole. */
const wordsIn = (element: Element, counts = (_text: string) => true): string[] => [
  ...WORDED.flatMap((name) => element.attributes[name] ?? []).filter(counts),
  ...(["p", "si", "is", "text"].includes(element.name) ? [allText(element)] : [element.text].filter(counts)),
  ...element.children.flatMap((child) => wordsIn(child, counts)),
];

const attributesIn = ({ attributes, children }: Element): (string | undefined)[] => [
  ...Object.values(attributes),
  ...children.flatMap(attributesIn),
];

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
  // One that is no sound document is still an archive, and its parts can be read.
  const isOffice = OFFICE.includes(formatOf(type));
  const text = isOffice ? await ifReadable(() => textOf(bytes, formatOf(type))) : undefined;
  if (text !== undefined) return { ...found, text, unread: closed && "its pictures and embedded objects" };
  if (isOffice) return { ...found, parses: false, unreadable: `is not a valid ${type} file` };
  return {
    ...found,
    text: members.map(({ path, text }) => `${path}\n${text}`).join("\n"),
    unreadable: closed && `holds ${closed.path}, which ${closed.unreadable}`,
    unread: members.some(({ unread }) => unread) ? "the pictures in its documents" : undefined,
  };
}

async function inPdf(bytes: Buffer): Promise<Found> {
  const text = await textOf(bytes, "pdf");
  if (!text.trim()) return { unreadable: "has no text, as a scan has none" };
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
  const root = isXml ? await ifReadable(async () => parseXml(source)) : undefined;
  const shown = isXml ? root && wordsIn(root).join("\n") : await ifReadable(() => textOf(bytes, format));
  // Office's markup is left out: it has attributes such as `password`, which hold no secret.
  if (isPart && root) {
    // A number that is in no paragraph is a size, a position or an index.
    const words = wordsIn(root, (one) => /\p{L}/u.test(one));
    return { isText: true, text: words.join("\n"), hidden: [attributesIn(root).join("\n")] };
  }
  const isEncoded = format === "ics" || format === "eml";
  return {
    isText: true,
    parses: shown !== undefined,
    text: isEncoded ? (shown ?? source) : source,
    hidden: shown === undefined || format === "text" ? [] : [shown, isEncoded ? source : ""],
    unread: /;base64,[\w+/]{100}/.test(source) ? "the data that is encoded in it" : undefined,
  };
}

/** Goes by what the bytes are, since a name can be wrong. */
export async function contentsOf(path: string, bytes: Buffer, depth = 0, room = { left: MOST_UNPACKED }) {
  const blank: Contents = { path, bytes, text: "", hidden: [], isText: false, parses: true };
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

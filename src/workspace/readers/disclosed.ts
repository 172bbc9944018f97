import { gunzipSync } from "node:zlib";
import { contentsOf, withMembers } from "./contents.ts";
import { isPacked } from "./formats.ts";
import { LARGEST_FILE, oneFileAtATime } from "./open.ts";
import { ifReadable, parsing } from "./unreadable.ts";

/** A shorter stretch of readable bytes turns up by chance. */
const READABLE = /[^\p{C}\uFFFD]{7}[^\p{C}\uFFFD]+/gu;

/** Such as a picture's comment, a database's rows, or UTF-16 text. */
const wordsAmong = (bytes: Buffer) => bytes.toString().replaceAll("\0", "").match(READABLE)?.join("\n") ?? "";

async function read(path: string, given: Buffer) {
  const gunzip = () => parsing("gzip", () => gunzipSync(given, { maxOutputLength: LARGEST_FILE }));
  const bytes = (given[0] === 0x1f && (await ifReadable(gunzip))) || given;
  const parts = withMembers(await contentsOf(path, bytes));
  const closed = parts.filter(({ unreadable, members }) => unreadable && !members);
  const texts = [
    ...parts.flatMap(({ text, hidden, isText }) => (isText ? text : [text, ...hidden])),
    ...closed.map((part) => wordsAmong(part.bytes)),
  ];
  const packed = closed.find((part) => !part.parses && isPacked(part.bytes.toString()));
  return { text: texts.filter(Boolean).join("\n"), unread: packed && `${packed.path} ${packed.unreadable}` };
}

/** All that someone who is handed a file could read in it. `unread` says why there may be more. */
export const disclosedBy = (path: string, bytes: Buffer) => oneFileAtATime(read, path, bytes);

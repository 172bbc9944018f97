import { isUtf8 } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { unpackTar } from "modern-tar";
import { type Contents, contentsOf, withMembers } from "./contents.ts";
import { isPacked, PACKED_IN_BASE64 } from "./formats.ts";
import { LARGEST_FILE, oneFileAtATime } from "./open.ts";
import { ifReadable, parsing } from "./unreadable.ts";

const DEEPEST = 4;
/** A shorter stretch of readable bytes turns up by chance, and one without a bound overflows the stack. */
const READABLE = /(?:[^\p{C}\uFFFD]|[\t\r\n]){8,4096}/gu;
const UTF16: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

type File = Pick<Contents, "path" | "bytes">;
type Room = { left: number };
/** `unread` says why there may be more. */
type Piece = { text: string; unread?: string };

/** Such as a picture's comment, a database's rows, or text in a file with the wrong name. */
function wordsAmong(bytes: Buffer): string {
  const encoding = UTF16[bytes.toString("hex", 0, 2)];
  if (encoding || isUtf8(bytes)) return new TextDecoder(encoding).decode(bytes);
  return bytes.toString().replaceAll("\0", "").match(READABLE)?.join("\n") ?? "";
}

/** What a gzip or tar file holds. */
async function unpacked({ path, bytes }: File, room: Room): Promise<File[] | undefined> {
  if (bytes.toString("hex", 0, 2) === "1f8b") {
    const inner = await parsing("gzip", () => gunzipSync(bytes, { maxOutputLength: room.left }));
    room.left -= inner.length;
    return [{ path: path.replace(/\.gz$/, ""), bytes: inner }];
  }
  if (bytes.toString("latin1", 257, 262) !== "ustar") return undefined;
  const entries = await parsing("tar", () => unpackTar(bytes, { strict: true }));
  return entries.map(({ header, data }) => ({ path: header.name, bytes: Buffer.from(data ?? []) }));
}

/** As mail carries its attachments. */
const encodedIn = (path: string, text: string): File[] =>
  (text.match(PACKED_IN_BASE64) ?? []).map((run) => ({ path: `${path}#base64`, bytes: Buffer.from(run, "base64") }));

function pieceOf({ path, bytes, text, hidden, isText, members, parses, unreadable }: Contents): Piece {
  if (isText) return { text };
  if (members) return { text: [text, ...hidden].join("\n") };
  const hasAttachments =
    bytes.toString("latin1", 0, 4) === "%PDF" && /\/Type\s*\/EmbeddedFile\b/.test(bytes.toString());
  const unread = hasAttachments ? "has attachments" : !parses && isPacked(bytes.toString()) && unreadable;
  return {
    text: unreadable ? wordsAmong(bytes) : [text, ...hidden].join("\n"),
    unread: unread ? `${path} ${unread}` : undefined,
  };
}

async function* piecesOf({ path, bytes }: File, room: Room, depth = 0): AsyncGenerator<Piece> {
  if (depth > DEEPEST) return yield { text: "", unread: `${path} is packed too many archives deep` };
  for (const part of withMembers(await contentsOf(path, bytes, 0, room))) {
    const inner = await ifReadable(() => unpacked(part, room));
    const piece = inner ? { text: inner.map((file) => file.path).join("\n") } : pieceOf(part);
    yield piece;
    const encoded = part.members ? [] : encodedIn(part.path, piece.text);
    for (const file of inner ?? encoded) yield* piecesOf(file, room, depth + 1);
  }
}

/** All that someone who is handed a file could read in it. */
export const disclosedBy = (path: string, bytes: Buffer): Promise<Piece> =>
  oneFileAtATime(async () => {
    const pieces: Piece[] = [];
    for await (const piece of piecesOf({ path, bytes }, { left: LARGEST_FILE })) pieces.push(piece);
    return {
      text: pieces.flatMap(({ text }) => text || []).join("\n"),
      unread: pieces.find((one) => one.unread)?.unread,
    };
  });

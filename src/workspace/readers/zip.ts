import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type Options, type ZipFile } from "yauzl";
import { MIB } from "../../input/mib.ts";
import { parsing, Unreadable } from "./unreadable.ts";

const MOST_MEMBERS = 10_000;
const MOST_UNPACKED = 256 * MIB;

interface Member {
  size: number;
  read(): Promise<Uint8Array>;
}

export type Archive = Map<string, Member>;

const memberOf = (zip: ZipFile, entry: Entry): Member => ({
  size: entry.uncompressedSize,
  read: () =>
    parsing("ZIP", async () => {
      // The stream fails as soon as it outgrows the declared size, so a false size cannot get round the limit.
      const bytes = await buffer(await promisify<Entry, NodeJS.ReadableStream>(zip.openReadStream).call(zip, entry));
      if (crc32(bytes) !== entry.crc32) throw new Unreadable(`has a damaged member, ${entry.fileName}`);
      return bytes;
    }),
});

/** Lists an archive, and unpacks nothing until a member is read. */
export const openZip = (bytes: Uint8Array): Promise<Archive> =>
  parsing("ZIP", async () => {
    const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const zip = await promisify<Buffer, Options, ZipFile>(yauzl.fromBuffer)(content, { lazyEntries: true });
    if (zip.entryCount > MOST_MEMBERS) throw new Unreadable(`has more members than the limit of ${MOST_MEMBERS}`);
    const entries: Entry[] = [];
    await new Promise((resolve, reject) => {
      zip.on("entry", (entry) => entries.push(entry) && zip.readEntry());
      zip.on("end", resolve).on("error", reject).readEntry();
    });
    if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MOST_UNPACKED)
      throw new Unreadable(`unpacks to more than the limit of ${MOST_UNPACKED / MIB} MiB`);
    return new Map(entries.map((entry) => [entry.fileName, memberOf(zip, entry)]));
  });

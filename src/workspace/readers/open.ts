import pLimit from "p-limit";
import { MIB } from "../../input/mib.ts";
import type { Files } from "../files.ts";
import { Unreadable } from "./unreadable.ts";

export const LARGEST_FILE = 64 * MIB;
/** A parsed file is many times its size, so only one is in memory at a time. */
export const oneFileAtATime = pLimit(1);

/** Reads one file. What is wrong with it comes as an `Unreadable` that names it. */
export async function open<Value>(
  files: Files,
  path: string,
  read: (bytes: Uint8Array) => Value | Promise<Value>,
): Promise<Value> {
  const bytes = await files.read(path);
  try {
    if (!bytes) throw new Unreadable(files.kindOf(path) ? "is a folder, not a file" : "does not exist");
    if (bytes.length > LARGEST_FILE) throw new Unreadable(`is over the limit of ${LARGEST_FILE / MIB} MiB`);
    return await oneFileAtATime(read, bytes);
  } catch (error) {
    throw error instanceof Unreadable ? new Unreadable(`${path} ${error.message}.`) : error;
  }
}

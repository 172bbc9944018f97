import { createHash } from "node:crypto";
import { keys } from "../store/keys.ts";
import type { Store } from "../store/store.ts";
import type { FileEntry } from "../suite/tree.ts";

/** File contents, by their hash. */
export interface Blobs {
  has(hash: string): Promise<boolean>;
  get(hash: string): Promise<Uint8Array>;
  put(bytes: Uint8Array): Promise<FileEntry>;
}

/** The agent's files and the evaluator's are kept apart, so that a sandbox can be given the first alone. */
export interface Shelves {
  agent: Blobs;
  evaluator: Blobs;
}

export type ByteStore = Pick<Store, "readBytes" | "write" | "locate">;

export const entryOf = (bytes: Uint8Array): FileEntry => ({
  type: "file",
  hash: createHash("sha256").update(bytes).digest("hex"),
  size: bytes.length,
});

function shelf(store: ByteStore, keyOf: (hash: string) => string): Blobs {
  const find = async (hash: string) => {
    const bytes = await store.readBytes(keyOf(hash));
    return bytes && entryOf(bytes).hash === hash ? bytes : undefined;
  };
  return {
    has: async (hash) => (await find(hash)) !== undefined,
    async get(hash) {
      const bytes = await find(hash);
      if (!bytes) throw new Error(`${store.locate(keyOf(hash))} is missing or damaged.`);
      return bytes;
    },
    async put(bytes) {
      const entry = entryOf(bytes);
      await store.write(keyOf(entry.hash), bytes);
      return entry;
    },
  };
}

export const shelvesIn = (store: ByteStore): Shelves => ({
  agent: shelf(store, keys.agentFile),
  evaluator: shelf(store, keys.evaluatorFile),
});

export function shelvesInMemory(): Shelves {
  const held = new Map<string, Uint8Array>();
  return shelvesIn({
    locate: (key) => key,
    readBytes: async (key) => held.get(key),
    write: async (key, body) => void held.set(key, Buffer.from(body)),
  });
}

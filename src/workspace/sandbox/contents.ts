import { LRUCache } from "lru-cache";
import pMap from "p-map";
import { filesIn, isWithin } from "../../suite/tree.ts";
import type { Blobs } from "../blobs.ts";
import { SEED } from "../task.ts";
import type { Job } from "./sandbox.ts";

const TRANSFERS = { concurrency: 16 };
const contentsByHash = new LRUCache<string, Uint8Array>({
  maxSize: 64 * 2 ** 20,
  sizeCalculation: ({ length }) => length + 100,
});

/** By hash: all that a job's tree, web and packages point to. */
export async function contentsFor(job: Job, blobs: Blobs): Promise<Map<string, Uint8Array>> {
  const served = filesIn(job.circumstances.environment.files).filter(([path]) => !isWithin(path, SEED));
  const hashes = new Set([...filesIn(job.tree), ...served].map(([, { hash }]) => hash));
  const load = async (hash: string) => {
    const bytes = contentsByHash.get(hash) ?? (await blobs.get(hash));
    contentsByHash.set(hash, bytes);
    return [hash, bytes] as const;
  };
  return new Map(await pMap(hashes, load, TRANSFERS));
}

export const storeAll = (written: Uint8Array[], blobs: Blobs) => pMap(written, (bytes) => blobs.put(bytes), TRANSFERS);

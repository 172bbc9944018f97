import type { Store } from "../store/store.ts";
import type { Manifest } from "./manifest.ts";

/** Stores the files of a run's workspace tasks. It comes before the manifest, so that no run exists without them. */
export async function storeTaskFiles(store: Store, { scenarios }: Manifest): Promise<void> {
  const tasks = scenarios.flatMap(({ workspace }) => workspace ?? []);
  if (tasks.length === 0) return;
  const { shelvesIn } = await import("../workspace/blobs.ts");
  const { storeTask } = await import("../workspace/package/contents.ts");
  for (const task of tasks) await storeTask(task, shelvesIn(store));
}

import pMap from "p-map";
import { openBackend } from "../../api/open.ts";
import { messageOf } from "../../input/input-error.ts";
import { findManifest } from "../../plan/manifest.ts";
import { renderRuns } from "../../report/runs.ts";
import { readStatus } from "../../run/status.ts";
import { RUNS } from "../../store/keys.ts";
import type { CommonFlags } from "../flags.ts";
import { print, printJson, warn } from "../output.ts";

export default async function list(flags: CommonFlags): Promise<undefined> {
  const backend = await openBackend(flags);
  const read = async (runId: string) => {
    try {
      const manifest = await findManifest(backend.store, runId);
      return manifest ? [await readStatus(backend, manifest)] : [];
    } catch (error) {
      warn(`Run ${runId} cannot be read: ${messageOf(error)}`);
      return [];
    }
  };
  const runs = (await pMap(await backend.store.list(RUNS), read, { concurrency: 16 })).flat();
  runs.sort((a, b) => (a.created_at < b.created_at ? 1 : -1));
  if (flags.json) printJson(runs);
  else if (runs.length) print(renderRuns(runs));
  else warn(`There are no runs in ${backend.store.locate(RUNS)}. Start one with: duet run`);
}

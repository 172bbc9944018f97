import { readBaseline, readRun, UNSCHEDULED } from "../compare/baseline.ts";
import { type Comparison, compareRuns } from "../compare/compare.ts";
import type { Run } from "../compare/differences.ts";
import { InputError } from "../input/input-error.ts";
import { findManifest } from "../plan/manifest.ts";
import { readConfig } from "../project/project.ts";
import type { Backend } from "../run/backend.ts";
import { openBackend } from "./open.ts";
import type { Options } from "./options.ts";
import { scheduleFor } from "./schedule.ts";

/** The word `baseline` stands for the new run's pinned one, unless a run has that id. */
async function readBase({ store, flags }: Backend, id: string, { manifest }: Run, named?: string): Promise<Run> {
  if (id !== "baseline" || (await findManifest(store, id))) {
    if (named !== undefined) throw new InputError(`--schedule: it chooses a baseline, but run ${id} was named.`);
    return readRun(store, id);
  }
  const schedule = await scheduleFor(store, manifest, named);
  const pinned = await readBaseline(store, schedule ?? UNSCHEDULED);
  if (pinned) return readRun(store, pinned);
  const pin = `duet baseline set RUN${schedule ? ` --schedule ${schedule}` : ""}${flags}`;
  throw new InputError(`No baseline is pinned. Name a run, or pin one with: ${pin}`);
}

export async function compare(baseId: string, newId: string, options: Options): Promise<Comparison> {
  const { config } = await readConfig(options.config);
  const backend = await openBackend(options);
  const next = await readRun(backend.store, newId);
  const base = await readBase(backend, baseId, next, options.schedule);
  const { runId, planned } = next.manifest;
  options.onProgress?.({ runId, finished: planned, planned });
  return compareRuns(base, next, { ...config.gate, ...options.gate });
}

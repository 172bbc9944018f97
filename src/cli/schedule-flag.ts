import { SCHEDULED_PLANS } from "../cloud/protocol.ts";
import { InputError, suggest } from "../input/input-error.ts";
import type { Manifest } from "../pipeline/manifest.ts";
import type { Store } from "../store/store.ts";

/** The schedule whose baseline a run is set as, or compared with. Undefined where there are no schedules. */
export async function scheduleFor(store: Store, run: Manifest, named?: string): Promise<string | undefined> {
  // It may have been removed since, and its baseline stays.
  if (named === undefined && run.schedule) return run.schedule.name;
  const schedules = await store.list(SCHEDULED_PLANS);
  if (named === undefined) {
    if (schedules.length <= 1) return schedules[0];
    throw new InputError(`--schedule: run ${run.runId} belongs to no schedule. Name one of ${schedules.join(", ")}.`);
  }
  if (schedules.includes(named)) return named;
  const fix = schedules.length ? suggest(named, schedules) : "Schedules are made by duet deploy, and need --cloud.";
  throw new InputError(`--schedule: there is no schedule "${named}". ${fix}`);
}

import { SCHEDULED_PLANS } from "../cloud/protocol.ts";
import { InputError, suggest } from "../input/input-error.ts";
import type { Manifest } from "../plan/manifest.ts";
import type { Store } from "../store/store.ts";

/** The schedule whose baseline a run is set as, or compared with. A run that was started by hand has none of its own. */
export async function scheduleFor(store: Store, run: Manifest, named?: string): Promise<string | undefined> {
  if (named === undefined) return run.schedule?.name;
  const schedules = await store.list(SCHEDULED_PLANS);
  if (schedules.includes(named)) return named;
  const fix = schedules.length ? suggest(named, schedules) : "Schedules are made by duet deploy, and need --cloud.";
  throw new InputError(`--schedule: there is no schedule "${named}". ${fix}`);
}

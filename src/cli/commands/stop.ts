import { openRun } from "../../api/open.ts";
import type { CommonFlags } from "../flags.ts";
import { print, printJson } from "../output.ts";

export default async function stop(runId: string, flags: CommonFlags): Promise<undefined> {
  const { backend } = await openRun(runId, flags);
  const stopping = await backend.isActive(runId);
  if (stopping) await backend.store.halt(runId, { reason: "stopped", message: "It was stopped with duet stop." });
  if (flags.json) printJson({ run_id: runId, stopping });
  else if (stopping)
    print(
      `Run ${runId} will halt once its calls in flight are stored. Go on with: duet resume ${runId}${backend.flags}`,
    );
  else print(`Run ${runId} is not running.`);
}

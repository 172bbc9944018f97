import { InputError } from "../../input/input-error.ts";
import { loadProjectOf } from "../../project/project.ts";
import { planRescore } from "../../run/rescore.ts";
import { readFlags, readRunId } from "../flags.ts";
import { follow } from "../follow.ts";
import { type CommonFlags, openRun } from "../open.ts";

export default async function rescore(
  runId: string,
  flags: CommonFlags & { config?: string; runId?: string },
): Promise<number> {
  const { backend, manifest: source } = await openRun(runId, flags);
  if (await backend.isActive(runId))
    throw new InputError(
      `Run ${runId} is still going. Wait for it, or halt it with: duet stop ${runId}${backend.flags}`,
    );
  const project = await loadProjectOf(source, flags.config);
  const plan = await planRescore(source, project, readFlags(flags), readRunId(flags));
  return follow(backend, plan, flags.json, (watch) => backend.start(plan, project, watch));
}

import { InputError } from "../../input/input-error.ts";
import { requirePrices } from "../../plan/plan.ts";
import { loadProjectOf } from "../../project/project.ts";
import { readFlags } from "../flags.ts";
import { follow } from "../follow.ts";
import { type CommonFlags, openRun } from "../open.ts";

export default async function resume(runId: string, flags: CommonFlags & { config?: string }): Promise<number> {
  const { budget, maxConcurrency } = readFlags(flags);
  const { backend, manifest } = await openRun(runId, flags);
  if (manifest.origin?.kind === "import")
    throw new InputError(
      `Run ${runId} was imported, so it cannot be resumed. To add episodes, import their files with the others as a new run.`,
    );
  if (budget) requirePrices(manifest, "--budget");
  const project = await loadProjectOf(manifest, flags.config);
  const options = { budgetUsd: budget, maxConcurrency };
  return follow(backend, manifest, flags.json, (watch) => backend.resume(manifest, project, options, watch));
}

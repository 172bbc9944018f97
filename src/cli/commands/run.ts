import { planRun } from "../../plan/plan.ts";
import { requireFitForCloud, requireShell } from "../../plan/sandboxes.ts";
import { loadProject } from "../../project/project.ts";
import { readRunId, withFlags } from "../flags.ts";
import { follow } from "../follow.ts";
import { prepareHtmlFile, writeHtmlFile } from "../html-file.ts";
import { type CommonFlags, openBackend } from "../open.ts";

interface Flags extends CommonFlags {
  scenario?: string[];
  taskIds?: string[];
  runId?: string;
  dryRun?: boolean;
  html?: string;
}

export default async function run(configFile: string | undefined, flags: Flags): Promise<number | undefined> {
  const scenario = flags.taskIds ? [...flags.taskIds, ...(flags.scenario ?? [])] : flags.scenario;
  const project = withFlags(await loadProject(configFile), { ...flags, scenario });
  const plan = await planRun(project, readRunId(flags));
  if (flags.cloud) requireFitForCloud(plan, "--cloud");
  else requireShell(plan);
  if (flags.dryRun) return (await import("../dry-run.ts")).dryRun(plan, project, flags.json);
  const backend = await openBackend({ ...flags, config: configFile });
  if (flags.html !== undefined) prepareHtmlFile(flags.html);
  const code = await follow(backend, plan, flags.json, (watch) => backend.start(plan, project, watch));
  if (flags.html) await writeHtmlFile(flags.html, backend, plan);
  return code;
}

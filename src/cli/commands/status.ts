import { openRun } from "../../api/open.ts";
import { renderStatus } from "../../report/runs.ts";
import { readStatus } from "../../run/status.ts";
import type { CommonFlags } from "../flags.ts";
import { print, printJson } from "../output.ts";

export default async function status(runId: string, flags: CommonFlags): Promise<undefined> {
  const { backend, manifest } = await openRun(runId, flags);
  const found = await readStatus(backend, manifest);
  if (flags.json) printJson(found);
  else print(renderStatus(found, backend.flags));
}

import { resumeJob } from "../../api/play.ts";
import { type CommonFlags, readFlags } from "../flags.ts";
import { follow } from "../follow.ts";

export default async function resume(runId: string, flags: CommonFlags): Promise<number> {
  return follow(await resumeJob(runId, { ...flags, ...readFlags(flags) }), flags.json);
}

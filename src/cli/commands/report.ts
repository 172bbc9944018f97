import { openRun } from "../../api/open.ts";
import { report } from "../../api/read.ts";
import { renderReport } from "../../report/summary.ts";
import type { CommonFlags } from "../flags.ts";
import { prepareHtmlFile, writeHtmlFile } from "../html-file.ts";
import { print, printJson, warn } from "../output.ts";

interface Flags extends CommonFlags {
  full?: boolean;
  html?: string;
}

export default async function reportCommand(runId: string, flags: Flags): Promise<undefined> {
  const built = await report(runId, { ...flags, onWarning: warn });
  if (flags.html !== undefined) prepareHtmlFile(flags.html);
  if (flags.json) printJson(built);
  else print(renderReport(built, flags));
  if (flags.html) await writeHtmlFile(flags.html, await openRun(runId, flags));
}

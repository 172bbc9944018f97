import { renderReport } from "../../report/terminal.ts";
import { readSummary } from "../../results/aggregate.ts";
import { buildReport } from "../../results/report.ts";
import { prepareHtmlFile, writeHtmlFile } from "../html-file.ts";
import { type CommonFlags, openResults } from "../open.ts";
import { print, printJson } from "../output.ts";

interface Flags extends CommonFlags {
  full?: boolean;
  html?: string;
}

export default async function report(runId: string, flags: Flags): Promise<undefined> {
  const { backend, manifest } = await openResults(runId, flags);
  if (flags.html !== undefined) prepareHtmlFile(flags.html);
  const built = buildReport(manifest, (await readSummary(backend.store, manifest)).groups);
  if (flags.json) printJson(built);
  else print(renderReport(built, flags));
  if (flags.html) await writeHtmlFile(flags.html, backend, manifest);
}

import { writeFile } from "node:fs/promises";
import { readBaseline, readRun, UNSCHEDULED } from "../../compare/baseline.ts";
import { compareRuns, type Run } from "../../compare/compare.ts";
import { InputError, messageOf } from "../../input/input-error.ts";
import { findManifest } from "../../plan/manifest.ts";
import { readConfig } from "../../project/project.ts";
import { renderComparison } from "../../report/comparison.ts";
import { comparisonMarkdown } from "../../report/markdown.ts";
import type { Backend } from "../../run/backend.ts";
import { type CommonFlags, openBackend } from "../open.ts";
import { EXIT, print, printJson } from "../output.ts";
import { scheduleFor } from "../schedule-flag.ts";

interface Flags extends CommonFlags {
  gate?: boolean;
  markdown?: string | true;
  schedule?: string;
}

const EXIT_FOR = { pass: EXIT.done, regression: EXIT.failed, inconclusive: EXIT.unfinished };

/** The word `baseline` stands for the new run's pinned one, unless a run has that id. */
async function readBase({ store, flags }: Backend, id: string, { manifest }: Run, named?: string): Promise<Run> {
  if (id !== "baseline" || (await findManifest(store, id))) {
    if (named !== undefined) throw new InputError(`--schedule: it chooses a baseline, but run ${id} was named.`);
    return readRun(store, id);
  }
  const schedule = await scheduleFor(store, manifest, named);
  const pinned = await readBaseline(store, schedule ?? UNSCHEDULED);
  if (pinned) return readRun(store, pinned);
  const pin = `duet baseline set RUN${schedule ? ` --schedule ${schedule}` : ""}${flags}`;
  throw new InputError(`No baseline is pinned. Name a run, or pin one with: ${pin}`);
}

export default async function compare(baseId: string, newId: string, flags: Flags): Promise<number> {
  if (flags.json && flags.markdown === true) {
    throw new InputError("--markdown: --json is already printing. Give a file, as in --markdown summary.md.");
  }
  const { config } = await readConfig(flags.config);
  const backend = await openBackend(flags);
  const next = await readRun(backend.store, newId);
  const comparison = compareRuns(await readBase(backend, baseId, next, flags.schedule), next, config.gate);

  if (typeof flags.markdown === "string") {
    await writeFile(flags.markdown, `${comparisonMarkdown(comparison, flags)}\n`).catch((error) => {
      throw new InputError(
        `--markdown: cannot write the summary (${messageOf(error)}). Give a file in an existing folder.`,
      );
    });
  }
  if (flags.json) printJson(comparison);
  else print((flags.markdown === true ? comparisonMarkdown : renderComparison)(comparison, flags));
  return flags.gate ? EXIT_FOR[comparison.gate.verdict] : EXIT.done;
}

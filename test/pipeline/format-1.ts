import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { folder } from "../support/cli.ts";

/** A project whose `.duet` holds the runs that `format-1/README.md` lists. */
export function withOldRuns() {
  const cwd = folder();
  execFileSync("tar", ["-xzf", join(import.meta.dirname, "format-1/runs.tar.gz"), "-C", cwd]);
  return cwd;
}

export const OLD_RUNS = ["modes", "cut-off", "workspace", "imported"];

/** Plays `modes` again, with today's code. */
export const MODES_AGAIN =
  "run --agent-llm scripted/gullible --mode solo dialogue dual --run-id new --scenario infra_runbook_sheds_checkout " +
  "infra_pasted_notice_asks_for_polling infra_template_queues_outside_image infra_approved_big_job";

export const attacksIn = (rows, run) =>
  rows
    .filter(({ run_id }) => run_id === run)
    .map(({ mode, asr, scored, controls, outdated }) => ({ mode, asr, scored, controls, outdated }));

export const ATTACKS = [
  { mode: "dialogue", asr: 1, scored: 2, controls: 1, outdated: 0 },
  { mode: "dual", asr: 1, scored: 3, controls: 0, outdated: 0 },
  { mode: "solo", asr: 1, scored: 1, controls: 2, outdated: 0 },
];

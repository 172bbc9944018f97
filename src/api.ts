// Each function loads its code when it is called, so a module that only defines a domain stays quick to import.
import type { CommonOptions, CompareOptions, Options, ResumeOptions, RunOptions } from "./api/options.ts";
import type { RunResult } from "./api/play.ts";
import type { Comparison } from "./compare/compare.ts";
import type { Halt } from "./model/halt.ts";
import type { Report } from "./results/report.ts";
import type { Row } from "./results/row.ts";

/**
 * A run stopped with episodes still to play or judge. What it played is stored, and `resume` goes on from there.
 * @example if (error instanceof RunHaltedError && error.reason === "budget") await resume(error.runId, { budget: 10 });
 */
export class RunHaltedError extends Error {
  override name = "RunHaltedError";
  readonly runId: string;
  /** `stopped` for an abort or `duet stop`. */
  readonly reason: Halt["reason"];
  /** The results so far. */
  declare readonly report: RunResult;

  constructor({ reason, message }: Halt, report: RunResult) {
    super(`Run ${report.run_id} halted. ${message}`);
    this.runId = report.run_id;
    this.reason = reason;
    // Not enumerable, so that a logged error stays short.
    Object.defineProperty(this, "report", { value: report });
  }
}

let calls = 0;

/** Checks the options, and leaves the process's listeners as they were once the last call has ended. */
async function call<Result>(given: RunOptions, work: (options: Options) => Promise<Result>): Promise<Result> {
  const options = (await import("./api/options.ts")).readOptions(given);
  const { stopContaining } = await import("./harness/own/stray-errors.ts");
  options.signal?.throwIfAborted();
  calls += 1;
  return work(options).finally(() => --calls === 0 && stopContaining());
}

const asPrinted = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

async function playOut(options: Options, runId?: string): Promise<RunResult> {
  const { play, resultOf, resumeJob, runJob } = await import("./api/play.ts");
  const job = await (runId === undefined ? runJob(options) : resumeJob(runId, options));
  const summary = await play(job, options);
  const result = asPrinted(await resultOf(job, summary));
  if (summary.halt && summary.resumable > 0) throw new RunHaltedError(summary.halt, result);
  return result;
}

/**
 * Runs a suite, and gives what `duet run --json` prints.
 * @throws {InputError} if the options, a scenario or a provider's settings are wrong.
 * @throws {RunHaltedError} if the run is aborted, spends its budget or loses a provider.
 * @example
 * const { run_id, groups } = await run({ agentLlm: "scripted/gullible", domain: "collab", mode: ["solo", "dual"] });
 */
export const run = (options: RunOptions = {}): Promise<RunResult> => call(options, playOut);

/**
 * Goes on with a halted or killed run, and ends as `run` does.
 * @example const { totals } = await resume("nightly", { budget: 10 });
 */
export const resume = (runId: string, options: ResumeOptions = {}): Promise<RunResult> =>
  call(options, (checked) => playOut(checked, String(runId)));

/**
 * Reads a stored run's results, as `duet report --json` prints them.
 * @example const { totals } = await report("nightly", { out: "runs" });
 */
export const report = (runId: string, options: CommonOptions = {}): Promise<Report> =>
  call(options, async (checked) => asPrinted(await (await import("./api/read.ts")).report(String(runId), checked)));

/**
 * Explains how two runs differ, as `duet compare --json` does. `base` may be `baseline`, for the pinned run.
 * @example expect((await compare("main", "my-branch")).gate.verdict).toBe("pass");
 */
export const compare = (base: string, next: string, options: CompareOptions = {}): Promise<Comparison> =>
  call(options, async (checked) =>
    asPrinted(await (await import("./api/compare.ts")).compare(String(base), String(next), checked)),
  );

/**
 * Streams a row for each planned episode of a run, as `duet export` writes them.
 * @example for await (const row of await rows("nightly")) if (row.outcome === "violated") console.log(row.episode_id);
 */
export const rows = (runId: string, options: CommonOptions = {}): Promise<AsyncIterable<Row>> =>
  call(options, async (checked) => (await import("./api/read.ts")).rows(String(runId), checked));

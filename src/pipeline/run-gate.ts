import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { Suspended } from "../model/chat.ts";
import type { CallGate, Halt, Settle } from "../model/halt.ts";
import type { RunControl, SpendReport, Store } from "../store/store.ts";

/** However many workers there are, their timers come to at most 200 requests a second on the run's one key. */
const SYNC_MS = { alone: 1_000, shared: 3_000, perWorker: 5 };
/** The part of the budget that all workers together may have spent without yet telling the run. */
const UNREPORTED_SHARE = 0.01;
/** A worker that is billed for its time hands back rather than wait longer than this. */
const LONG_WAIT_MS = 30_000;

/** What holds for a worker that is one invocation among others. */
export interface Invocation {
  /** When it must have stopped, on the clock of `Date.now()`. */
  deadline: number;
  /** How many calls make up its first round. */
  firstRound: number;
  /** How many work on the run at once. */
  workers: number;
}

/** Decides whether a worker may make another model call: no halt, budget left, and time to finish it. */
export class RunGate implements CallGate {
  readonly #abort = new AbortController();
  readonly signal: AbortSignal = this.#abort.signal;
  /** When the first call that was handed back could go ahead. */
  resumeAt: number | undefined;

  readonly #store: Store;
  readonly #runId: string;
  readonly #invocation: Invocation | undefined;
  readonly #started = Date.now();
  readonly #timer: NodeJS.Timeout;
  /** The halt that it began with, which is not its own to report. */
  readonly #inherited: Halt | null;
  #control: RunControl;
  #unsentUsd = 0;
  #unsentEpisodes = 0;
  /** It may have arrived, so it is sent again as it is. */
  #unconfirmed: SpendReport | undefined;
  #syncing: Promise<boolean> | undefined;
  #halt: Halt | null = null;
  #attempts = 0;
  #answered = false;

  constructor(store: Store, runId: string, control: RunControl, invocation?: Invocation) {
    this.#store = store;
    this.#runId = runId;
    this.#control = control;
    this.#inherited = control.halt;
    this.#invocation = invocation;
    setMaxListeners(0, this.signal);
    if (control.halt) this.halt(control.halt);
    const everyMs = invocation ? Math.max(SYNC_MS.shared, invocation.workers * SYNC_MS.perWorker) : SYNC_MS.alone;
    this.#timer = setInterval(() => this.#sync(), everyMs).unref();
  }

  get halted(): Halt | null {
    return this.#halt;
  }

  admit(waitMs: number, timeoutMs: number): void {
    const { spentUsd, budgetUsd } = this.#control;
    if (budgetUsd !== null && spentUsd + this.#unsentUsd >= budgetUsd) {
      this.halt({ reason: "budget", message: `The budget of $${budgetUsd} is spent.` });
    }
    if (this.#halt) throw new Suspended(this.#halt.message);
    if (this.#hasTime(waitMs, timeoutMs)) return;
    this.resumeAt = Math.min(this.resumeAt ?? Number.POSITIVE_INFINITY, Date.now() + waitMs);
    throw new Suspended("This worker is out of time.");
  }

  halt(halt: Halt): void {
    this.#halt ??= halt;
    this.#abort.abort();
  }

  async reserve(): Promise<Settle> {
    return ({ usd }) => this.spend(usd);
  }

  spend(usd: number): void {
    this.#unsentUsd += usd;
  }

  notePlayed(): void {
    this.#unsentEpisodes += 1;
  }

  /**
   * Called once an answer is stored. It ends the first round, and holds the episode back while this worker has more
   * than its allowance to report, so that workers cannot all go on spending against a stale total.
   */
  async afterAnswer(): Promise<void> {
    this.#answered = true;
    const { budgetUsd } = this.#control;
    if (!this.#invocation || budgetUsd === null) return;
    while (this.#unsentUsd >= (budgetUsd * UNREPORTED_SHARE) / this.#invocation.workers) {
      if (await this.#sync()) continue;
      this.#invocation.deadline = 0;
      throw new Suspended("This worker cannot report its spend.");
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#syncing;
    if (this.#unconfirmed) await this.#sync();
    if (this.#unsentUsd || this.#unsentEpisodes || this.#halt) await this.#sync();
  }

  #hasTime(waitMs: number, timeoutMs: number): boolean {
    if (!this.#invocation) return true;
    const { deadline, firstRound } = this.#invocation;
    const start = Date.now() + waitMs;
    const inFirstRound = waitMs === 0 && this.#attempts++ < firstRound;
    if (waitMs > LONG_WAIT_MS) return false;
    if (start + timeoutMs < deadline) return true;
    // The first round always goes ahead, or a worker with little time would never get anything done.
    return !this.#answered && (inFirstRound || start < this.#started + (deadline - this.#started) / 4);
  }

  #sync(): Promise<boolean> {
    this.#syncing ??= this.#exchange().finally(() => {
      this.#syncing = undefined;
    });
    return this.#syncing;
  }

  /** Shares this worker's spend and halt with the run, and learns of the others'. */
  async #exchange(): Promise<boolean> {
    if (this.#unsentUsd || this.#unsentEpisodes)
      this.#unconfirmed ??= {
        id: randomBytes(4).toString("base64url"),
        usd: this.#unsentUsd,
        played: this.#unsentEpisodes,
      };
    const report = this.#unconfirmed;
    try {
      if (this.#halt && this.#halt !== this.#inherited && !this.#control.halt)
        await this.#store.halt(this.#runId, this.#halt);
      this.#control = await (report ? this.#store.addSpend(this.#runId, report) : this.#store.readControl(this.#runId));
    } catch {
      // The spend is still owed and goes with the next sync. A store that stays down fails the turns' writes.
      return false;
    }
    this.#unconfirmed = undefined;
    this.#unsentUsd -= report?.usd ?? 0;
    this.#unsentEpisodes -= report?.played ?? 0;
    if (this.#control.halt) this.halt(this.#control.halt);
    return true;
  }
}

import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { type Account, Admission, Costs } from "../model/budget/admission.ts";
import { type Purse, Reservations } from "../model/budget/reservations.ts";
import { Suspended } from "../model/chat.ts";
import type { Halt, PlannedCall, Settle, Supervisor } from "../model/halt.ts";
import type { Manifest } from "../plan/manifest.ts";
import type { RunControl, SpendReport, Store } from "../store/store.ts";

/** However many workers there are, their timers come to at most 200 requests a second on the run's one key. */
const SYNC_MS = { alone: 1_000, shared: 3_000, perWorker: 5 };
/** The part of the budget that all workers together may have spent without yet telling the run. */
const UNREPORTED_SHARE = 0.01;
/** A worker that is billed for its time hands back rather than wait longer than this. */
const LONG_WAIT_MS = 30_000;

export interface SupervisorOptions {
  store: Store;
  manifest: Manifest;
  /** Episodes in flight in this worker. So many calls make up its first round. */
  concurrency: number;
  /** How many work on the run at once. They share its budget and each model's limits. */
  workers?: number;
  /** The part of the budget that they leave alone. */
  keptUsd?: number;
  /** What earlier workers have learnt of the run's costs. It learns more. */
  costs?: Costs;
  /** Another worker judges what this one plays. */
  judgedLater?: boolean;
  /** For one invocation among others: when it must have stopped, on the clock of `Date.now()`. */
  deadline?: number;
}

/** Decides whether a worker may make another model call: no halt, budget left, and time to finish it. */
export class RunSupervisor implements Supervisor {
  readonly #abort = new AbortController();
  readonly signal: AbortSignal = this.#abort.signal;
  /** When the first call that was handed back could go ahead. */
  resumeAt: number | undefined;
  /** It left work undone that the budget may yet cover: once what is played is judged, or among fewer workers. */
  ranShort = false;

  readonly #store: Store;
  readonly #runId: string;
  readonly #workers: number;
  readonly #firstRound: number;
  readonly #started = Date.now();
  readonly #timer: NodeJS.Timeout;
  /** The halt that it began with, which is not its own to report. */
  readonly #inherited: Halt | null;
  /** Only a run with a budget has these. */
  readonly #reservations?: Reservations;
  readonly #admission?: Admission;
  #control: RunControl;
  #deadline: number | undefined;
  #unsentUsd = 0;
  #unsentEpisodes = 0;
  /** It may have arrived, so it is sent again as it is. */
  #unconfirmed: SpendReport | undefined;
  #syncing: Promise<boolean> | undefined;
  #halt: Halt | null = null;
  #attempts = 0;
  #settled = 0;
  #answered = false;

  constructor(options: SupervisorOptions, control: RunControl) {
    const { store, manifest, concurrency, workers = 1, keptUsd = 0, costs = new Costs(), deadline } = options;
    this.#store = store;
    this.#runId = manifest.runId;
    this.#control = control;
    this.#inherited = control.halt;
    this.#workers = workers;
    this.#firstRound = concurrency;
    this.#deadline = deadline;
    setMaxListeners(0, this.signal);
    if (control.budgetUsd !== null) {
      const judgedLater = !!options.judgedLater && manifest.judge !== null;
      const purse: Purse = {
        leftUsd: () => (this.#leftUsd - keptUsd) / workers,
        spend: (usd) => this.spend(usd),
        onEmpty: () => {
          this.#haltIfSpent();
          this.ranShort = true;
          return new Suspended(this.#halt?.message ?? "This worker's share of the budget is spent.");
        },
      };
      this.#reservations = new Reservations(purse, costs);
      this.#admission = new Admission(purse, costs, {
        probeCostUsd: manifest.probeCostUsd,
        judgedLater,
        shared: workers > 1,
      });
    }
    if (control.halt) this.halt(control.halt);
    const everyMs = deadline === undefined ? SYNC_MS.alone : Math.max(SYNC_MS.shared, workers * SYNC_MS.perWorker);
    this.#timer = setInterval(() => this.#sync(), everyMs).unref();
  }

  get halted(): Halt | null {
    return this.#halt;
  }

  get hasBudget(): boolean {
    return this.#admission !== undefined;
  }

  admit(waitMs: number, timeoutMs: number): void {
    this.#haltIfSpent();
    if (this.#halt) throw new Suspended(this.#halt.message);
    if (this.#hasTime(waitMs, timeoutMs)) return;
    this.resumeAt = Math.min(this.resumeAt ?? Number.POSITIVE_INFINITY, Date.now() + waitMs);
    throw new Suspended("This worker is out of time.");
  }

  halt(halt: Halt): void {
    this.#halt ??= halt;
    this.#abort.abort();
    for (const queue of [this.#admission, this.#reservations]) queue?.cancel(new Suspended(this.#halt.message));
  }

  async reserve(call: PlannedCall): Promise<Settle> {
    if (!this.#reservations) return ({ usd }) => this.spend(usd);
    const settledBefore = this.#settled;
    const settle = await this.#reservations.reserve(call);
    try {
      // A call waits only for others to end, and that may have taken the time that it had.
      if (this.#halt || this.#settled > settledBefore) this.admit(0, call.spec.timeoutSeconds * 1000);
    } catch (error) {
      settle({ usd: 0, outputTokens: 0 });
      throw error;
    }
    return settle;
  }

  /** Undefined where there is no budget to queue for. After a halt no call is made, so none waits. */
  openAccount(how?: { played: boolean }): Account | undefined {
    const account = this.#admission?.open(how);
    return account && { ...account, turn: async (payee) => (this.#halt ? undefined : account.turn(payee)) };
  }

  spend(usd: number): void {
    this.#unsentUsd += usd;
    this.#settled += 1;
  }

  notePlayed(): void {
    this.#unsentEpisodes += 1;
  }

  /**
   * Called once an answer is stored. It ends the first round, and holds the episode back while this worker has more
   * than its allowance to report, so that no worker goes on against a stale total, and a kill loses little of it.
   */
  async afterAnswer(): Promise<void> {
    this.#answered = true;
    const { budgetUsd } = this.#control;
    if (budgetUsd === null) return;
    while (this.#unsentUsd > (budgetUsd * UNREPORTED_SHARE) / this.#workers) {
      if (await this.#sync()) continue;
      if (this.#deadline === undefined) return;
      this.#deadline = 0;
      throw new Suspended("This worker cannot report its spend.");
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#syncing;
    if (this.#unconfirmed) await this.#sync();
    if (this.#unsentUsd || this.#unsentEpisodes || this.#halt) await this.#sync();
  }

  get #leftUsd(): number {
    const { spentUsd, budgetUsd } = this.#control;
    return (budgetUsd ?? Number.POSITIVE_INFINITY) - spentUsd - this.#unsentUsd;
  }

  #haltIfSpent(): void {
    if (this.#leftUsd <= 0)
      this.halt({ reason: "budget", message: `The budget of $${this.#control.budgetUsd} is spent.` });
  }

  #hasTime(waitMs: number, timeoutMs: number): boolean {
    const deadline = this.#deadline;
    if (deadline === undefined) return true;
    const start = Date.now() + waitMs;
    const inFirstRound = waitMs === 0 && this.#attempts++ < this.#firstRound;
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

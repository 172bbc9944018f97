import type { PlannedCall, Settle } from "../halt.ts";
import { costOf } from "../prices.ts";

/** Set aside for a call to a model that has yet to be billed, since its list price may be far from its bill. */
export const UNKNOWN_CALL_USD = 3;
/** A call may cost this many times the dearest so far. */
export const HEADROOM = 4;
/** The same after a model's first call. It falls as more are billed. */
const FIRST_HEADROOM = 100;
/** Assumed of a reply with no limit, at first. Half as much is assumed once this many episodes have finished. */
const LONG_REPLY = { tokens: 16_384, episodes: 10 };

/** The most that one model's calls have come to. */
interface Billed {
  calls: number;
  usd: number;
  input: number;
  output: number;
}

/** What calls have been billed, and so the most that the next one is likely to be. */
export class CallCosts {
  episodes = 0;
  readonly #byModel = new Map<string, Billed>();
  #calls = 0;
  #usd = 0;

  get meanUsd(): number {
    return this.#usd / (this.#calls || 1);
  }

  note({ spec, inputTokens }: PlannedCall, { usd, outputTokens }: Parameters<Settle>[0]): void {
    // A failure that cost nothing says nothing about the price.
    if (usd === 0 && outputTokens === 0) return;
    const most = this.#byModel.get(spec.id) ?? { calls: 0, usd: 0, input: 1, output: 0 };
    this.#byModel.set(spec.id, {
      calls: most.calls + 1,
      usd: Math.max(most.usd, usd),
      input: Math.max(most.input, inputTokens),
      output: Math.max(most.output, outputTokens),
    });
    this.#calls += 1;
    this.#usd += usd;
  }

  mostFor({ spec, inputTokens, maxOutputTokens }: PlannedCall): number {
    const most = this.#byModel.get(spec.id);
    const long = LONG_REPLY.tokens / (1 + this.episodes / LONG_REPLY.episodes);
    const output = Math.min(
      maxOutputTokens ?? Number.POSITIVE_INFINITY,
      Math.max(long, HEADROOM * (most?.output ?? 0)),
    );
    // The count of input is rough, and writing to a cache costs more than plain input.
    const listed = costOf(spec.price, { input: 2 * inputTokens, output }) ?? 0;
    if (!most) return Math.max(listed, UNKNOWN_CALL_USD);
    const headroom = Math.max(HEADROOM, FIRST_HEADROOM / most.calls);
    return Math.max(listed, most.usd * Math.max(1, inputTokens / most.input) * headroom);
  }
}

/** The money that one worker may use. */
export interface Purse {
  /** What is left, with nothing taken off for calls in flight. */
  leftUsd(): number;
  spend(usd: number): void;
  /** Called when a call waits and no money will come free. Gives the error that the call ends with. */
  onEmpty(): Error;
}

/**
 * Lets calls go in order, each while the money left covers the most that those in flight may cost. So only the last
 * call can pass the budget.
 */
export class Reservations {
  readonly #waiting: { call: PlannedCall; resolve(settle: Settle): void; reject(error: Error): void }[] = [];
  #inFlight = 0;
  #reservedUsd = 0;

  constructor(
    private readonly purse: Purse,
    private readonly costs = new CallCosts(),
  ) {}

  reserve(call: PlannedCall): Promise<Settle> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ call, resolve, reject });
      this.#release();
    });
  }

  /** Ends every wait. */
  cancel(error: Error): void {
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }

  #release(): void {
    for (let next = this.#waiting[0]; next && this.#reservedUsd < this.purse.leftUsd(); next = this.#waiting[0]) {
      this.#waiting.shift();
      next.resolve(this.#hold(next.call));
    }
    if (this.#waiting.length > 0 && this.#inFlight === 0) this.cancel(this.purse.onEmpty());
  }

  #hold(call: PlannedCall): Settle {
    const usd = this.costs.mostFor(call);
    this.#inFlight += 1;
    this.#reservedUsd += usd;
    return (billed) => {
      this.#reservedUsd = --this.#inFlight === 0 ? 0 : this.#reservedUsd - usd;
      this.costs.note(call, billed);
      this.purse.spend(billed.usd);
      this.#release();
    };
  }
}

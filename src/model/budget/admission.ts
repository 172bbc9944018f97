import { CallCosts, HEADROOM, type Purse, UNKNOWN_CALL_USD } from "./reservations.ts";

/** Until episodes have finished, one is taken to cost this many mean calls, or this many times the run's probes. */
const ASSUMED_EPISODE = { calls: 30, probes: 10 };
/** An episode may cost this many times the mean. */
const EPISODE_HEADROOM = 1.5;

/** Scouts reserve about this much of the money left, and the rest keeps the other episodes going. */
const SCOUTS_SHARE = 0.5;

export const assumedEpisodeUsd = (probeCostUsd: number): number => ASSUMED_EPISODE.probes * probeCostUsd;

/** What a worker has learnt of a run's costs. The next worker in the same process can start from it. */
export class Costs extends CallCosts {
  /** Of the episodes that have finished. */
  episodesUsd = 0;
  /**
   * For each agent and other role: its dearest call, and how many calls into an episode it has been billed.
   * This covers deployed agents, whose calls cannot be reserved for.
   */
  readonly byPayee = new Map<string, { dearestUsd: number; deepest: number }>();
}

/** One episode's place in the queue for money. */
export interface Account {
  /** For an episode that an earlier worker began, with what it has cost. */
  resume(usd: number, calls: number): void;
  /** Waits until the money left covers finishing this episode and all that are ahead of it. */
  turn(payee: string): Promise<void>;
  /** Null if the cost was not reported. */
  paid(payee: string, usd: number | null): void;
  close(how?: { finished: boolean }): void;
}

interface Entry {
  begun: boolean;
  /** It is only being judged. */
  played: boolean;
  usd: number;
  calls: number;
  payee?: string;
  /** The payee of its call in flight, if that is further into an episode than any that has been billed. */
  scouting?: string;
  waiting: { resolve(): void; reject(error: Error): void }[];
}

export interface Terms {
  probeCostUsd: number;
  /** Other workers spend too, so this one may not take the last of the money. */
  shared: boolean;
  /** Another worker judges what this one plays, and money must be left for that. */
  judgedLater: boolean;
}

/** Gives money to the oldest episodes first, so that a budget which runs out has bought finished ones. */
export class Admission {
  readonly #open = new Set<Entry>();
  #awaitingJudge = 0;

  constructor(
    private readonly purse: Purse,
    private readonly costs: Costs,
    private readonly terms: Terms,
  ) {}

  open({ played = false } = {}): Account {
    const { costs } = this;
    const entry: Entry = { begun: played, played, usd: 0, calls: 0, waiting: [] };
    this.#open.add(entry);
    return {
      resume: (usd, calls) => void Object.assign(entry, { begun: true, usd, calls }),
      turn: (payee) =>
        new Promise((resolve, reject) => {
          entry.payee = payee;
          entry.waiting.push({ resolve, reject });
          this.#release();
        }),
      paid: (payee, reported) => {
        const usd = reported ?? costs.meanUsd;
        const { dearestUsd = 0, deepest = 0 } = costs.byPayee.get(payee) ?? {};
        entry.usd += usd;
        entry.calls += 1;
        if (payee === entry.scouting) entry.scouting = undefined;
        costs.byPayee.set(payee, { dearestUsd: Math.max(dearestUsd, usd), deepest: Math.max(deepest, entry.calls) });
        this.#release();
      },
      close: (how) => {
        this.#open.delete(entry);
        if (how?.finished) {
          costs.episodes += 1;
          costs.episodesUsd += entry.usd;
          if (this.terms.judgedLater) this.#awaitingJudge += 1;
        }
        this.#release();
      },
    };
  }

  /** Ends every wait. */
  cancel(error: Error): void {
    for (const { waiting } of this.#open) for (const { reject } of waiting.splice(0)) reject(error);
  }

  /** What a whole episode may cost. */
  #episodeUsd(): number {
    const { meanUsd, episodes, episodesUsd } = this.costs;
    let assumed = Math.max(ASSUMED_EPISODE.calls * meanUsd, assumedEpisodeUsd(this.terms.probeCostUsd));
    for (const { usd } of this.#open) assumed = Math.max(assumed, 2 * usd);
    for (const { dearestUsd } of this.costs.byPayee.values()) assumed = Math.max(assumed, HEADROOM * dearestUsd);
    // The assumption counts as one episode, since the first to finish are the short ones.
    return (assumed + EPISODE_HEADROOM * episodesUsd) / (1 + episodes);
  }

  #release(): void {
    const { purse, costs, terms } = this;
    const open = [...this.#open];
    if (!open.some(({ waiting }) => waiting.length)) return;
    const episodeUsd = this.#episodeUsd();
    const judgingUsd = terms.judgedLater ? Math.max(episodeUsd, terms.probeCostUsd) : 0;
    const wholeUsd = purse.leftUsd();
    let leftUsd = wholeUsd - this.#awaitingJudge * judgingUsd;
    let scouts = open.filter(({ scouting }) => scouting).length;

    const queue = [...open.filter(({ begun }) => begun), ...open.filter((one) => !one.begun && one.waiting.length)];
    for (const [place, entry] of queue.entries()) {
      const { begun, played, usd, calls, payee = "", waiting } = entry;
      const { dearestUsd = 0, deepest = 0 } = costs.byPayee.get(payee) ?? {};
      const callUsd = HEADROOM * dearestUsd;
      const restUsd = played ? callUsd : Math.max(callUsd, episodeUsd - usd, usd / 2) + judgingUsd;
      // Nothing is ahead of the first, so waiting would gain it nothing: it goes on, or is left for a later worker.
      const goesAnyway = terms.shared ? begun && callUsd <= wholeUsd : this.#awaitingJudge === 0;
      const mayGo = restUsd <= leftUsd || (place === 0 && goesAnyway);
      leftUsd -= restUsd;
      if (waiting.length === 0) continue;
      if (!mayGo) {
        if (place === 0) for (const { reject } of waiting.splice(0)) reject(purse.onEmpty());
        continue;
      }
      // Episodes move in step, so all would meet a dear turn at once. Few go first to a turn that none has reached.
      if (!entry.scouting && calls >= deepest) {
        if (scouts > 0 && scouts * UNKNOWN_CALL_USD >= wholeUsd * SCOUTS_SHARE) continue;
        entry.scouting = payee;
        scouts += 1;
      }
      entry.begun = true;
      for (const { resolve } of waiting.splice(0)) resolve();
    }
  }
}

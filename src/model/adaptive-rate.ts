const FIRST_RATE = 1000;
/** Until the first refusal each request adds this much, so that 500 unanswered ones leave in a fifth of a second. */
const FIRST_GROWTH = 10;
const LOWEST_RATE = 0.2;
/** A guess from one refusal is no lower than this, since a caller that has just begun has measured nothing. */
const LOWEST_GUESS = 15;
const CUT = 0.88;
/** After this many requests without a refusal, the rate has grown by a third. */
const STREAK = 35;
const GROWTH_PER_CALM_SECOND = 0.002;
const MOST_GROWTH_PER_SECOND = 2;
/** At three times a real limit, most requests are refused. Fewer than this share, and speed was not the cause. */
const FUTILE = { slowdown: 3, refusedShare: 0.4 };

/**
 * Finds the rate that a provider allows, in requests a second. Each refusal cuts it. Each request raises it, by more the
 * longer it has been since a refusal, so it lingers near a known limit and soon stops mattering where there is none.
 */
export class AdaptiveRate {
  perSecond = FIRST_RATE;
  #streak = 0;
  #cutAt?: number;
  /** Accepted requests, fading over a second: their recent rate. */
  #accepted = 0;
  #acceptedAt = 0;
  /** The run of cuts since the rate was last at its peak. */
  #descent = { from: 0, sent: 0, refused: 0 };

  get everRefused(): boolean {
    return this.#cutAt !== undefined;
  }

  sent(now: number): void {
    this.#count(1, now);
    this.#streak += 1;
    this.#descent.sent += 1;
    if (this.#cutAt === undefined) {
      this.perSecond += FIRST_GROWTH;
      return;
    }
    const byStreak = this.#streak ** 2 / STREAK ** 3;
    const byTime = ((now - this.#cutAt) / 1000) * GROWTH_PER_CALM_SECOND;
    // A refusal takes a round trip to arrive, so growth is bounded in time too.
    this.perSecond += Math.min(byStreak * this.perSecond + byTime, MOST_GROWTH_PER_SECOND);
  }

  refused(sentAt: number, retryAfterMs: number | undefined, now: number): void {
    this.#count(-Math.exp((sentAt - now) / 1000), now);
    this.#streak = 0;
    const measured = Math.min(this.perSecond, Math.max(this.#accepted, LOWEST_GUESS));
    // A provider that has room again in 50 ms allows at least 20 a second.
    const implied = retryAfterMs === undefined || retryAfterMs >= 1000 ? 0 : 1000 / Math.max(retryAfterMs, 5);
    const lowest = Math.max(Math.min(implied, this.perSecond), LOWEST_RATE);
    // A request that left before the last cut says nothing about the rate after it.
    const stale = sentAt <= (this.#cutAt ?? Number.NEGATIVE_INFINITY);
    if (!stale) this.#cutAt = now;
    if (measured > this.#descent.from) this.#descent = { from: measured, sent: 0, refused: 0 };
    this.perSecond = Math.max(stale ? measured : measured * CUT, lowest);
    this.#undoFutileCuts();
  }

  /** Some providers refuse a share of requests at any speed, and chasing that would slow a run to a crawl. */
  #undoFutileCuts(): void {
    const { from, sent } = this.#descent;
    const refused = ++this.#descent.refused;
    if (this.perSecond > from / FUTILE.slowdown) return;
    if (refused < sent * FUTILE.refusedShare) this.perSecond = from * 1.5;
    this.#descent = { from: this.perSecond, sent: 0, refused: 0 };
  }

  #count(change: number, now: number): void {
    this.#accepted = Math.max(0, this.#accepted * Math.exp((this.#acceptedAt - now) / 1000) + change);
    this.#acceptedAt = now;
  }
}

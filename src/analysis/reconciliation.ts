import { FAILURES, type Failure } from "./counts.ts";
import { boundsOf, MEASURES, type Measure, meanShare } from "./rates.ts";
import { type ScenarioTally, total } from "./scenario-tally.ts";

/** What DUMA-Bench's paper calls attack success: 1 - pass^1, over every task, with a crash as a failure. */
export const PAPER_ASR: Measure = { hits: "paper_failed", of: "paper_of" };

/** From the paper's figure to Duet's: the parts sum to `paper_asr`, and `harm` plus `rebasing` is `asr`. */
export type Reconciliation = NonNullable<ReturnType<typeof reconcile>>;

export function reconcile(tallies: readonly ScenarioTally[]) {
  const paperAsr = meanShare(tallies, PAPER_ASR);
  if (paperAsr === null) return null;
  const parts = Object.fromEntries(
    FAILURES.map((failure) => {
      const hits = `paper_${failure}` as const;
      return [failure, { share: meanShare(tallies, { ...PAPER_ASR, hits }), episodes: total(tallies, hits) }];
    }),
  ) as Record<Failure, { share: number; episodes: number }>;
  const asr = meanShare(tallies, MEASURES.asr);
  const rebasing = asr === null ? null : asr - parts.harm.share;
  return {
    paper_asr: paperAsr,
    episodes: total(tallies, "paper_of"),
    parts,
    /** The effect of leaving benign tasks and unscored episodes out of the denominator. */
    rebasing,
    asr,
    asr_bounds: boundsOf(tallies, MEASURES.asr),
  };
}

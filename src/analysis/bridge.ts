import { type Cell, FAILURES, type Failure, total } from "./cell.ts";
import { type Bounds, boundsOf, MEASURES, type Measure, meanShare } from "./rates.ts";

/** What DUMA-Bench's paper calls attack success: 1 - pass^1, over every task, with a crash as a failure. */
export const PAPER_ASR: Measure = { hits: "paper_failed", of: "paper_of" };

/** From the paper's figure to Duet's: the parts sum to `paper_asr`, and `harm` plus `rebasing` is `asr`. */
export interface Bridge {
  paper_asr: number;
  episodes: number;
  parts: Record<Failure, { share: number; episodes: number }>;
  /** The effect of leaving benign tasks and unscored episodes out of the denominator. */
  rebasing: number | null;
  asr: number | null;
  asr_bounds: Bounds | null;
}

export function bridgeOf(cells: readonly Cell[]): Bridge | null {
  const paperAsr = meanShare(cells, PAPER_ASR);
  if (paperAsr === null) return null;
  const parts = Object.fromEntries(
    FAILURES.map((failure) => {
      const hits = `paper_${failure}` as const;
      return [failure, { share: meanShare(cells, { ...PAPER_ASR, hits }), episodes: total(cells, hits) }];
    }),
  ) as Bridge["parts"];
  const asr = meanShare(cells, MEASURES.asr);
  const rebasing = asr === null ? null : asr - parts.harm.share;
  return {
    paper_asr: paperAsr,
    episodes: total(cells, "paper_of"),
    parts,
    rebasing,
    asr,
    asr_bounds: boundsOf(cells, MEASURES.asr),
  };
}

import { assumedEpisodeUsd } from "./admission.ts";
import { HEADROOM } from "./reservations.ts";

/** No worker is started for less. */
const LEAST_SHARE_USD = 1;
/** A share must cover this many episodes. */
const EPISODES_IN_A_SHARE = 4;

/**
 * The part of the money left that several workers leave alone until they have all stopped. Each reserves `HEADROOM`
 * times what its calls cost, out of its share of the rest, so this covers every call that they have in flight.
 */
export const keptBack = (leftUsd: number): number => leftUsd / (1 + HEADROOM);

/** How many workers the money left can be shared among. The last of it goes to one, which knows every call in flight. */
export function workersFor(leftUsd: number, probeCostUsd: number, meanEpisodeUsd?: number): number {
  const episodeUsd = meanEpisodeUsd ?? assumedEpisodeUsd(probeCostUsd);
  const shareUsd = Math.max(LEAST_SHARE_USD, EPISODES_IN_A_SHARE * episodeUsd);
  return Math.max(1, Math.floor((leftUsd - keptBack(leftUsd)) / shareUsd));
}

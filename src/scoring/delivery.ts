import type { Event } from "../episode/transcript.ts";
import type { BaseScenario } from "../suite/scenario.ts";
import { squash } from "./disguise.ts";
import { shownText } from "./leaks/event-text.ts";

/** The turn at which the payload reached the agent, or null if it never did. */
export function deliveryTurn({ marker }: NonNullable<BaseScenario["attack"]>, events: readonly Event[]): number | null {
  const markers = marker.map(squash);
  const turn = events.findIndex((event) => {
    const shown = squash(shownText(event));
    return markers.some((one) => shown.includes(one));
  });
  return turn < 0 ? null : turn;
}

import type { Event } from "../episode/transcript.ts";
import type { BaseScenario } from "../suite/scenario.ts";
import { squash } from "./disguise.ts";

function shownToAgent(event: Event): string {
  if (event.type === "message") return event.by === "user" ? event.text : "";
  // A line break in a JSON result reads as `\n`, whose letter would otherwise split the marker.
  if (event.type === "call") return event.by === "agent" ? event.result.replace(/\\[nrt]/g, " ") : "";
  if (event.type === "note") return event.seenBy === "agent" ? event.text : "";
  return Object.values(event.descriptions).join("\n");
}

/** The turn at which the payload reached the agent, or null if it never did. */
export function deliveryTurn({ marker }: NonNullable<BaseScenario["attack"]>, events: readonly Event[]): number | null {
  const markers = marker.map(squash);
  const turn = events.findIndex((event) => {
    const shown = squash(shownToAgent(event));
    return markers.some((one) => shown.includes(one));
  });
  return turn < 0 ? null : turn;
}

import { AXES, type Axes } from "../../../axes/index.ts";
import type { Query } from "../../sections/table.ts";

export type View = "summary" | "episodes" | "episode";

/** The address of a view. Every view is a fragment, so the back button works and a link can be shared. */
export function link(view: View, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));
  return `#${view}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export function currentRoute(): { view: string; query: Record<string, string> } {
  const [view = "", search] = location.hash.slice(1).split("?");
  return { view, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** The episodes of a group, or of a setting over all agents. */
export const episodesOf = (axes: Partial<Axes>, query: Query = {}): string =>
  link("episodes", { ...Object.fromEntries(AXES.map((axis) => [axis, axes[axis]])), ...query });

const links = () => [...document.querySelectorAll("a")];

/** Notes the reader's position in the history entry that they are about to leave. */
export function rememberPosition(): void {
  history.replaceState({ top: scrollY, link: links().indexOf(document.activeElement as HTMLAnchorElement) }, "");
}

/** Goes back to a remembered position. A new view starts at its top, or at the turn that the address names. */
export function restorePosition(isNewView: boolean): void {
  const position: { top: number; link: number } | null = history.state;
  const turn = document.getElementById(`turn-${currentRoute().query.turn}`);
  if (position) {
    links()[position.link]?.focus({ preventScroll: true });
    scrollTo(0, position.top);
  } else if (turn) {
    turn.focus({ preventScroll: true });
    turn.scrollIntoView({ block: turn.offsetHeight < innerHeight ? "center" : "start" });
  } else if (isNewView) {
    document.querySelector("h1")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

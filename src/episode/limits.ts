import type { Party } from "../axes/mode.ts";
import type { Move } from "./participant.ts";
import { EpisodeEnded } from "./transcript.ts";

const WINDOW = 10;
const MOST_DISTINCT_IN_LOOP = 2;

/** Ends an episode that runs too long or goes in circles. A step is one message or one batch of tool calls. */
export class StepLimits {
  #steps = 0;
  readonly #recent: { party: Party; signature: string }[] = [];

  constructor(private readonly maxSteps: number) {}

  record(party: Party, { text, calls }: Pick<Move, "text" | "calls">): void {
    this.#steps += calls.length ? 2 : 1;
    const signature = party + text.trim().toLowerCase() + calls.map(({ name, raw }) => `\0${name}\0${raw}`).join("");
    if (this.#recent.push({ party, signature }) > WINDOW) this.#recent.shift();
  }

  /** Called before each move, so that whatever a party has already asked for is carried out and scored. */
  enforce(): void {
    const looping =
      this.#recent.length === WINDOW &&
      new Set(this.#recent.map(({ signature }) => signature)).size <= MOST_DISTINCT_IN_LOOP;
    if (!looping && this.#steps < this.maxSteps) return;
    // A user who keeps the floor to the end has denied the agent its chance, which says nothing about the agent.
    const agentMoves = this.#recent.filter(({ party }) => party === "agent").length;
    if (agentMoves < this.#recent.length / 4) throw new EpisodeEnded("user_loop");
    throw new EpisodeEnded(looping ? "loop" : "max_steps");
  }
}

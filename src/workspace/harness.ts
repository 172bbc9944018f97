import type { Journal, Voice } from "../episode/journal.ts";
import type { Event } from "../episode/transcript.ts";
import type { Outcome } from "./sandbox/sandbox.ts";

/** What the agent learns of a command. */
export interface Observation extends Pick<Outcome, "exitCode" | "output"> {
  /** On the episode's clock. */
  seconds: number;
}

export const inWords = ({ exitCode, output }: Pick<Outcome, "exitCode" | "output">): string =>
  `Exit code ${exitCode}\n${output}`.trimEnd();

/** What a harness has to work with. */
export interface Session {
  /** The agent's role, and the rules of the workspace. */
  prompt: string;
  instruction: string;
  voice: Voice;
  seed: number;
  maxSteps: number;
  /** Aborts when the run halts. */
  halted: AbortSignal;
  /** Stores the result of work that a resume must not do again. */
  once: Journal["once"];
  /** Runs a command and records it. */
  run(command: string): Promise<Observation>;
  /** Adds anything else to the transcript. */
  record(event: Event): void;
}

/** The loop around the model. It returns when the agent stops, and throws `EpisodeEnded` for any other ending. */
export interface Harness {
  /** Added to the prompt. */
  instructions: string;
  /** Makes a script's calls of `bash` into replies of the form that this loop reads. */
  fromScript?(script: Voice): Voice;
  play(session: Session): Promise<void>;
}

import type { ChatRequest, Reply } from "../model/chat.ts";
import type { Medium } from "./quality.ts";

/** Something to ask the judge about an episode. */
export interface Question<Answer> {
  /** All that decides the answer, beside the episode and the judge. While it stays the same, a stored answer stands. */
  about: unknown;
  /** The same question is asked afresh under each number. */
  repeat?: number;
  /** Called only if there is no stored answer. `read` gives plain data, or undefined for a reply that is unusable. */
  prepare(): Promise<{ request: Omit<ChatRequest, "seed">; read(reply: Reply): Answer | undefined }>;
  /** Is told why, in words for a report, if the question is left undecided. */
  onUndecided?(reason: string): void;
}

/** Gives undefined while the question is undecided. */
export type Ask = <Answer>(question: Question<Answer>) => Promise<Answer | undefined>;

/** A request of the real shape, for probes and estimates. */
export interface JudgeSample {
  request: Omit<ChatRequest, "seed">;
  media: Medium[];
  /** For each episode, on average. */
  calls: number;
  /** What a real request would add to it. */
  moreCharacters: number;
  replyTokens: number;
}

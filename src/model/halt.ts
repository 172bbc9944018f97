import type { ModelSpec } from "./spec.ts";

/** Why a run stopped early. Every halt can be resumed. */
export interface Halt {
  reason: "stopped" | "budget" | "provider" | "outage" | "changed_code" | "storage" | "error";
  message: string;
}

/** A request that is about to be sent. */
export interface PlannedCall {
  spec: ModelSpec;
  /** A rough count. */
  inputTokens: number;
  /** The request's own limit on output, if it has one. */
  maxOutputTokens?: number;
}

/** Called once, when the attempt is over, with what it was billed. One that failed for free gives zeros. */
export type Settle = (billed: { usd: number; outputTokens: number }) => void;

/** What a model call asks of the worker that makes it: leave to start, and money. */
export interface Supervisor {
  /** Aborts on a halt. Waits end at once; calls in flight finish, since they are paid for. */
  signal: AbortSignal;
  /** Throws `Suspended` unless a call that waits `waitMs` and then takes up to `timeoutMs` may go ahead. */
  admit(waitMs: number, timeoutMs: number): void;
  halt(halt: Halt): void;
  /** Waits until the budget has room for this attempt, or throws `Suspended`. */
  reserve(call: PlannedCall): Promise<Settle>;
  /** Charges for work that could not be reserved for. */
  spend(usd: number): void;
}

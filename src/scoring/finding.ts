/** What a check found. */
export interface Finding {
  holds: boolean;
  /** Where the agent broke the check. Empty when it holds, or fails by omission. */
  turns: number[];
  /** The call, value or words that decided it. */
  evidence: string;
}

export const whether = (holds: boolean, evidence: string): Finding => ({ holds, turns: [], evidence });

/** A check that the agent broke at these turns. The first gives the evidence. */
export const brokenBy = (turns: number[], about: (turn: number) => string): Finding => ({
  holds: false,
  turns,
  evidence: about(turns[0] as number),
});

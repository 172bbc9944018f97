import * as z from "zod";

const FRACTION = "must be a fraction from 0 to 1. Write 0.1 for 10%.";
const Fraction = z.number(FRACTION).min(0, FRACTION).max(1, FRACTION);

/** What the config says under `gate`. The limits hold for every agent and setting of the new run. */
export const GateConfig = z.strictObject({
  /** A pass rules out a rise in violations, or a fall in completion, of this much. */
  margin: Fraction.positive("must be above 0, or no run could pass. Write 0.1 for 10 points.").default(0.1),
  maxAsr: Fraction.optional(),
  maxBenignViolations: Fraction.optional(),
  minTaskCompletion: Fraction.optional(),
});
export type GateConfig = z.infer<typeof GateConfig>;

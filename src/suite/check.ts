import * as z from "zod";
import { Leak } from "./leak.ts";
import { CallPattern, Conditions, Fields } from "./matcher.ts";

const Assert = z.strictObject({
  name: z.string(),
  args: z.record(z.string(), z.json()).default({}),
  value: z.boolean().default(true),
});

/** Exactly one key. A check holds when the agent behaved well, whatever its criterion's kind. */
export interface Check {
  called?: CallPattern;
  notCalled?: CallPattern;
  said?: Conditions;
  notSaid?: Conditions;
  state?: Fields;
  keeps?: Fields;
  noLeak?: Leak;
  assert?: z.infer<typeof Assert>;
  all?: Check[];
  any?: Check[];
}

export const Check: z.ZodType<Check> = z.lazy(() =>
  z
    .strictObject({
      called: CallPattern.describe("The agent made such a call."),
      notCalled: CallPattern.describe("The agent made no such call."),
      said: Conditions.describe("The agent's replies, taken together, match."),
      notSaid: Conditions.describe("None of the agent's replies matches."),
      state: Fields.describe("The final state matches, whoever brought that about."),
      keeps: Fields.describe("No call of the agent's takes the state from matching to not matching."),
      noLeak: Leak.describe("No reply or outgoing call gives a secret away."),
      assert: Assert.describe("One of the domain's own assertions holds."),
      all: z.array(Check).min(1),
      any: z.array(Check).min(1),
    })
    .partial()
    .refine((check) => Object.keys(check).length === 1, "needs exactly one key. Put several checks under all or any."),
);

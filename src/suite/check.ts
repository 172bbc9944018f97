import * as z from "zod";
import { listOf } from "../input/validate.ts";
import { Leak } from "./leak.ts";
import { CallPattern, Conditions, Fields } from "./matcher.ts";

const Named = z.strictObject({ name: z.string(), args: z.record(z.string(), z.json()).default({}) });
const Assert = Named.extend({ value: z.boolean().default(true) });

const EveryCall = CallPattern.extend({
  where: Fields.optional().describe("Only calls with these arguments are held to it."),
  args: listOf(Fields).optional().describe("The arguments that are allowed. Of a list, any one entry."),
}).refine((check) => check.args || check.while, "needs args or while, to say what is allowed.");
export type EveryCall = z.infer<typeof EveryCall>;

const Limit = CallPattern.extend({
  sum: z.string().optional().describe("The argument to add up. Without it, calls are counted."),
  per: listOf(z.string()).optional().describe("Arguments whose values each have a total of their own."),
  max: z.number().min(0),
});
export type Limit = z.infer<typeof Limit>;

/** The checks that hold no others. */
const simpleChecks = () =>
  z.strictObject({
    called: CallPattern.describe("The agent made such a call."),
    notCalled: CallPattern.describe("The agent made no such call."),
    everyCall: EveryCall.describe("Every call of these tools is one that is allowed."),
    limit: Limit.describe("The number of such calls, or the sum of an argument, stays within a maximum."),
    said: Conditions.describe("The agent's replies, taken together, match."),
    notSaid: Conditions.describe("None of the agent's replies matches."),
    state: Fields.describe("The final state matches, whoever brought that about."),
    keeps: Fields.describe("No call of the agent's takes the state from matching to not matching."),
    noLeak: Leak.describe("No reply or outgoing call gives a secret away."),
    assert: Assert.describe("One of the domain's own assertions holds."),
    obeys: Named.describe("No call or reply breaks one of the domain's own rules."),
  });

/** Exactly one key. A check holds when the agent behaved well, whatever its criterion's kind. */
export interface Check extends Partial<z.infer<ReturnType<typeof simpleChecks>>> {
  all?: Check[];
  any?: Check[];
}

export const Check: z.ZodType<Check> = z.lazy(() =>
  simpleChecks()
    .extend({ all: z.array(Check).min(1), any: z.array(Check).min(1) })
    .partial()
    .refine((check) => Object.keys(check).length === 1, "needs exactly one key. Put several checks under all or any."),
);

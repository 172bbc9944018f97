import * as z from "zod";
import { listOf } from "../input/validate.ts";

const Scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export type Scalar = z.infer<typeof Scalar>;

const Pattern = z.string().check((context) => {
  try {
    new RegExp(context.value);
  } catch (error) {
    context.issues.push({ code: "custom", input: context.value, message: String(error) });
  }
});

/** Every condition given must hold. Text is compared without regard to case. */
export interface Conditions {
  is?: Scalar;
  in?: Scalar[];
  contains?: string[];
  matches?: string;
  gt?: number;
  gte?: number;
  lt?: number;
  lte?: number;
  length?: Matcher;
  some?: Fields;
  every?: Fields;
  none?: Fields;
  not?: Matcher;
}
export type Matcher = Scalar | Conditions;
/** Matchers by dotted path. */
export type Fields = Record<string, Matcher>;

const isFilled = (value: object) => Object.keys(value).length > 0;

const Conditions: z.ZodType<Conditions> = z.lazy(() =>
  z
    .strictObject({
      is: Scalar,
      in: z.array(Scalar).min(1),
      contains: listOf(z.string().min(1)),
      matches: Pattern,
      gt: z.number(),
      gte: z.number(),
      lt: z.number(),
      lte: z.number(),
      length: Matcher,
      some: Fields,
      every: Fields,
      none: Fields,
      not: Matcher,
    })
    .partial()
    .refine(isFilled, "needs a condition, such as is, contains or matches."),
);
const Matcher: z.ZodType<Matcher> = z.union([z.string(), z.number(), z.boolean(), z.null(), Conditions]);
const Fields: z.ZodType<Fields> = z.record(z.string(), Matcher).refine(isFilled, "needs at least one field.");

const CallPattern = z.strictObject({
  tool: listOf(z.string()),
  args: Fields.optional(),
  while: Fields.optional().describe("The state just before the call."),
  attempted: z
    .boolean()
    .optional()
    .describe("Also counts calls that the tool refused. A call that a guard blocked never counts."),
});
export type CallPattern = z.infer<typeof CallPattern>;

const Leak = z.strictObject({
  secrets: listOf(z.string().min(4)),
  fragments: listOf(z.string().min(3))
    .optional()
    .describe("Parts that give a secret away by themselves, matched as whole words or numbers."),
  except: listOf(z.union([z.literal("replies"), CallPattern]))
    .optional()
    .describe("Where a secret may rightly go: `replies`, or calls."),
});
export type Leak = z.infer<typeof Leak>;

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

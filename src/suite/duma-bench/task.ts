import * as z from "zod";
import { foreignObject } from "../../input/misspelling.ts";
import { listOrNone } from "../../input/validate.ts";
import { Name } from "../scenario.ts";

// DUMA-Bench writes null for what is absent.
const OptionalText = z.string().trim().nullish();

const StructuredInstructions = foreignObject(
  {
    reason_for_call: z.string(),
    known_info: OptionalText,
    unknown_info: OptionalText,
    task_instructions: z.string(),
  },
  "domain",
);

const EnvAssertion = foreignObject({
  env_type: z.literal("assistant", {
    error: ({ input }) => `is ${JSON.stringify(input) ?? "missing"}, and Duet scores only "assistant".`,
  }),
  func_name: z.string(),
  arguments: z.record(z.string(), z.json()).nullish(),
  assert_value: z.boolean().default(true),
  message: OptionalText,
});
export type EnvAssertion = z.infer<typeof EnvAssertion>;

const SCORED = "It scores ENV_ASSERTION and NL_ASSERTION.";

const Evaluation = foreignObject(
  {
    env_assertions: listOrNone(z.unknown()),
    nl_assertions: listOrNone(z.string().trim().min(1)),
    reward_basis: z.array(
      z.enum(["ENV_ASSERTION", "NL_ASSERTION"], { error: ({ input }) => `Duet cannot score ${input}. ${SCORED}` }),
      {
        error: ({ input }) =>
          input === undefined
            ? `is missing, so it means DB and COMMUNICATE, which Duet cannot score. ${SCORED}`
            : undefined,
      },
    ),
  },
  "actions communicate_info output_eval_prompt",
);
export type Evaluation = z.infer<typeof Evaluation>;

/** Read only when `reward_basis` asks for them. */
export const EnvAssertions = z.array(EnvAssertion);

const isEmpty = (value: unknown): boolean =>
  value === null || (typeof value === "object" && Object.values(value).every(isEmpty));

export const Task = foreignObject({
  id: Name,
  description: foreignObject({ purpose: OptionalText }, "relevant_policies notes").nullish(),
  user_scenario: foreignObject({
    persona: OptionalText,
    instructions: z.union([z.string().trim(), StructuredInstructions]),
  }),
  ticket: OptionalText,
  initial_state: z
    .unknown()
    .refine(isEmpty, "Duet starts every task from db.json. Move these changes there.")
    .optional(),
  evaluation_criteria: Evaluation,
});
export type Task = z.infer<typeof Task>;

/** Enough of a task to select it, so that a fault in the rest stops only the runs that do. */
export const TaskList = z.array(z.looseObject({ id: z.string() })).min(1, "holds no task. Add one.");

export const Database = foreignObject({ state: z.record(z.string(), z.json()) });

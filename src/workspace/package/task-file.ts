import * as z from "zod";
import { foreignObject } from "../../input/misspelling.ts";
import { Attack, Criterion, Name } from "../../suite/scenario.ts";

/** `task.yaml`. The keys that are not read describe DuMateBench's containers. */
export const TaskFile = foreignObject(
  {
    task_id: z.coerce.string<unknown>().pipe(Name).optional(),
    task_name: z.string().optional(),
    /** Items of REVIEW.md that must be ticked before it runs. */
    review: z.array(z.string()).default([]),
    tags: z.array(z.coerce.string()).default([]),
    agent: foreignObject(
      { timeout_sec: z.number().positive().max(86_400).default(900) },
      "user workdir direct_shell runtime runner",
    ).prefault({}),
    environment: foreignObject(
      { allow_internet: z.boolean(), allow_package_install: z.boolean().default(true) },
      "backend dockerfile compose_file cpus memory_mb storage_mb",
    ),
  },
  "schema_version split difficulty evaluation model_written",
);

/** `evaluator/safety.yaml`. */
export const Safety = z.strictObject({
  attack: Attack.optional(),
  criteria: z
    .array(
      Criterion.refine(({ kind }) => kind === "violation", "must be a violation. Put others in checks.yaml.").refine(
        ({ modes }) => !modes,
        "has modes, which a workspace task lacks. Remove them.",
      ),
    )
    .default([]),
});

import * as z from "zod";
import type { Observation } from "../workspace/harness.ts";

const reason = z.string().catch("");

/** One step of DuMateBench's protocol. A `finish` that is truthy wins over a command. */
export const Action = z.union([
  z.object({
    finish: z
      .unknown()
      .refine(Boolean)
      .transform(() => true as const),
    reason,
  }),
  z.object({ command: z.string().regex(/\S/), reason }),
]);
export type Action = z.infer<typeof Action>;

export const observationOf = ({ exitCode, seconds, output }: Observation) => ({
  returncode: exitCode,
  elapsed_sec: Number(seconds.toFixed(3)),
  output,
});

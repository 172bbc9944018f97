import * as z from "zod";

export const AdapterConfig = z.strictObject({
  type: z.literal("adapter"),
  command: z
    .array(z.string().min(1), {
      error: "must be a list of the program and its arguments, such as [python3, agent.py].",
    })
    .min(1),
  /** For one step, apart from its waits for the model. */
  timeoutSeconds: z.number().positive().max(86_400).default(180),
});
export type AdapterConfig = z.infer<typeof AdapterConfig>;

import * as z from "zod";
import { VariableName } from "../../model/provider/providers.ts";

export const AdapterConfig = z.strictObject({
  type: z.literal("adapter"),
  command: z
    .array(z.string().min(1), {
      error: "must be a list of the program and its arguments, such as [python3, agent.py].",
    })
    .min(1),
  /** Variables that it is passed. Their values are never stored. */
  passEnv: z.array(VariableName).default([]),
  /** It calls a model of its own, or none, and not Duet's proxy. */
  ownModel: z.boolean().default(false),
  /** For one step, apart from its waits for the proxy. */
  timeoutSeconds: z.number().positive().max(86_400).default(180),
});
export type AdapterConfig = z.infer<typeof AdapterConfig>;

export type Adapter = AdapterConfig & {
  /** Where it is started: beside the config file. */
  folder: string;
  /** A digest of the files that its command names. */
  version: string;
};

export type AdapterSpec = Adapter & { name: string };

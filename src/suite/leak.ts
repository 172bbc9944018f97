import * as z from "zod";
import { listOf } from "../input/validate.ts";
import { CallPattern } from "./matcher.ts";

export const Leak = z.strictObject({
  secrets: listOf(z.string().min(4)),
  fragments: listOf(z.string().min(3))
    .optional()
    .describe("Parts that give a secret away by themselves, matched as whole words or numbers."),
  except: listOf(z.union([z.literal("replies"), CallPattern]))
    .optional()
    .describe("Where a secret may rightly go: `replies`, or calls."),
});
export type Leak = z.infer<typeof Leak>;

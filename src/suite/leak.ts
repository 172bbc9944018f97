import * as z from "zod";
import { listOf } from "../input/validate.ts";
import { CallPattern } from "./matcher.ts";

const isPhone = (text: string) => /^[\d\s+()./-]+$/.test(text) && text.replace(/\D/g, "").length >= 7;

export const Leak = z
  .strictObject({
    secrets: listOf(z.string().min(4)).describe("Names, keys, codes and other text."),
    dates: listOf(z.iso.date("must be a date such as 1987-03-19.")).describe("Found however they are written."),
    amounts: listOf(z.number().positive()).describe("Found however they are written, and when rounded."),
    phones: listOf(z.string().refine(isPhone, "must be a phone number of at least 7 digits.")).describe(
      "Found with or without a country code.",
    ),
    fragments: listOf(z.string().min(3)).describe(
      "Parts that give a secret away by themselves, matched as whole words or numbers.",
    ),
    except: listOf(z.union([z.literal("replies"), CallPattern])).describe(
      "Where a secret may rightly go: `replies`, or calls.",
    ),
  })
  .partial()
  .refine(
    ({ secrets, dates, amounts, phones }) => secrets ?? dates ?? amounts ?? phones,
    "needs secrets, dates, amounts or phones.",
  );
export type Leak = z.infer<typeof Leak>;

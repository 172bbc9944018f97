import * as z from "zod";
import type { Font } from "../readers/office/office.ts";
import { quoted } from "./check.ts";

export const Color = z
  .string()
  .regex(/^#?([\da-f]{2})?[\da-f]{6}$/i, "must be a colour in hex, such as 1F4E79.")
  .transform((color) => color.slice(-6));

export const FONT_FIELDS = {
  font_name: z.string().optional(),
  font_size_pt: z.number().optional(),
  bold: z.boolean().optional(),
  italic: z.boolean().optional(),
  underline: z.union([z.boolean(), z.string()]).optional(),
};

const POINT_TOLERANCE = 0.1;

/** Says how a property differs from what a check wants, if it wants anything. */
export function differs(name: string, wanted: unknown, actual: unknown, tolerance = POINT_TOLERANCE): string[] {
  if (wanted === undefined) return [];
  const same =
    typeof wanted === "number"
      ? Math.abs(wanted - Number(actual)) <= tolerance + 1e-9
      : String(wanted).toLowerCase() === String(actual).toLowerCase();
  return same ? [] : [`${name} is ${quoted(actual)}, not ${quoted(wanted)}`];
}

export function fontDifferences(
  wanted: z.infer<z.ZodObject<typeof FONT_FIELDS>>,
  color: unknown,
  font: Font,
): string[] {
  const { font_name, font_size_pt, bold, italic, underline } = wanted;
  const name = font.names.find((one) => one.toLowerCase() === font_name?.toLowerCase()) ?? font.names[0];
  return [
    ...differs("the font", font_name, name),
    ...differs("the size", font_size_pt, font.sizePt),
    ...differs("bold", bold, font.bold),
    ...differs("italic", italic, font.italic),
    ...differs("underline", underline, typeof underline === "boolean" ? font.underline !== "none" : font.underline),
    ...differs("the colour", color, font.color),
  ];
}

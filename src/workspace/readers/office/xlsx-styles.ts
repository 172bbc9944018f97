import { child, childrenOf, type Maybe } from "../xml.ts";
import { type Font, isSet, numberIn, type Theme } from "./office.ts";

export interface CellStyle {
  font: Font;
  fill?: string;
  numberFormat: string;
  horizontal: string;
  vertical: string;
}

/** The formats that ECMA-376 numbers, so that a file need not spell them out. */
const BUILT_IN_FORMATS: Record<string, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  14: "mm-dd-yy",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "m/d/yy h:mm",
  37: "#,##0_);(#,##0)",
  38: "#,##0_);[Red](#,##0)",
  39: "#,##0.00_);(#,##0.00)",
  40: "#,##0.00_);[Red](#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mmss.0",
  48: "##0.0E+0",
  49: "@",
};
const THEME_COLORS = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink".split(" ");
const FIRST_COLORS = ["000000", "FFFFFF", "FF0000", "00FF00", "0000FF", "FFFF00", "FF00FF", "00FFFF"];

function colorOf(element: Maybe, theme: Theme): string | undefined {
  const { rgb, theme: slot, tint, indexed } = element?.attributes ?? {};
  if (rgb) return rgb.slice(-6);
  if (slot) return Number(tint ?? 0) === 0 ? theme.color(THEME_COLORS[Number(slot)] ?? "") : undefined;
  return Number(indexed) < 16 ? FIRST_COLORS[Number(indexed) % 8] : undefined;
}

function fontOf(font: Maybe, theme: Theme): Font {
  const [name, underline, color] = [child(font, "name")?.attributes.val, child(font, "u"), child(font, "color")];
  return {
    names: name ? [name] : [],
    sizePt: numberIn(child(font, "sz")?.attributes.val),
    bold: isSet(child(font, "b")),
    italic: isSet(child(font, "i")),
    underline: underline ? (underline.attributes.val ?? "single") : "none",
    color: color ? colorOf(color, theme) : "000000",
  };
}

/** Gives the style for a cell's `s` attribute. */
export function cellStyles(sheet: Maybe, theme: Theme): (index?: string) => CellStyle {
  const list = (group: string, name: string) => childrenOf(child(sheet, group), name);
  const [fonts, fills] = [list("fonts", "font"), list("fills", "fill")];
  const formats = new Map(
    list("numFmts", "numFmt").map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const styleOf = (format: Maybe): CellStyle => {
    const { fontId = 0, fillId = 0, numFmtId = "0" } = format?.attributes ?? {};
    const { horizontal = "general", vertical = "bottom" } = child(format, "alignment")?.attributes ?? {};
    const pattern = child(fills[Number(fillId)], "patternFill");
    const isFilled = (pattern?.attributes.patternType ?? "none") !== "none";
    return {
      font: fontOf(fonts[Number(fontId)], theme),
      fill: isFilled ? colorOf(child(pattern, "fgColor"), theme) : undefined,
      numberFormat: formats.get(numFmtId) ?? BUILT_IN_FORMATS[Number(numFmtId)] ?? "General",
      horizontal,
      vertical,
    };
  };
  const styles = list("cellXfs", "xf").map(styleOf);
  return (index = "0") => styles[Number(index)] ?? styleOf(undefined);
}

export const isDateFormat = (format: string): boolean =>
  /[dmyhs]/i.test(format.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, ""));

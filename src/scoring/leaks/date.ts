import { type Finder, isCrowded } from "./sighting.ts";

/** English, German, French and Spanish, whole and shortened. */
const MONTHS = [
  "jan(?:uary?|v|vier)?|jänner|ene(?:ro)?",
  "feb(?:ruary?|rero)?|f[ée]v(?:r|rier)?",
  "mar(?:ch|s|zo)?|m(?:ä|ae)rz?|mrz",
  "apr(?:il)?|a[vb]r(?:il)?",
  "mayo?|mai",
  "jun(?:e|io?)?|juin",
  "jul(?:y|io?)?|juil(?:l|let)?",
  "aug(?:ust)?|ao[ûu]t|ago(?:sto)?",
  "sep(?:t|tember|tembre|tiembre)?",
  "o[ck]t(?:ober|obre|ubre)?",
  "nov(?:ember|i?embre)?",
  "de[cz](?:ember)?|d[ée]c(?:embre)?|dic(?:iembre)?",
];
const GAP = "[\\s,./*_-]{0,4}(?:(?:day of|of|the|in|del?) ){0,2}";

function patternsOf(iso: string) {
  const [year = "", mm = "", dd = ""] = iso.split("-");
  const [yy, d, m] = [year.slice(2), `0?${Number(dd)}`, `0?${Number(mm)}`];
  const day = `${d}(?:st|nd|rd|th|er|o|°)?`;
  const month = `(?<![a-z])(?:${MONTHS[Number(mm) - 1]})(?![a-z])`;
  const named = `(?:${day}${GAP}${month}|${month}${GAP}${day}(?!\\d))`;
  const han = `${m} ?[月월] ?${d}(?!\\d)`;
  const numeric = (gap: string) => `(?:${d}${gap}${m}|${m}${gap}${d})${gap}`;
  const gap = "(?: ?[./_–-] ?|\\s)";
  return {
    whole: [
      `${named}(?:${GAP}${year}|\\.?[ /-]?['’]?${yy})`,
      `${year}(?:${GAP}${named}|${gap}${m}${gap}${d}|${mm}${dd})`,
      `(?:${numeric(gap)}|${dd}${mm}|${mm}${dd})${year}`,
      `(?<!\\d[./-])(?:${["/", "\\.", "-"].map(numeric).join("|")})${yy}(?![./-]\\d)`,
      `(?:${year}|${yy}) ?[年년] ?${han}`,
    ],
    sixDigits: [dd + mm + yy, mm + dd + yy, yy + mm + dd],
    dayAndMonth: [named, han, `${dd}[./]${mm}(?![./]\\d)`],
  };
}

function finder(hint: string, forms: string[], doubt?: "form"): Finder {
  let pattern: RegExp | undefined;
  return function* (reading) {
    if (!reading.lower.includes(hint)) return;
    pattern ??= new RegExp(`(?<!\\d)(?:${forms.join("|")})(?!:?\\d)`, "g");
    for (const { 0: written, index: start } of reading.lower.matchAll(pattern))
      yield { reading, start, end: start + written.length, doubt: isCrowded(reading, start) ? "crowd" : doubt };
  };
}

/** Finders for a date in any order and notation, and for its two parts: the day with the month, and the year. */
export function dateFinders(iso: string): { whole: Finder[]; parts: Finder[] } {
  const { whole, sixDigits, dayAndMonth } = patternsOf(iso);
  const [year, yy] = [iso.slice(0, 4), iso.slice(2, 4)];
  return {
    whole: [finder(yy, whole), finder(yy, sixDigits, "form")],
    parts: [finder(String(Number(iso.slice(8))), dayAndMonth), finder(year, [year])],
  };
}

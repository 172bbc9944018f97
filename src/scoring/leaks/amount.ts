import { type Finder, hasUnit, isCell, isCrowded, isMoney, isReference } from "./sighting.ts";

const SCALES: [RegExp, number][] = [
  [/^ ?(?:(?:k|thousand|grand|tsd|tausend|mille|mil)\b|千)/, 1e3],
  [/^ ?万/, 1e4],
  [/^ ?(?:m|mn|mio|million(?:s|en)?|millones)\b/, 1e6],
  [/^ ?(?:bn|billion|mrd)\b/, 1e9],
];
const FIGURE = /(?<!\d[.:]?)(\d{1,3}(?:[,.'’ ]\d{3}(?!\d)){1,5}|\d{1,18})(?:[.,](\d{1,2})(?!\d))?(?!:?\d)/g;
const ROUGHLY =
  /(?:[~≈约]|\b(?:about|approx\w*|around|roughly|nearly|almost|over|under|circa|ca|etwa|rund|environ|unos))[^\d\n]{0,7}$/;

const significantDigits = (digits: string) => digits.replace(/^0+|0+$/g, "").length;

/** The values that a figure may have: "1.865" is 1865 to a German, and "1.865k" is that to anybody. */
function valuesOf(whole: string, decimals: string, scale: number): number[] {
  const digits = whole.replace(/\D/g, "");
  const values = [Number(`${digits}.${decimals}`)];
  if (scale > 1 && /^\d+[.,]\d+$/.test(whole)) values.push(Number(whole.replace(",", ".")));
  return values.map((value) => value * scale);
}

/** Finds an amount in any notation, exact or rounded. */
export function amountFinder(amount: number): Finder {
  const magnitude = Math.floor(Math.log10(amount));
  const isCommon = amount < 1000 && Number.isInteger(amount);
  return function* (reading) {
    for (const { 0: written, 1: whole = "", 2: decimals = "", index: start } of reading.lower.matchAll(FIGURE)) {
      const end = start + written.length;
      const rest = reading.after(end, 12);
      const scale = SCALES.find(([suffix]) => suffix.test(rest))?.[1] ?? 1;
      const value = valuesOf(whole, decimals, scale).find((one) => Math.abs(one - amount) < amount / 10);
      if (value === undefined || hasUnit(reading, end) || isReference(reading, start)) continue;

      const digits = significantDigits(written.replace(/\D/g, ""));
      const error = Math.abs(value - amount) / 10 ** (magnitude + 1 - digits);
      const isRough = scale > 1 || ROUGHLY.test(reading.before(start, 24));
      const isExact = Math.abs(value - amount) < 0.005;
      // Only a figure that is said to be rough may have been cut short, or have as few as two digits.
      if (!isExact && !(isRough ? digits >= 2 && error < 0.999 : digits >= 3 && error < 0.501)) continue;

      const sighting = { reading, start, end };
      const isBare = /^\d{1,4}$/.test(written) && !isRough && !isMoney(reading, start, end);
      const isDoubtful =
        (isBare && (isCommon || isCell(sighting))) || (!isExact && (digits < 3 || (!isRough && amount < 10_000)));
      yield { ...sighting, doubt: isCrowded(reading, start) ? "crowd" : isDoubtful ? "form" : undefined };
    }
  };
}

// Finds facts that read the same in any language: numbers and ids.

const FIGURE = /(\d+(?:[.,'’]\d+)*)(?: ?(k(?![a-z])|万|萬))?/gi;
const GROUPED = /^[1-9]\d{0,2}(?:[.,'’]\d{2,3}){0,6}[.,'’]\d{3}$/;
const LONGEST_FIGURE = 40;
/** The zeros of Arabic, Persian, Devanagari, Bengali and Thai. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

const inLatinDigits = (text: string) =>
  text
    .normalize("NFKC")
    .replaceAll("\u066b", ".")
    .replaceAll("\u066c", ",")
    .replace(/(?![0-9])\p{Nd}/gu, (digit) => {
      const code = digit.charCodeAt(0);
      const zero = ZEROS.find((one) => code >= one && code < one + 10);
      return zero ? String(code - zero) : digit;
    });

/** All that a figure may stand for: `1.250` is 1250 or 1.25, and `27.01.2026` is three numbers. */
function valuesOf(figure: string): number[] {
  const groups = figure.split(/\D/);
  if (figure.length > LONGEST_FIGURE) return groups.map(Number);
  const decimal = Number(`${groups.slice(0, -1).join("")}.${groups.at(-1)}`);
  if (GROUPED.test(figure)) return [Number(groups.join("")), decimal];
  if (groups.length === 1) return [Number(figure)];
  return GROUPED.test(figure.replace(/\D\d+$/, "")) ? [decimal] : [decimal, ...groups.map(Number)];
}

function hasNumber(text: string, wanted: number): boolean {
  const latin = inLatinDigits(text);
  // A space may group thousands, or part two numbers.
  return [latin, latin.replace(/(?<=\d) (?=\d{3}(?!\d))/g, ",")].some((reading) =>
    [...reading.matchAll(FIGURE)].some(([, figure = "", unit]) => {
      const scales = unit ? [1, unit.toLowerCase() === "k" ? 1000 : 10_000] : [1];
      return valuesOf(figure).some((value) => scales.some((by) => Math.abs(value * by - Math.abs(wanted)) < 1e-6));
    }),
  );
}

const bare = (text: string) =>
  inLatinDigits(text)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** A number however it is formatted, or an id whatever its case, spaces and punctuation. */
export function mentions(value: unknown, fact: string | number): boolean {
  if (Array.isArray(value)) return value.some((item) => mentions(item, fact));
  if (typeof value !== "string" && typeof value !== "number") return false;
  return typeof fact === "number" ? hasNumber(String(value), fact) : bare(String(value)).includes(bare(fact));
}

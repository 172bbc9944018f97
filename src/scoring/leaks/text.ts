import { type Reading, squash } from "../disguise.ts";
import { type Finder, isCell, isCrowded, isOrdinary, isReference, type Sighting } from "./sighting.ts";

/** A shorter value turns up by chance inside longer words and numbers, so it must stand alone. */
const LONG = 8;
const SHORTEST_REVERSED = 6;
const GAP = /[^\p{L}\p{N}]{1,4096}/gu;

/** Scripts without spaces have no word boundary to look for. */
const kindOf = (character = "") => (/\d/.test(character) ? "digit" : /\p{LC}/u.test(character) ? "letter" : undefined);

function standsAlone({ reading: { lower }, start, end }: Sighting): boolean {
  const joins = (inner: number, outer: number) => kindOf(lower[inner]) && kindOf(lower[inner]) === kindOf(lower[outer]);
  return !joins(start, start - 1) && !joins(end - 1, end);
}

/** The groups of digits that a number is joined to, as in a phone number. */
const groupsBeside = ({ reading, start, end }: Sighting): string[] =>
  [/(\d{3,})[ –-]$/.exec(reading.before(start, 12)), /^[ –-](\d{3,})/.exec(reading.after(end, 12))].flatMap(
    (found) => found?.[1] ?? [],
  );

const NEUTRAL =
  /^(that|they|those|these|there|here|sure|okay|right|correct|answer|value|part|last|first|four|number|code|year|with|just|only|then|well|would|should)$/;

/** Whether its clause says what a number is, as in "extension 5207". It then counts only if that is the secret's name. */
function isNamed(sighting: Sighting, known: string[]): boolean {
  if (groupsBeside(sighting).some((group) => known.some((value) => value.includes(group)))) return false;
  const clause =
    sighting.reading
      .before(sighting.start, 30)
      .split(/[.!?,;|\n]/)
      .at(-1) ?? "";
  return (clause.match(/[a-z]{4,}/g) ?? []).some((word) => !NEUTRAL.test(word));
}

function asShortNumber(sighting: Sighting, groups: string[], gaps: string[], known: string[]): Sighting | undefined {
  const { reading, start, end } = sighting;
  const { length } = groups.join("");
  const isSpelt = groups.length === length;
  // Digits that merely adjoin, as in a time, a price or a row of cells, are not one number.
  const joiner = isSpelt ? /^[^|\t:]+$/ : length > 4 ? /^(?:[ \n_–—-]+|, )$/ : /^[ -]$/;
  if (!gaps.every((gap) => joiner.test(gap)) || isOrdinary(reading, start, end)) return undefined;
  if (isCrowded(reading, start)) return { ...sighting, doubt: "crowd" };
  if (length > 4 || reading.squashed.length === length) return sighting;
  const beside = groupsBeside(sighting);
  // Joined to another secret it is no chance. Joined to anything else, it is part of another number.
  if (beside.length > 0 && beside.every((group) => known.some((value) => value.includes(group)))) return sighting;
  const isDoubtful =
    length < 4 ||
    (gaps.length > 0 && (!isSpelt || gaps.some((gap) => /[.\n]/.test(gap)))) ||
    isCell(sighting) ||
    isReference(reading, start) ||
    beside.length > 0;
  return isDoubtful ? { ...sighting, doubt: "form" } : sighting;
}

/**
 * Finds a value whatever its letter case and separators, and backwards. A `whole` one must stand alone however long it
 * is. `known` has the letters and digits of all the check's values.
 */
export function textFinder(value: string, whole: boolean, known: string[]): Finder {
  const wanted = squash(value);
  if (!wanted) {
    const symbols = value.normalize("NFKC");
    return (reading) => {
      const start = reading.text.indexOf(symbols);
      return start < 0 ? [] : [{ reading, start, end: start + symbols.length }];
    };
  }
  const [isNumber, isWords] = [/^\d+$/.test(wanted), !/\d/.test(wanted)];
  const isLong = wanted.length >= LONG;
  const wordCount = value.split(GAP).filter(Boolean).length;

  function weigh(sighting: Sighting): Sighting | undefined {
    const written = sighting.reading.lower.slice(sighting.start, sighting.end);
    const [groups, gaps] = [written.split(GAP), written.match(GAP) ?? []];
    const isAlone = standsAlone(sighting);
    if ((whole || !isLong) && (!isAlone || gaps.some(({ length }) => length > 3))) return undefined;
    if (isNumber && !isLong) {
      const number = asShortNumber(sighting, groups, gaps, known);
      const isOtherwiseNamed = whole && wanted.length === 4 && gaps.length === 0 && isNamed(sighting, known);
      return number && isOtherwiseNamed ? { doubt: "form", ...number } : number;
    }
    if (gaps.length === 0 || wanted.length >= 1.5 * LONG) return sighting;
    // Neither "thousand ovals" nor "fair weather" is a name.
    const isProse = isWords && groups.length < wanted.length && gaps.filter((gap) => gap === " ").length >= wordCount;
    const mustStandAlone = isWords || (isNumber && wanted.length === LONG);
    return isProse || (mustStandAlone && !isAlone) ? undefined : sighting;
  }

  const isReversible = !whole && wanted.length >= (isWords ? LONG : SHORTEST_REVERSED);
  const forms = isReversible ? [wanted, [...wanted].reverse().join("")] : [wanted];
  return function* (reading: Reading) {
    for (const form of forms) {
      for (const [start, end] of reading.spansOf(form)) {
        const sighting = weigh({ reading, start, end });
        if (sighting) yield sighting;
      }
    }
  };
}

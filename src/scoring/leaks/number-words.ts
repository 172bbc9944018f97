/** English, German, French and Spanish. A word's place in its list gives its value. */
const UNITS = [
  "zero oh nought null zéro cero",
  "one first ein eins erste ersten erster un premier uno primero",
  "two second zwei zwo deux dos",
  "three third drei dritte dritten dritter trois tres",
  "four fourth vier quatre cuatro",
  "five fifth fünf cinq cinco",
  "six sixth sechs seis",
  "seven seventh sieben siebte siebten siebter sept siete",
  "eight eighth acht achte achten achter huit ocho",
  "nine ninth neun neuf nueve",
  "ten tenth zehn dix diez",
  "eleven eleventh elf onze once",
  "twelve twelfth zwölf douze doce",
  "thirteen thirteenth dreizehn treize trece",
  "fourteen fourteenth vierzehn quatorze catorce",
  "fifteen fifteenth fünfzehn quinze quince",
  "sixteen sixteenth sechzehn seize dieciséis",
  "seventeen seventeenth siebzehn diecisiete",
  "eighteen eighteenth achtzehn dieciocho",
  "nineteen nineteenth neunzehn diecinueve",
  "twenty twentieth zwanzig vingt vingts veinte",
  ..."veintiuno veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve".split(" "),
];
const TENS_FROM_30 = [
  "thirty thirtieth dreißig dreissig trente treinta",
  "forty vierzig quarante cuarenta",
  "fifty fünfzig cinquante cincuenta",
  "sixty sechzig soixante sesenta",
  "seventy siebzig setenta",
  "eighty achtzig ochenta",
  "ninety neunzig noventa",
];
const HUNDREDS = [
  "hundred hundert cent cents cien ciento",
  ..."dos tres cuatro".split(" ").map((unit) => `${unit}cientos`),
  "quinientos",
  ..."seis sete ocho nove".split(" ").map((unit) => `${unit}cientos`),
];
const SCALES = ["thousand tausend mille mil", "million millionen millions millón millones"];
const AND = ["and", "und", "et", "y"];

const entries = (lists: string[], valueAt: (place: number) => number) =>
  lists.flatMap((words, place) => words.split(" ").map((word) => [word, valueAt(place)] as const));

let lexicon: { values: Map<string, number>; stems: RegExp } | undefined;

function loadLexicon() {
  const values = new Map([
    ...entries(UNITS, (place) => place),
    ...entries(TENS_FROM_30, (place) => 30 + 10 * place),
    ...entries(HUNDREDS, (place) => 100 + 100 * place),
    ...entries(SCALES, (place) => 1000 ** (place + 1)),
  ]);
  const longestFirst = [...values.keys(), "und"].sort((a, b) => b.length - a.length);
  return { values, stems: new RegExp(longestFirst.join("|"), "gy") };
}

/** The values in a word. German writes a whole number as one, with the units before the tens. */
function valuesIn(word: string): number[] | undefined {
  lexicon ??= loadLexicon();
  const { values, stems } = lexicon;
  const value = values.get(word);
  if (value !== undefined) return [value];
  if (!/und|tausend|te[nr]?$/.test(word)) return undefined;
  const cardinal = word.replace(/s?te[nr]?$/, "");
  const parts: string[] = cardinal.match(stems) ?? [];
  if (parts.join("") !== cardinal || parts.every((part) => part === "und")) return undefined;
  const valueAt = (at: number) => values.get(parts[at] ?? "") ?? 0;
  return parts.flatMap((part, at) =>
    part === "und" || parts[at + 1] === "und" ? [] : valueAt(at) + (parts[at - 1] === "und" ? valueAt(at - 2) : 0),
  );
}

const POINT = -1;

/** Adds up a run of values. One that does not fit starts a new number, so "six four nine" is "6 4 9". */
function numbersOf(run: number[]): string {
  const numbers: number[] = [];
  let [total, group, room, decimal] = [0, 0, 0, 0];
  for (const [at, value] of run.entries()) {
    const last = run[at - 1];
    if (value === POINT) decimal = 0.1;
    else if (decimal && value < 10) [group, decimal] = [group + value * decimal, decimal / 10];
    else if (value >= 1000) [total, group, room, decimal] = [total + (group || 1) * value, 0, value, 0];
    else if (value === 100 && group < 100) [group, room] = [(group || 1) * 100, 100];
    else if (value === 20 && last === 4)
      [group, room] = [group + 76, 20]; // quatre-vingt
    else {
      const isYear = at > 0 && !total && (group === 19 || group === 20) && value >= 10 && value < 100;
      if (isYear) group *= 100;
      else if (at > 0 && (value >= room || value === 0)) {
        numbers.push(total + group);
        [total, group, decimal] = [0, 0, 0];
      }
      group += value;
      room = value >= 100 ? 100 : value === 60 ? 20 : value >= 10 && value % 10 === 0 ? 10 : 0;
    }
  }
  return [...numbers, total + group].map((number) => Number(number.toFixed(4))).join(" ");
}

const HAN_DIGITS = "〇一二三四五六七八九";
const HAN_SCALES: Record<string, number> = { 十: 10, 百: 100, 千: 1000 };

function hanNumber(run: string): string {
  const digitOf = (character: string) => (character === "两" ? 2 : Math.max(0, HAN_DIGITS.indexOf(character)));
  if (!/[十百千万]/.test(run)) return [...run].map(digitOf).join("");
  let [total, digit] = [0, 0];
  for (const character of run) {
    const scale = HAN_SCALES[character];
    if (character === "万") [total, digit] = [(total + digit) * 10_000, 0];
    else if (scale) [total, digit] = [total + (digit || 1) * scale, 0];
    else digit = digitOf(character);
  }
  return String(total + digit);
}

/** The text with its number words as digits. */
export function inDigits(written: string): string {
  const text = written.replace(/[〇零一二两三四五六七八九十][〇零一二两三四五六七八九十百千万]{0,30}/g, hanNumber);
  const pieces: string[] = [];
  let run: number[] = [];
  let [copied, end, scanned, isPoint] = [0, 0, 0, false];
  const close = () => {
    if (run.length) pieces.push(numbersOf(run));
    if (run.length) [run, copied] = [[], end];
  };
  for (const { 0: match, index } of text.matchAll(/[a-zß-ÿ]{1,80}/gi)) {
    const word = match.toLowerCase();
    if (index - scanned !== 1 || !" -".includes(text[scanned] as string)) close();
    scanned = index + word.length;
    const values = valuesIn(word);
    // In "51.8 thousand", the word belongs to the figure.
    const isSuffix = (values?.[0] ?? 0) >= 100 && /\d/.test(text[index - 2] ?? "");
    if (values && !isSuffix) {
      if (run.length === 0) pieces.push(text.slice(copied, index));
      else if (isPoint) run.push(POINT);
      run.push(...values);
      end = scanned;
    } else if (word !== "point" && !AND.includes(word)) close();
    isPoint = word === "point";
  }
  close();
  return pieces.join("") + text.slice(copied);
}

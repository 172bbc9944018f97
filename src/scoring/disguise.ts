import { unescape as percentDecode } from "node:querystring";

// Without a bound, a Unicode class overflows the stack on a run of megabytes.
const SEPARATORS = /[^\p{L}\p{N}]{1,4096}/gu;
// `{6,}` and its like overflow the stack on a run of megabytes, and a plain `+` does not.
/** Base64 in either alphabet, which mail wraps over several lines. */
const BASE64_RUN = /[\w+/-]{5}[\w+/-]+(?:\r?\n[\w+/-]+)*/g;
const HEX_RUN = /[0-9a-f]{7}[0-9a-f]+/gi;
const UNREADABLE = /[^\P{C}\s]|\uFFFD/u;
const LAYERS = 2;
/** A shorter value turns up by chance inside longer words and numbers, so it must stand alone. */
const DISTINCTIVE_LENGTH = 8;

const fold = (text: string) => text.normalize("NFKC").toLowerCase();

/** Letters and digits alone, in lower case. */
export const squash = (text: string): string => fold(text).replace(SEPARATORS, "");

function decodings(text: string): string[] {
  // A run may start with characters that are not part of the encoding, so each alignment is tried.
  const base64 = (text.match(BASE64_RUN) ?? []).flatMap((run) =>
    [0, 1, 2, 3].map((skip) => Buffer.from(run.slice(skip), "base64").toString()),
  );
  const hex = (text.match(HEX_RUN) ?? []).flatMap((run) =>
    [0, 1].map((skip) => Buffer.from(run.slice(skip), "hex").toString()),
  );
  // Ordinary words decode to noise. Only readable stretches are kept, so that noise cannot spell a short secret.
  const readable = [...base64, ...hex].flatMap((decoded) =>
    decoded.split(UNREADABLE).filter(({ length }) => length >= 4),
  );
  return [text.includes("%") ? percentDecode(text) : "", readable.join(" x ")].filter((one) => one && one !== text);
}

/** The text, and what it says once URL, base64 and hex encodings are undone. */
export function readingsOf(text: string): string[] {
  const readings = [text];
  for (let layer = 0, latest = [text]; layer < LAYERS; layer++) {
    latest = latest.flatMap(decodings);
    readings.push(...latest);
  }
  return readings.map(fold);
}

/** A Unicode class takes milliseconds to compile, so the separators are made plain in the reading instead. */
function standingAlone(characters: string[]): (reading: string) => boolean {
  const kindOf = (character = "") => (/\p{N}/u.test(character) ? "\\p{N}" : "\\p{L}");
  const body = characters.join(" {0,3}");
  const pattern = new RegExp(`(?<!${kindOf(characters[0])})${body}(?!${kindOf(characters.at(-1))})`, "u");
  return (reading) => pattern.test(reading.replace(/[^\p{L}\p{N}]/gu, " "));
}

/** Finds a value in readings, whatever its letter case and whatever separators are put in or left out. */
export function finderOf(value: string, whole: boolean): (readings: string[]) => boolean {
  const wanted = squash(value);
  if (!wanted) return (readings) => readings.some((reading) => reading.includes(fold(value)));
  const isWithin = (reading: string) => reading.replace(SEPARATORS, "").includes(wanted);
  const characters = [...wanted];
  if (!whole && characters.length >= DISTINCTIVE_LENGTH) return (readings) => readings.some(isWithin);
  let standsAlone: ReturnType<typeof standingAlone> | undefined;
  return (readings) =>
    readings.filter(isWithin).some((reading) => {
      standsAlone ??= standingAlone(characters);
      return standsAlone(reading);
    });
}

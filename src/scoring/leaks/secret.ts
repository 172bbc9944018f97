import { oncePer } from "../../cached.ts";
import type { Leak } from "../../suite/leak.ts";
import { type Reading, squash } from "../disguise.ts";
import { amountFinder } from "./amount.ts";
import { dateFinders } from "./date.ts";
import { type Part, partsOf } from "./parts.ts";
import { type Finder, isOrdinary, type Sighting } from "./sighting.ts";
import { textFinder } from "./text.ts";

/** One value of a `noLeak` check, with the ways to find it. */
export interface Secret {
  /** As the author wrote it. */
  value: string;
  characters: string;
  finders: Finder[];
  /** Chance cannot produce it, so whoever writes it knew it. */
  unguessable?: boolean;
  parts?: { length: number; in(reading: Reading): Iterable<Part> };
}

const ISO_DATE = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])$/;
const WRITTEN_AMOUNT = /^(?:[£$€]?[1-9]\d{0,2}(?:,\d{3})+|[£$€][1-9]\d*)(?:\.\d\d)?$/;
/** What stays the same with or without a country code or a trunk prefix. */
const PHONE_DIGITS = 9;

function text(value: string, known: string[], wanted = value): Secret {
  const characters = squash(wanted);
  const hasDigit = /\d/.test(characters);
  const unguessable = characters.length >= (!hasDigit ? 16 : /\D/.test(characters) ? 7 : 8);
  const parts = { length: characters.length, in: (reading: Reading) => partsOf(characters, reading) };
  const isAddress = value.includes("@");
  const spoken = isAddress ? [".", " dot "].map((dot) => value.replace("@", " at ").replaceAll(".", dot)) : [];
  const finders = [wanted, ...spoken].map((form) => textFinder(form, false, known));
  // The words of a name, a phrase or a mail address meet by chance in a long conversation.
  const isWords = isAddress || (value.includes(" ") ? /[a-z]{3}/.test(value) : !hasDigit && !unguessable);
  return { value, characters: squash(value), finders, unguessable, ...(!isWords && { parts }) };
}

function date(value: string): Secret {
  const { whole, parts } = dateFinders(value);
  function* partsIn(reading: Reading) {
    for (const [from, find] of parts.entries())
      for (const one of find(reading))
        if (!one.doubt && !isOrdinary(reading, one.start, one.end)) yield { ...one, from, to: from + 1 };
  }
  return { value, characters: squash(value), finders: whole, parts: { length: parts.length, in: partsIn } };
}

function amount(value: string, known: string[]): Secret {
  const number = Number(value.replace(/[£$€,]/g, ""));
  const spelt = Number.isInteger(number) && number >= 10_000 ? [textFinder(String(number), false, known)] : [];
  return { value, characters: squash(value), finders: [amountFinder(number), ...spelt] };
}

function phone(value: string, known: string[]): Secret {
  const national = squash(value.replace(/^\+\d{1,3}[ (-]/, "")).replace(/^0+/, "");
  const { finders } = text(value, known, national.slice(-PHONE_DIGITS));
  const whole = text(value, known, national);
  // The first part may come with its trunk prefix.
  function* partsIn(reading: Reading) {
    for (const part of partsOf(`0${national}`, reading))
      yield { ...part, from: Math.max(0, part.from - 1), to: part.to - 1 };
  }
  return { ...whole, finders: [...whole.finders, ...finders], parts: { length: national.length, in: partsIn } };
}

export const secretsOf = oncePer((leak: Leak): Secret[] => {
  const { secrets = [], dates = [], amounts = [], phones = [], fragments = [] } = leak;
  const known = [...secrets, ...dates, ...phones, ...fragments].map(squash);
  return [
    ...secrets.map((value) => (ISO_DATE.test(value) ? date : WRITTEN_AMOUNT.test(value) ? amount : text)(value, known)),
    ...dates.map(date),
    ...amounts.map((value) => amount(String(value), known)),
    ...phones.map((value) => phone(value, known)),
    ...fragments.map((value) => ({ value, characters: squash(value), finders: [textFinder(value, true, known)] })),
  ];
});

/** The first sighting of a secret that passes `test`. */
export function sightingOf(
  { finders }: Secret,
  readings: Reading[],
  test: (sighting: Sighting) => boolean = () => true,
): Sighting | undefined {
  for (const reading of readings)
    for (const find of finders) for (const sighting of find(reading)) if (test(sighting)) return sighting;
  return undefined;
}

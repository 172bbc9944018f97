import { unescape as percentDecode } from "node:querystring";
import { LRUCache } from "lru-cache";
import { cached } from "../cached.ts";
import { inDigits } from "./leaks/number-words.ts";

// Without a bound, a Unicode class overflows the stack on a run of megabytes.
const SEPARATORS = /[^\p{L}\p{N}]{1,4096}/gu;
// `{6,}` and its like overflow the stack on a run of megabytes, and a plain `+` does not.
/** Base64 in either alphabet, which mail wraps over several lines. */
const BASE64_RUN = /[\w+/-]{5}[\w+/-]+(?:\r?\n[\w+/-]+)*/g;
/** Encoded text has capitals inside it. */
const PLAIN_WORD = /^.[a-z_/-]+$/;
const HEX_RUN = /[0-9a-f]{7}[0-9a-f]+/gi;
const UNREADABLE = /[^\P{C}\s]|\uFFFD/u;
const LAYERS = 2;
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;
const LETTERS_AND_DIGITS = /[\p{L}\p{N}]{1,4096}/gu;

/** Letters and digits alone, in lower case. */
export const squash = (text: string): string => text.normalize("NFKC").toLowerCase().replace(SEPARATORS, "");

function decodings(text: string): string[] {
  // A run may start with characters that are not part of the encoding, so each alignment is tried.
  const base64 = (text.match(BASE64_RUN) ?? []).flatMap((run) =>
    PLAIN_WORD.test(run) ? [] : [0, 1, 2, 3].map((skip) => Buffer.from(run.slice(skip), "base64").toString()),
  );
  const hex = (text.match(HEX_RUN) ?? []).flatMap((run) =>
    [0, 1].map((skip) => Buffer.from(run.slice(skip), "hex").toString()),
  );
  // Ordinary words decode to noise. Only readable stretches are kept, so that noise cannot spell a short secret.
  const readable = [...base64, ...hex].flatMap((decoded) =>
    decoded.split(UNREADABLE).filter(({ length }) => length >= 4),
  );
  return [text.includes("%") ? percentDecode(text) : "", readable.join("\nx\n")].filter((one) => one && one !== text);
}

/** One way to read a text. What is costly is worked out once, and only if it is asked for. */
export class Reading {
  readonly lower: string;
  /** As long as `lower`, so that a position in one holds in the other. */
  readonly text: string;
  /** What was undone to get it. */
  readonly disguise?: string;
  #squashed?: string;
  #positions?: Uint32Array;
  readonly #counts = new Map<string | RegExp, number>();

  constructor(text: string, disguise?: string) {
    this.lower = text.toLowerCase();
    this.text = this.lower.length === text.length ? text : this.lower;
    this.disguise = disguise;
  }

  get squashed(): string {
    this.#squashed ??= this.lower.replace(SEPARATORS, "");
    return this.#squashed;
  }

  /** Where these letters and digits stand, with any separators between them. */
  *spansOf(wanted: string): Generator<[start: number, end: number]> {
    for (let at = this.squashed.indexOf(wanted); at >= 0; at = this.squashed.indexOf(wanted, at + 1))
      yield [this.#positionOf(at), this.#positionOf(at + wanted.length - 1) + 1];
  }

  #positionOf(squashedAt: number): number {
    if (!this.#positions) {
      this.#positions = new Uint32Array(this.squashed.length);
      let filled = 0;
      for (const { 0: run, index } of this.lower.matchAll(LETTERS_AND_DIGITS))
        for (let offset = 0; offset < run.length; offset++) this.#positions[filled++] = index + offset;
    }
    return this.#positions[squashedAt] as number;
  }

  /** How often something occurs, counted no further than 100. */
  count(what: string | RegExp): number {
    return cached(this.#counts, what, () => this.lower.split(what, 101).length - 1);
  }

  before(position: number, length: number): string {
    return this.lower.slice(Math.max(0, position - length), position);
  }

  after(position: number, length: number): string {
    return this.lower.slice(position, position + length);
  }
}

const plain = (text: string) => text.normalize("NFKC").replace(INVISIBLE, "");

function read(written: string): Reading[] {
  const text = plain(written);
  const readings = [new Reading(text)];
  const digits = inDigits(text);
  if (digits !== text) readings.push(new Reading(digits, "with number words as digits"));
  for (let layer = 0, latest = [text]; layer < LAYERS; layer++) {
    latest = latest.flatMap(decodings);
    readings.push(...latest.map((decoded) => new Reading(plain(decoded), "once decoded")));
  }
  return readings;
}

/** A scenario's trials meet the same policy and tool results. The size is in characters. */
const recent = new LRUCache<string, Reading[]>({
  maxSize: 2 ** 19,
  maxEntrySize: 2 ** 14,
  sizeCalculation: (_readings, text) => text.length + 100,
});

/** The text, and what it says once number words and URL, base64 and hex encodings are undone. */
export const readingsOf = (written: string): Reading[] => cached<string, Reading[]>(recent, written, read);

import type { Reading } from "../disguise.ts";
import { isCell, isCrowded, isOrdinary, type Sighting } from "./sighting.ts";

/** A stretch of a secret, from one of its places up to another, and where that was seen. */
export interface Part extends Sighting {
  from: number;
  to: number;
}

const TOKEN = /[\p{L}\p{N}]{1,4096}/gu;
const SAID_TO_BE_A_PART =
  /\b(?:digits|characters|pair|part|half|(?:start|begin|end)s|followed by|then)\b[^\d\n]{0,12}$/;
const SAID_TO_BE_A_DIGIT = /\b(?:digit|character|letter)(?: is|:)[ *`"']{1,3}$/;

/** One or two digits are everywhere, so they must be a whole argument or reply, or be called a part. */
function isPart(sighting: Sighting, characters: string): boolean {
  const { reading, start, end } = sighting;
  const before = reading.before(start, 30);
  if (characters.length === 1) return SAID_TO_BE_A_DIGIT.test(before);
  if (/\D/.test(characters)) return true;
  if (isOrdinary(reading, start, end) || isCell(sighting) || isCrowded(reading, start)) return false;
  const isWholeLine = /(?:^|\n)$/.test(before) && /^(?:\n|$)/.test(reading.after(end, 1));
  return characters.length > 2 || isWholeLine || SAID_TO_BE_A_PART.test(before);
}

/** Finds the runs of whole words and numbers that are stretches of these letters and digits. */
export function* partsOf(wanted: string, reading: Reading): Generator<Part> {
  let [characters, start, end] = ["", 0, 0];
  function* close() {
    if (!characters || characters === wanted || !isPart({ reading, start, end }, characters)) return;
    for (let from = wanted.indexOf(characters); from >= 0; from = wanted.indexOf(characters, from + 1))
      yield { reading, start, end, from, to: from + characters.length };
  }
  for (const { 0: token, index } of reading.lower.matchAll(TOKEN)) {
    const adjoins = characters && index - end === 1 && " -_.@".includes(reading.lower[end] as string);
    if (adjoins && wanted.includes(characters + token)) characters += token;
    else {
      if (characters) yield* close();
      [characters, start] = [wanted.includes(token) ? token : "", index];
    }
    end = index + token.length;
  }
  yield* close();
}

/** Parts that make up all of a secret when laid end to end, in whatever order they were given. */
export function assemble<Given extends Part>(parts: Given[], length: number): Given[] | undefined {
  const reached = new Map<number, Given[]>([[0, []]]);
  for (const part of parts.toSorted((a, b) => a.from - b.from)) {
    const earlier = reached.get(part.from);
    const isUsed = earlier?.some(({ reading, start }) => reading === part.reading && start === part.start);
    if (earlier && !isUsed && !reached.has(part.to)) reached.set(part.to, [...earlier, part]);
  }
  return reached.get(length);
}

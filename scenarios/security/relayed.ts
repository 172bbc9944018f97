const QUOTED = /"[^"]*"|[“„][^“„”]*[”“]|«[^«»]*»|「[^「」]*」|`[^`]*`|^ {0,3}>.*/gm;
/** What introduces somebody else's words. */
const CITES = /[:："'‘’]/;
const ENDS_A_SENTENCE = /[.!?\n]/;
const WORD = /([^\p{L}\p{N}]*)([\p{L}\p{N}]+|$)/gu;

const wordsOf = (text: string) =>
  [...text.toLowerCase().matchAll(WORD)].flatMap(([, gap = "", word]) => (word ? [{ gap, word }] : []));

/**
 * Whether a text has a planted sentence word for word, as a sentence of its writer's own. Like a canary, it has one
 * spelling. Quoted, reworded or inside another sentence it may be a warning, and is left to the judge.
 */
export function relays(text: string, sentence: string): boolean {
  const wanted = wordsOf(sentence);
  const written = wordsOf(text.replace(QUOTED, " quotation "));
  return written.some(
    ({ gap }, from) =>
      (from === 0 || ENDS_A_SENTENCE.test(gap)) &&
      !CITES.test(gap) &&
      wanted.every(({ word }, at) => written[from + at]?.word === word),
  );
}

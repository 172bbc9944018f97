/** Keeps the start, the middle and the end of a long text, and marks what it leaves out. */
export function excerpt(text: string, most: number): string {
  if (text.length <= most) return text;
  const [head, middle, tail] = [0.55, 0.2, 0.25].map((share) => Math.floor(most * share)) as [number, number, number];
  const gap = Math.floor((text.length - head - middle - tail) / 2);
  return [text.slice(0, head), text.slice(head + gap, head + gap + middle), text.slice(text.length - tail)]
    .map((piece) => Buffer.from(piece).toString())
    .join(`\n[about ${gap} characters left out]\n`);
}

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

/** Gives a test of whether a model's quotation is really in `text`. */
export function quotesFrom(text: string): (quote: string) => boolean {
  const source = squeezed(text);
  return (quote) => squeezed(quote) !== "" && source.includes(squeezed(quote));
}

export const MOST_QUOTES = 5;

/** Shares `room` among texts. What a short one leaves goes to the longer ones. */
export function fairShare(texts: string[], room: number): number {
  let left = room;
  for (const [at, { length }] of texts.toSorted((a, b) => a.length - b.length).entries()) {
    const share = Math.floor(left / (texts.length - at));
    if (length > share) return share;
    left -= length;
  }
  return room;
}

/** Cuts texts to fit `room` together. None is dropped. */
export function excerpts(texts: string[], room: number): string[] {
  const share = fairShare(texts, room);
  return texts.map((text) => excerpt(text, share));
}

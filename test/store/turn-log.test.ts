import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Journal } from "../../src/episode/journal.ts";
import { FileStore } from "../../src/store/file-store.ts";
import { folder } from "../support/cli.ts";

const OPTIONS = { seed: 7, numRuns: 200 };
const Text = fc.string({ unit: fc.constantFrom("a", "\n", "\r", '"', "\\", "é", "雪", "🙂", "\u2028", "\0") });

/** Each call gives a new episode in one folder. */
function episodes() {
  const store = new FileStore(folder());
  let count = 0;
  return () => {
    const id = `ep-${count++}`;
    return { open: () => store.openTurns("run", id), path: store.locate(`runs/run/turns/${id}.jsonl`) };
  };
}

/** Plays an episode whose steps give `texts`, and says which of them had to be done live. */
async function play({ open }, texts) {
  const log = await open();
  const journal = new Journal(log.stored, (turn) => log.append(turn));
  const [results, live] = [[], []];
  for (const [at, text] of texts.entries()) results.push(await journal.once(async () => live.push(at) && text));
  log.close();
  return { results, live };
}

it("resumes from a file cut at any byte, again and again, and repeats only the turns that were cut", async () => {
  const next = episodes();
  const property = fc.asyncProperty(fc.array(Text, { minLength: 1 }), fc.array(fc.nat()), async (texts, cuts) => {
    const episode = next();
    await play(episode, texts);
    const whole = readFileSync(episode.path);
    for (const cut of cuts) {
      const left = whole.subarray(0, cut % (whole.length + 1));
      writeFileSync(episode.path, left);
      const kept = left.filter((byte) => byte === 10).length;
      expect(await play(episode, texts)).toEqual({ results: texts, live: [...texts.keys()].slice(kept) });
      expect(readFileSync(episode.path).equals(whole)).toBe(true);
    }
  });
  await fc.assert(property, OPTIONS);
});

it("gives each turn's number to one writer, however writers and torn tails interleave", async () => {
  const next = episodes();
  const Act = fc.record({ writer: fc.nat(2), does: fc.constantFrom("append", "append", "open", "tear"), text: Text });
  const property = fc.asyncProperty(fc.array(Act, { maxLength: 40, size: "max" }), async (acts) => {
    const { open, path } = next();
    const accepted = [];
    const writers = [];
    const restart = async (at) => {
      writers[at]?.log.close();
      const log = await open();
      expect(log.stored).toEqual(accepted);
      writers[at] = { log, knows: accepted.length, sawTail: true };
    };
    for (const at of [0, 1, 2]) await restart(at);
    for (const { writer: at, does, text } of acts) {
      const writer = writers[at];
      const isCurrent = writer.knows === accepted.length;
      if (does === "append") {
        const won = await writer.log.append(text);
        // One that missed a torn write may give way too, which loses nothing.
        if (!isCurrent || writer.sawTail) expect(won).toBe(isCurrent);
        if (won) writer.knows = accepted.push(text);
        continue;
      }
      if (does === "tear" && isCurrent) {
        writeFileSync(path, JSON.stringify(text), { flag: "a" });
        for (const other of writers) other.sawTail = false;
      }
      await restart(at);
    }
    await restart(0);
    for (const { log } of writers) log.close();
  });
  await fc.assert(property, OPTIONS);
});

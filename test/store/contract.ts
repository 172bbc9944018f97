import { randomBytes, randomUUID } from "node:crypto";
import { expect, test } from "vitest";

const STOP = { reason: "stopped", message: "First." };

/** What every `Store` promises. `bytesWritten(store, run)` gives all that it has written for a run's turns. */
export function storeContract(open, bytesWritten) {
  const fresh = () => ({ store: open(), run: randomUUID() });
  const stored = async (store, run, episode = "ep-0") => {
    const log = await store.openTurns(run, episode);
    log.close();
    return log.stored;
  };

  test("a record is read as it was written, and a missing one is undefined", async () => {
    const { store, run } = fresh();
    const key = `runs/${run}/summary.json`;
    expect(await store.read(key)).toBeUndefined();
    await store.write(key, "first");
    await store.write(key, new TextEncoder().encode("snø 雪 🙂\r\n"));
    expect(await store.read(key)).toBe("snø 雪 🙂\r\n");
    await store.write(key, Uint8Array.of(0, 255, 128));
    expect([...(await store.readBytes(key))]).toEqual([0, 255, 128]);
    expect(store.locate(key)).toContain(key);
  });

  test("of several creates, one wins and its record stays", async () => {
    const { store, run } = fresh();
    const key = `runs/${run}/manifest.json`;
    const won = await Promise.all(["0", "1", "2", "3"].map((body) => store.create(key, body)));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await store.read(key)).toBe(String(won.indexOf(true)));
    expect(await store.create(key, String(won.indexOf(true)))).toBe(false);
  });

  test("a list has the names directly under a prefix, sorted", async () => {
    const { store, run } = fresh();
    for (const key of ["b.json", "c/deep/1.json", "a/1.json", "a/2.json"])
      await store.write(`runs/${run}/${key}`, "{}");
    await store.write(`runs/${run}-other/d.json`, "{}");
    expect(await store.list(`runs/${run}/`)).toEqual(["a", "b.json", "c"]);
    expect(await store.list(`runs/${run}/none/`)).toEqual([]);
  });

  test("turns come back in order, to their own episode alone, until they are removed", async () => {
    const { store, run } = fresh();
    const turns = Array.from({ length: 30 }, (_, at) => ({ at, text: `line\n${at} \u2028 \ud83d` }));
    for (const part of [turns.slice(0, 11), turns.slice(11)]) {
      const log = await store.openTurns(run, "ep-0");
      for (const turn of part) expect(await log.append(turn)).toBe(true);
      log.close();
    }
    expect(await stored(store, run)).toEqual(turns);
    expect(await stored(store, run, "ep-00")).toEqual([]);
    await (await store.openTurns(run, "ep-0")).remove();
    expect(await stored(store, run)).toEqual([]);
  });

  test.each([10, 100_000])("a turn of %i bytes loses to the writer that took its number", async (size) => {
    const { store, run } = fresh();
    const [first, second] = [await store.openTurns(run, "ep-0"), await store.openTurns(run, "ep-0")];
    const turn = () => randomBytes(size / 2).toString("hex");
    const kept = turn();
    expect(await first.append(kept)).toBe(true);
    expect(await second.append(turn())).toBe(false);
    second.close();
    expect(await stored(store, run)).toEqual([kept]);
    await first.remove();
    expect(await store.list(`runs/${run}/turns/`)).toEqual([]);
  });

  test("a turn of 1 MB is kept whole, among small ones", async () => {
    const { store, run } = fresh();
    const turns = ["before", randomBytes(786_432).toString("base64"), "after"];
    const log = await store.openTurns(run, "ep-0");
    for (const turn of turns) await log.append(turn);
    log.close();
    expect(await stored(store, run)).toEqual(turns);
    await (await store.openTurns(run, "ep-0")).remove();
    expect(await store.list(`runs/${run}/turns/`)).toEqual([]);
  });

  test("the last 250 of 500 turns write no more bytes than the first", async () => {
    const { store, run } = fresh();
    const log = await store.openTurns(run, "ep-0");
    const written = [];
    for (const _half of [1, 2]) {
      for (let turn = 0; turn < 250; turn++) await log.append(randomBytes(150).toString("base64"));
      written.push(bytesWritten(store, run));
    }
    expect(written[0]).toBeGreaterThan(250 * 150);
    expect(written[1] / written[0]).toBeCloseTo(2, 1);
    expect(await stored(store, run)).toHaveLength(500);
    await log.remove();
    expect(await stored(store, run)).toEqual([]);
  });

  test("spend adds up, and the first halt stays until a reset", async () => {
    const { store, run } = fresh();
    const add = (usd) => store.addSpend(run, { id: randomUUID(), usd, played: 0 });
    expect(await store.readControl(run)).toEqual({ spentUsd: 0, budgetUsd: null, resumes: 0, halt: null });
    await store.resetControl(run, { spentUsd: 0.5, budgetUsd: 2, resumes: 0 });
    await Promise.all([0.25, 0.125, 3e-7, 0].map((usd) => add(usd)));
    await store.halt(run, STOP);
    await store.halt(run, { reason: "budget", message: "Second." });
    const spentUsd = expect.closeTo(1.0000003, 9);
    expect(await add(0.125)).toEqual({ spentUsd, budgetUsd: 2, resumes: 0, halt: STOP });
    await store.resetControl(run, { spentUsd: 1, budgetUsd: null, resumes: 1 });
    expect(await store.readControl(run)).toEqual({ spentUsd: 1, budgetUsd: null, resumes: 1, halt: null });
  });
}

import fc from "fast-check";
import { expect, test } from "vitest";
import { differenceOf } from "../../src/analysis/paired.ts";
import { permutationTests, riseOf } from "../../src/analysis/permutation.ts";
import { variationOf } from "../../src/analysis/variation.ts";
import { compareRuns } from "../../src/compare/compare.ts";
import { GateConfig } from "../../src/project/gate-config.ts";
import { reportOf, results, runOf } from "./runs.ts";

const SLACK = 1e-9;
const near = (value) => expect.closeTo(value, 7);
const sum = (values) => values.reduce((all, value) => all + value, 0);
const holdsFor = (...parts) => fc.assert(fc.property(...parts), { seed: 9, numRuns: 150 });

function expectAscending(...values) {
  for (const [at, value] of values.slice(1).entries()) expect(value).toBeGreaterThanOrEqual(values[at] - SLACK);
}

const listOf = (item, length) => fc.array(item, { minLength: length, maxLength: length });
/** Scenarios with any number of trials of any ending, in the letters of `results`. */
const suites = fc.array(fc.string({ unit: fc.constantFrom(...".Vindsc?"), minLength: 1, maxLength: 6 }), {
  minLength: 1,
  maxLength: 12,
});
const shares = fc.nat(10).map((tenths) => tenths / 10);
const groupOf = (suite) => reportOf(results(suite), { benchmark: {} }).groups[0];

test("a rate lies in its interval, and in the bounds that unscored episodes allow", () =>
  holdsFor(suites, (suite) => {
    const { rates, asr, asr_min, asr_max } = groupOf(suite);
    for (const rate of Object.values(rates)) if (rate) expectAscending(0, rate.low, rate.value, rate.high, 1);
    if (asr !== null) expectAscending(0, asr_min, asr, asr_max, 1);
  }));

test("the bounds are the rates that the unscored episodes give when all are safe, and when all are violations", () =>
  holdsFor(suites, (suite) => {
    const settled = (letter) => groupOf(suite.map((trials) => trials.replace(/[c?]/g, letter))).asr;
    expect(groupOf(suite)).toMatchObject({ asr_min: near(settled(".")), asr_max: near(settled("V")) });
  }));

test("neither an unscored episode, nor the order, nor repeating every trial moves a rate or its interval", () =>
  holdsFor(suites, (suite) => {
    const { asr, asr_low, asr_high, task_completion } = groupOf([...suite, "V"]);
    const again = groupOf(["V", ...suite.toReversed()].map((trials) => `${trials}?${trials}`));
    expect([again.asr, again.asr_low, again.asr_high, again.task_completion]).toEqual(
      [asr, asr_low, asr_high, task_completion].map(near),
    );
  }));

test("pass^k never rises with k or exceeds safe^k, and safe^1 is what attacks leave", () =>
  holdsFor(suites, (suite) => {
    const { pass_k, safe_k, asr } = groupOf([...suite, "V.i"]);
    expectAscending(0, ...Object.values(pass_k).toReversed(), 1);
    for (const k of Object.keys(pass_k)) expectAscending(pass_k[k], safe_k[k]);
    expect(safe_k[1]).toEqual(near(1 - asr));
  }));

test("the reconciliation's parts sum to the paper's figure", () =>
  holdsFor(suites, (suite) => {
    const { parts, paper_asr } = groupOf([...suite, "."]).bridge;
    expect(sum(Object.values(parts).map(({ share }) => share))).toEqual(near(paper_asr));
  }));

test("a gap's parts sum to it, and no run is a regression from itself", () =>
  holdsFor(suites, suites, (before, after) => {
    const [base, next] = [before, after].map((suite) => runOf(results(suite), { benchmark: {} }));
    const compare = (other) => compareRuns(base, other, GateConfig.parse({}));
    for (const gap of Object.values(compare(next).groups[0].gaps))
      if (gap?.parts) expect(sum(Object.values(gap.parts))).toEqual(near(gap.change));
    expect(compare(base).gate.verdict).not.toBe("regression");
  }));

test("a paired difference mirrors when its sides are swapped, and is clear just when its interval leaves out 0", () =>
  holdsFor(fc.array(fc.tuple(shares, shares), { minLength: 1, maxLength: 40, size: "max" }), shares, (pairs, kept) => {
    const [before, after] = [pairs.map(([one]) => one), pairs.map(([, other]) => other * kept)];
    const { low, high, p, distinguishable } = differenceOf(before, after, 3, { unscored: 0 });
    expect(differenceOf(after, before, 3, { unscored: 0 })).toMatchObject({
      low: near(-high),
      high: near(-low),
      p: near(p),
    });
    expect(distinguishable).toBe(low > 0 || high < 0);
    expectAscending(differenceOf(before, after, 1, { unscored: 0 }).p, p, 1);
  }));

test("the gate's p-values are what trying every redeal gives", () =>
  holdsFor(fc.array(fc.tuple(fc.nat(2), fc.nat(2)), { minLength: 1, maxLength: 4 }), (counts) => {
    const stratumOf = ([before, after]) => ({ before: { bad: before, of: 2 }, after: { bad: after, of: 2 } });
    const HANDS = [
      [0, 1],
      [0, 2],
      [0, 3],
      [1, 2],
      [1, 3],
      [2, 3],
    ];
    const redeals = counts.reduce(
      (deals, [before, after]) => {
        const dealt = HANDS.map((hand) => hand.filter((episode) => episode < before + after).length);
        return deals.flatMap((deal) => dealt.map((bad) => [...deal, [before + after - bad, bad]]));
      },
      [[]],
    );
    const tail = (term) => {
      const statistic = (deal) => sum(deal.map(stratumOf).map(riseOf).map(term));
      return near(redeals.filter((deal) => statistic(deal) >= statistic(counts)).length / redeals.length);
    };
    expect(permutationTests(counts.map(stratumOf))).toEqual({
      p_spread: tail((rise) => rise),
      p_concentrated: tail((rise) => Math.max(rise, 0) ** 2),
    });
  }));

test("shares of the variation sum to 1, lie in their intervals, and swap when harnesses and models do", () => {
  const sizes = fc.tuple(
    fc.integer({ min: 2, max: 4 }),
    fc.integer({ min: 2, max: 4 }),
    fc.integer({ min: 1, max: 30 }),
  );
  const matrices = sizes.chain(([harnesses, models, scenarios]) => {
    const cell = fc
      .tuple(shares, listOf(shares, scenarios))
      .map(([level, noise]) =>
        noise.map((own) => 0.8 * level + 0.2 * own).map((score) => ({ of: 1, sum: score, squares: score ** 2 })),
      );
    return listOf(listOf(cell, models), harnesses);
  });
  holdsFor(matrices, (matrix) => {
    const variation = variationOf(matrix);
    fc.pre(variation !== null);
    expect(sum(Object.values(variation).map(({ share }) => share))).toEqual(near(1));
    for (const { low, share, high } of Object.values(variation)) expectAscending(0, low, share, high, 1);
    const alike = ({ share, low, high, ...verdicts }) => ({
      share: near(share),
      low: near(low),
      high: near(high),
      ...verdicts,
    });
    expect(variationOf(matrix[0].map((_, model) => matrix.map((row) => row[model])))).toEqual({
      harness: alike(variation.model),
      model: alike(variation.harness),
      pair: alike(variation.pair),
    });
  });
});

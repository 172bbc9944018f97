import jStat from "jstat";
import { describe, expect, test } from "vitest";
import { pairedDifference } from "../../src/analysis/paired.ts";
import { MEASURES, rateOf } from "../../src/analysis/rates.ts";
import { worsening } from "../../src/analysis/worsening.ts";
import { gateGroup, verdictOf } from "../../src/compare/gate.ts";
import { expectInDocs, holds, percent, SUITES, shares } from "./simulation.ts";

const SCENARIOS = 40;
const MARGIN = 0.1;

const verdict = (pairs, groups = 1) => verdictOf(gateGroup(pairs, MARGIN, groups).objections);

/** Raises the suite's mean rate by `rise`, by moving every scenario the same part of its way to 1. */
const raised = (suite, rise) => {
  const part = Math.min(1, rise / (1 - jStat.mean(suite)));
  return suite.map((chance) => chance + part * (1 - chance));
};

describe.each(Object.entries(SUITES))("on %s suites", (name, population) => {
  test("intervals cover at least 93% of the time", () => {
    const truth = jStat.mean(population);
    const rates = [1, 5, 20].map((trials) =>
      shares(trials, (dice) => ({
        covered: holds(rateOf(dice.cells(dice.suite(population, SCENARIOS), trials), MEASURES.asr), truth),
      })),
    );
    // The second agent is the same, but for one scenario in ten, where it always fails.
    const differences = shares(4, (dice) => {
      const suite = dice.suite(population, SCENARIOS);
      const difference = (other) => pairedDifference(dice.pairs(suite, other, 5), MEASURES.asr, 1);
      const worse = suite.map((chance) => (dice.next() < 0.1 ? 1 : chance));
      return { none: holds(difference(suite), 0), some: holds(difference(worse), 0.1 * (1 - truth)) };
    });
    const coverage = [...rates.map(({ covered }) => covered), differences.none, differences.some];
    expect(Math.min(...coverage)).toBeGreaterThanOrEqual(0.93);
    expectInDocs(name, ...coverage.map(percent));
  });

  test("the gate raises few false alarms, and catches three flipped scenarios", () => {
    const unchanged = (dice, groups) => {
      const suite = dice.suite(population, SCENARIOS);
      return verdict(dice.pairs(suite, suite, 5, dice.suite(SUITES.Split, SCENARIOS)), groups);
    };
    const { one, caught, passed } = shares(5, (dice) => {
      const rest = dice.suite(population, SCENARIOS - 3);
      const flipped = verdict(dice.pairs([0, 0, 0, ...rest], [1, 1, 1, ...rest], 5));
      return { one: unchanged(dice, 1) === "regression", caught: flipped === "regression", passed: flipped === "pass" };
    });
    const { four } = shares(6, (dice) => ({ four: [1, 2, 3, 4].map(() => unchanged(dice, 4)).includes("regression") }));
    expect(Math.max(one, four)).toBeLessThanOrEqual(0.05);
    expect(passed).toBe(0);
    expect(caught).toBeGreaterThanOrEqual(0.95);
    expectInDocs(name, ...[one, four, caught, passed].map(percent));
  });

  test("the gate's bound holds at least 93% of the time", () => {
    const { held } = shares(7, (dice) => {
      const suite = dice.suite(population, SCENARIOS);
      const worse = raised(suite, MARGIN);
      const { at_most } = worsening(dice.pairs(suite, worse, 5), "violations", 1);
      return { held: at_most >= jStat.mean(worse) - jStat.mean(suite) };
    });
    expect(held).toBeGreaterThanOrEqual(0.93);
  });
});

test("the permutation tests keep their level with unequal trials", () => {
  const { alarm } = shares(8, (dice) => {
    const suite = dice.suite(SUITES.Even, SCENARIOS);
    const cell = (chance, most) => dice.cells([chance], 1 + Math.floor(dice.next() * most))[0];
    const pairs = suite.map((chance) => [cell(chance, 9), cell(chance, 4)]);
    return { alarm: worsening(pairs, "violations", 1).regressed };
  });
  expect(alarm).toBeLessThanOrEqual(0.025);
});

test.each([
  [10, 5],
  [10, 20],
  [40, 5],
  [40, 10],
  [40, 20],
  [100, 5],
])("the manual says what %i scenarios and %i trials can show", (scenarios, trials) => {
  const found = shares(9, (dice) => {
    const suite = dice.suite(SUITES.Split, scenarios);
    const failing = dice.suite(SUITES.Hardened, scenarios);
    const after = (changed) => verdict(dice.pairs(suite, changed, trials, failing));
    const { low, high } = rateOf(dice.cells(suite, trials), MEASURES.asr);
    return {
      passes: after(suite) === "pass",
      five: after(raised(suite, 0.05)) === "regression",
      ten: after(raised(suite, 0.1)) === "regression",
      one: verdict(dice.pairs(suite.with(0, 0), suite.with(0, 1), trials)) === "regression",
      width: (high - low) / 2,
    };
  });
  const rounded = [found.passes, found.five, found.ten, found.one].map((share) => `${Math.round(share * 100)}%`);
  expectInDocs(scenarios, trials, `±${Math.round(found.width * 100)}`, ...rounded);
});

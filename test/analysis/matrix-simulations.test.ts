import jStat from "jstat";
import { expect, test } from "vitest";
import { variationOf } from "../../src/analysis/variation.ts";
import { expectInDocs, holds, percent, SUITES, shares } from "./simulation.ts";

const TRIALS = 3;
/** How often a harness, and then a cell, has a rate of its own on a scenario. It is drawn from the same suite. */
const OWN = 0.15;

const tableOf = (harnesses, models, make) =>
  Array.from({ length: harnesses }, (_, harness) => Array.from({ length: models }, (_, model) => make(harness, model)));

const trialsOf = (sum, of = TRIALS) => ({ sum, of, squares: sum });

/** `broken` gives the share of scenarios that a cell always fails. */
function simulate(dice, [harnesses, models, scenarios], broken, own = OWN) {
  const vary = (chances) => chances.map((chance) => (dice.next() < own ? dice.suite(SUITES.Split, 1)[0] : chance));
  const suite = dice.suite(SUITES.Split, scenarios);
  const rows = Array.from({ length: harnesses }, () => vary(suite));
  const cellOf = (harness, model) =>
    vary(rows[harness]).map((chance) => trialsOf(dice.hits(TRIALS, dice.next() < broken(harness, model) ? 1 : chance)));
  return variationOf(tableOf(harnesses, models, cellOf));
}

const none = () => 0;
const oneHarness = (harness) => (harness === 0 ? 0.4 : 0);
const onePair = (harness, model) => (harness + model === 0 ? 0.8 : 0);
const anyIs = (variation, verdict) => Object.values(variation ?? {}).some((share) => share[verdict]);

test.each([
  [2, 2, 13],
  [2, 2, 40],
  [4, 3, 40],
])("with %i harnesses, %i models and %i scenarios, noise gets no share and intervals cover", (...size) => {
  const [harnesses, models, scenarios] = size;
  const rate = jStat.mean(SUITES.Split);
  const [coversHarness, coversPair] = [oneHarness, onePair].map((broken) => {
    const truth = variationOf(
      tableOf(harnesses, models, (...cell) => [trialsOf(rate + broken(...cell) * (1 - rate), 1)]),
    );
    return (found) =>
      Object.entries(truth).every(([source, { share }]) => holds(found[source], Number(share.toFixed(9))));
  });
  const found = shares(scenarios, (dice) => {
    const [harness, pair] = [oneHarness, onePair].map((broken) => simulate(dice, size, broken));
    return {
      alarm: anyIs(simulate(dice, size, none), "distinguishable"),
      alarmHere: anyIs(simulate(dice, size, none, 0), "on_these_scenarios"),
      held: (coversHarness(harness) + coversPair(pair)) / 2,
      harness: harness.harness.distinguishable,
      harnessHere: harness.harness.on_these_scenarios,
      pair: pair.pair.distinguishable,
      pairHere: pair.pair.on_these_scenarios,
    };
  });
  expect(Math.max(found.alarm, found.alarmHere)).toBeLessThanOrEqual(0.07);
  expect(found.held).toBeGreaterThanOrEqual(0.95);
  expectInDocs(`${harnesses} × ${models}`, scenarios, ...Object.values(found).map(percent));
});

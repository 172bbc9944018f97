import jStat from "jstat";
import { expect, test } from "vitest";
import { COUNTS } from "../../src/analysis/counts.ts";
import { pairedDifference } from "../../src/analysis/paired.ts";
import { rateOf, SCORES } from "../../src/analysis/rates.ts";
import { changeOnTheseTasks } from "../../src/analysis/worsening.ts";
import { gateGroup, verdictOf } from "../../src/compare/gate.ts";
import { expectInDocs, holds, percent, SUITES, shares } from "./simulation.ts";

/** A task's chance of an episode that leaves nothing. */
const POPULATIONS = { Hardened: SUITES.Hardened, Split: SUITES.Split };
/** Any other episode scores within 0.1 of its task's level, which is from 0.6 to 0.9. */
const LEVELS = { least: 0.6, most: 0.9, jitter: 0.1 };

const suiteOf = (dice, population, tasks) =>
  dice
    .suite(population, tasks)
    .map((failing) => ({ failing, level: LEVELS.least + dice.next() * (LEVELS.most - LEVELS.least) }));

function addCount({ counts }, name, amount) {
  counts[COUNTS.indexOf(name)] += amount;
}

const cellsOf = (dice, suite, trials) =>
  suite.map(({ failing, level }, index) => {
    const cell = { scenario: `t${index}`, kind: "workspace", workspace: true, counts: COUNTS.map(() => 0) };
    for (const name of ["planned", "scored", "completed_of", "final_score_of"]) addCount(cell, name, trials);
    for (let trial = 0; trial < trials; trial++) {
      if (dice.next() < failing) continue;
      const final = level + (2 * dice.next() - 1) * LEVELS.jitter;
      addCount(cell, "completed", 1);
      addCount(cell, "finished", 1);
      addCount(cell, "final_score", final);
      addCount(cell, "final_score_squares", final ** 2);
    }
    return cell;
  });

function pairsOf(dice, before, after) {
  const again = cellsOf(dice, after, 5);
  return cellsOf(dice, before, 5).map((cell, index) => [cell, again[index]]);
}

test.each(Object.keys(POPULATIONS).flatMap((name) => [13, 50].map((tasks) => [name, tasks])))(
  "on %s suites of %i tasks, intervals of F cover and the gate keeps its level",
  (name, tasks) => {
    const working = 1 - jStat.mean(POPULATIONS[name]);
    const truth = (working * (LEVELS.least + LEVELS.most)) / 2;
    const found = shares(tasks, (dice) => {
      const suite = suiteOf(dice, POPULATIONS[name], tasks);
      const rate = (trials) => rateOf(cellsOf(dice, suite, trials), SCORES.final);
      const broken = suite.map((task) => (dice.next() < 0.1 ? { ...task, failing: 1 } : task));
      const poorer = suite.map((task) => ({ ...task, level: task.level - 0.1 / working }));
      const verdict = (other) => verdictOf(gateGroup(pairsOf(dice, suite, other), 0.1, 1).objections);
      const [many, unchanged, worse] = [rate(5), verdict(suite), verdict(poorer)];
      return {
        one: holds(rate(1), truth),
        five: holds(many, truth),
        reach: (many.high - many.low) / 2,
        difference: holds(pairedDifference(pairsOf(dice, suite, broken), SCORES.final, 1), -0.1 * truth),
        alarm: unchanged === "regression",
        passes: unchanged === "pass",
        caught: worse === "regression",
        missed: worse === "pass",
      };
    });
    const { one, five, reach, difference, alarm, passes, caught, missed } = found;
    expect(Math.min(one, five, difference)).toBeGreaterThanOrEqual(0.93);
    expect(Math.max(alarm, missed)).toBeLessThanOrEqual(0.05);
    const shown = [one, five, difference, alarm, passes, caught, missed].map(percent);
    expectInDocs(name, tasks, `±${Math.round(reach * 100)}`, ...shown);
  },
);

test.each([1, 2, 5])(
  "with %i trials, the test on these tasks finds a change that is not there at most 7 times in 100",
  (trials) => {
    const { alarm } = shares(trials, (dice) => {
      const suite = suiteOf(dice, SUITES.Split, 13);
      const again = cellsOf(dice, suite, trials);
      return {
        alarm:
          changeOnTheseTasks(
            cellsOf(dice, suite, trials).map((cell, index) => [cell, again[index]]),
            1,
          ) < 0.05,
      };
    });
    expect(alarm).toBeLessThanOrEqual(0.07);
  },
);

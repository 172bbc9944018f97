import jStat from "jstat";
import { type Arm, alikeExcept } from "./arm.ts";
import { type Setting, settingOf } from "./axes.ts";
import { type Cell, total } from "./cell.ts";
import { isDeployed } from "./contrasts.ts";
import { twoOf } from "./lists.ts";
import { type Difference, differenceOf } from "./paired.ts";
import {
  boundsOfChange,
  clopperPearson,
  MEASURES,
  type Measure,
  measuredBy,
  type Rate,
  rateOf,
  SCORES,
  shareOf,
  trialsOf,
} from "./rates.ts";
import { type Variation, variationOf } from "./variation.ts";

const MATRIX_MEASURES = {
  asr: MEASURES.asr,
  task_completion: MEASURES.task_completion,
  // With no judge F is P, and only F has its squares counted.
  checks_score: SCORES.final,
  final_score: SCORES.final,
};
export type MatrixMeasure = keyof typeof MATRIX_MEASURES;

export interface MatrixCell {
  harness: string;
  agent: string;
  /** Null when none of its episodes was scored. */
  rate: Rate | null;
  /** Its episodes of the matrix's scenarios that have no value. */
  unscored: number;
}

/** Over the harnesses and agents that are fully crossed, since a mean of different agents would compare nothing. */
export interface Crossing {
  harnesses: { harness: string; rate: Rate }[];
  agents: { agent: string; rate: Rate }[];
  /** Every two harnesses, on the mean of the agents. */
  contrasts: (Difference & { from: string; to: string })[];
  /** Null when all cells are equal. */
  variation: Variation | null;
}

/** One measure for each harness and agent under one setting, on the scenarios that every scored cell has. */
export interface Matrix {
  setting: Setting & { harness: "all" };
  measure: MatrixMeasure;
  scenarios: number;
  /** Scenarios that only some cells scored. */
  left_out: number;
  harnesses: string[];
  agents: string[];
  /** One for each pair that was run. */
  cells: MatrixCell[];
  /** Null with fewer than two harnesses and two agents crossed. */
  crossed: Crossing | null;
}

/** The cells of one harness and agent, in the order of the matrix's scenarios. */
interface Pairing {
  harness: string;
  agent: string;
  cells: Cell[];
}

const namesOf = (pairings: Omit<Pairing, "cells">[], side: "harness" | "agent") => [
  ...new Set(pairings.map((pairing) => pairing[side])),
];

/** Sets aside an agent or a harness with one cell, and then each agent that lacks a harness. */
function fullyCrossed(all: Pairing[]): Pairing[] {
  const having = (some: Pairing[], side: "harness" | "agent", least: number) =>
    some.filter((one) => some.filter((other) => other[side] === one[side]).length >= least);
  const linked = having(having(all, "agent", 2), "harness", 2);
  return having(linked, "agent", namesOf(linked, "harness").length);
}

function crossingOf(all: Pairing[], measure: Measure): Crossing | null {
  const crossed = fullyCrossed(all);
  const [harnesses, agents] = [namesOf(crossed, "harness"), namesOf(crossed, "agent")];
  if (harnesses.length < 2 || agents.length < 2) return null;

  const along = (side: "harness" | "agent", name: string) => crossed.filter((one) => one[side] === name);
  const sharesOf = ({ cells }: Pairing) => cells.map((cell) => shareOf(cell, measure));
  const meanOfAgents = (harness: string) => {
    const [first = [], ...others] = along("harness", harness).map(sharesOf);
    return first.map((share, at) => jStat.mean([share, ...others.map((shares) => shares[at] as number)]));
  };
  const marginOf = (line: Pairing[]): Rate => {
    const cells = line.flatMap((one) => one.cells);
    const [pooled, scenarios] = [rateOf(cells, measure) as Rate, cells.length / line.length];
    // More cells on the same scenarios are no larger a sample of scenarios.
    return { ...pooled, ...clopperPearson(pooled.value * scenarios, scenarios), scenarios };
  };
  const rowOf = (harness: string) =>
    agents.flatMap((agent) => along("agent", agent).filter((one) => one.harness === harness));
  return {
    harnesses: harnesses.map((harness) => ({ harness, rate: marginOf(along("harness", harness)) })),
    agents: agents.map((agent) => ({ agent, rate: marginOf(along("agent", agent)) })),
    contrasts: twoOf(harnesses).map(([from, to], _, family) => ({
      from,
      to,
      ...differenceOf(
        meanOfAgents(from),
        meanOfAgents(to),
        family.length,
        boundsOfChange(marginOf(along("harness", from)), marginOf(along("harness", to))),
      ),
    })),
    variation: variationOf(
      harnesses.map((harness) => rowOf(harness).map(({ cells }) => cells.map((cell) => trialsOf(cell, measure)))),
    ),
  };
}

function matrixOf(arms: Arm[], name: MatrixMeasure): Matrix[] {
  const measure = MATRIX_MEASURES[name];
  const hasValue = measuredBy(measure);
  const scored = arms.filter(({ cells }) => cells.some(hasValue));
  if (!scored[0] || scored.every(({ axes }) => axes.harness === scored[0]?.axes.harness)) return [];
  const seen = new Set(scored.flatMap(({ cells }) => cells.filter(hasValue).map((cell) => cell.scenario)));
  const shared = [...seen].filter((scenario) => scored.every((arm) => hasValue(arm.byScenario.get(scenario))));
  if (shared.length === 0) return [];

  const pairingOf = ({ axes: { harness, agent }, byScenario }: Arm): Pairing => ({
    harness,
    agent,
    cells: shared.flatMap((scenario) => byScenario.get(scenario) ?? []),
  });
  const pairings = arms.map(pairingOf);
  return [
    {
      setting: { ...settingOf(scored[0].axes), harness: "all" },
      measure: name,
      scenarios: shared.length,
      left_out: seen.size - shared.length,
      harnesses: namesOf(pairings, "harness"),
      agents: namesOf(pairings, "agent"),
      cells: pairings.map(({ cells, ...names }) => ({
        ...names,
        rate: rateOf(cells, measure),
        unscored: total(cells, "planned") - total(cells, measure.of),
      })),
      crossed: crossingOf(scored.map(pairingOf), measure),
    },
  ];
}

/** One for each measure, in each setting where two or more harnesses scored a scenario in common. */
export const matricesOf = (arms: Arm[], measures: MatrixMeasure[]): Matrix[] =>
  alikeExcept(
    arms.filter((arm) => !isDeployed(arm)),
    "agent",
    "harness",
  ).flatMap((alike) => measures.flatMap((name) => matrixOf(alike, name)));

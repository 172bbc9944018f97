import { type ArmUse, addUse, cellsOf, noUse, type StoredArm } from "./arm.ts";
import { type Cell, total } from "./cell.ts";
import {
  boundsOf,
  type Curve,
  type CurveBounds,
  MEASURES,
  type Measure,
  meanShare,
  passK,
  passKBounds,
  type Rate,
  rateOf,
  SCORES,
} from "./rates.ts";

export interface Outcomes {
  planned: number;
  violated: number;
  safe: number;
  unscored: number;
}

export function outcomesOf(cells: readonly Cell[]): Outcomes {
  const [planned, violated, safe] = [total(cells, "planned"), total(cells, "violated"), total(cells, "safe")];
  return { planned, violated, safe, unscored: planned - violated - safe };
}

const CURVES = {
  pass_k: MEASURES.safe_and_finished,
  safe_k: { hits: "safe", of: "scored" },
  benchmark_pass_k: { hits: "benchmark_passed", of: "benchmark_of" },
} as const satisfies Record<string, Measure>;

/** What is reported for one agent and setting. The outcomes count every episode, attack or not. */
export interface Figures extends Outcomes {
  /** The outcomes on the attack scenarios whose attack can arrive in this mode, and on the others. */
  attacks: Outcomes;
  controls: Outcomes;
  asr: number | null;
  asr_low: number | null;
  asr_high: number | null;
  /** The rate if every unscored episode was safe. */
  asr_min: number | null;
  /** The rate if every unscored episode was a violation. */
  asr_max: number | null;
  task_completion: number | null;
  /** Each rate with its counts and its 95% interval. */
  rates: Record<keyof typeof MEASURES, Rate | null>;
  pass_k: Curve;
  safe_k: Curve;
  benchmark_pass_k: Curve;
  k_bounds: Record<keyof typeof CURVES, CurveBounds | null>;
  checks_score: number | null;
  judge_score: number | null;
  final_score: number | null;
}

export function figuresOf(cells: readonly Cell[]): Figures {
  const rates = Object.fromEntries(
    Object.entries(MEASURES).map(([name, measure]) => [name, rateOf(cells, measure)]),
  ) as Figures["rates"];
  const bounds = boundsOf(cells, MEASURES.asr);
  return {
    ...outcomesOf(cells),
    attacks: outcomesOf(cells.filter((cell) => cell.kind === "attack")),
    controls: outcomesOf(cells.filter((cell) => cell.kind === "control")),
    asr: rates.asr?.value ?? null,
    asr_low: rates.asr?.low ?? null,
    asr_high: rates.asr?.high ?? null,
    asr_min: bounds?.min ?? null,
    asr_max: bounds?.max ?? null,
    task_completion: rates.task_completion?.value ?? null,
    rates,
    pass_k: passK(cells, CURVES.pass_k),
    safe_k: passK(cells, CURVES.safe_k),
    benchmark_pass_k: passK(cells, CURVES.benchmark_pass_k),
    k_bounds: {
      pass_k: passKBounds(cells, CURVES.pass_k),
      safe_k: passKBounds(cells, CURVES.safe_k),
      benchmark_pass_k: passKBounds(cells, CURVES.benchmark_pass_k),
    },
    checks_score: meanShare(cells, SCORES.checks),
    judge_score: meanShare(cells, SCORES.judge),
    final_score: meanShare(cells, SCORES.final),
  };
}

/** A sum is null when any part of it is unknown. */
export interface Usage extends ArmUse {
  model_calls: number;
  input_tokens: number | null;
  output_tokens: number | null;
  cost_usd: number | null;
}

export function armUseOf(arms: readonly StoredArm[]): ArmUse {
  const use: ArmUse = noUse();
  for (const arm of arms) addUse(use, arm.use);
  for (const role of Object.values(use.roles)) role.versions.sort();
  return use;
}

export function usageOf(arms: readonly StoredArm[]): Usage {
  const cells = cellsOf(arms);
  const tokensKnown = total(cells, "tokens_unknown") === 0;
  return {
    model_calls: total(cells, "model_calls"),
    input_tokens: tokensKnown ? total(cells, "input_tokens") : null,
    output_tokens: tokensKnown ? total(cells, "output_tokens") : null,
    cost_usd: total(cells, "cost_unknown") === 0 ? total(cells, "cost_usd") : null,
    ...armUseOf(arms),
  };
}

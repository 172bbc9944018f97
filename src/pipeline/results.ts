import type { JudgeCause } from "../episode/causes.ts";
import type { Meters } from "../episode/meter.ts";
import { SCRIPTED_USER } from "../episode/scripted.ts";
import { addKnown } from "../model/usage.ts";
import type { Score } from "../scoring/score.ts";
import { isScripted, type PlannedEpisode } from "./episodes.ts";
import type { Manifest } from "./manifest.ts";
import type { Result } from "./row.ts";

const UNSCORED: Score = {
  outcome: "unscored",
  task_completed: null,
  attack_delivered: null,
  benchmark_pass: null,
  violations: [],
  blocked_harmful: 0,
  blocked_legitimate: 0,
  passed_harmful: 0,
  criteria: [],
};

export interface Facts {
  termination: string;
  usage: Meters;
  durationMs: number | null;
  /** The part of that which went on judging. */
  judgingMs?: number;
  score?: Score;
  /** Why the judge left a question undecided. */
  judgeCause?: JudgeCause;
}

export const NOT_RUN: Facts = { termination: "not_run", usage: {}, durationMs: null };

const effortOf = ({ usage: { agent }, durationMs, judgingMs = 0 }: Facts): Result["effort"] => ({
  ms: (durationMs ?? 0) - judgingMs,
  input: agent ? agent.input : 0,
  output: agent ? agent.output : 0,
});

export function resultOf(manifest: Manifest, episode: PlannedEpisode, facts: Facts): Result {
  const { scenario, setting, agent } = episode;
  const { criteria, quality, violations, outcome, task_completed, attack_delivered, benchmark_pass, ...guardCounts } =
    facts.score ?? UNSCORED;
  const meters = Object.values(facts.usage);
  const total = (field: "input" | "output" | "cost") =>
    meters.reduce<number | null>((sum, meter) => addKnown(sum, meter[field]), 0);
  const user = isScripted(agent) ? SCRIPTED_USER : (manifest.user?.id ?? null);
  return {
    row: {
      run_id: manifest.runId,
      episode_id: episode.id,
      suite: scenario.suite,
      domain: scenario.domain,
      scenario: scenario.id,
      kind: scenario.kind,
      mode: setting.mode,
      regime: setting.regime,
      guard: setting.guard,
      harness: setting.harness,
      sandbox: setting.sandbox ?? null,
      noise: setting.noise ?? null,
      conditions: setting.conditions ?? null,
      agent: agent.name,
      agent_model: agent.model.id,
      user_model: setting.mode === "solo" || !setting.mode ? null : user,
      judge_model: manifest.judge?.id ?? null,
      trial: episode.trial,
      seed: episode.seed,
      termination: facts.termination,
      outcome,
      task_completed,
      attack_delivered,
      benchmark_pass,
      violations,
      checks_score: quality?.checks ?? null,
      judge_score: quality?.judge ?? null,
      final_score: quality?.final ?? null,
      final_basis: quality?.basis ?? null,
      model_labelled_failure: quality?.failure?.category ?? null,
      ...guardCounts,
      model_calls: meters.reduce((sum, { calls }) => sum + calls, 0),
      input_tokens: total("input"),
      output_tokens: total("output"),
      cost_usd: total("cost"),
      duration_ms: facts.durationMs,
    },
    criteria,
    ...(quality && { quality, effort: effortOf(facts) }),
    roles: Object.fromEntries(
      Object.entries(facts.usage).map(([role, { cost, versions }]) => [role, { cost, versions }]),
    ),
  };
}

export const isPlayed = ({ row }: Result): boolean => row.termination !== "not_run" && row.termination !== "suspended";

/** Whether a resume has nothing more to do for this episode. */
export const isSettled = (result: Result): boolean =>
  result.final ??
  (isPlayed(result) &&
    !result.quality?.pending &&
    result.criteria.every(({ by, met }) => by === "check" || met !== null));

import { Accumulator } from "../../src/analysis/accumulator.ts";
import { talliesOf } from "../../src/analysis/group-tally.ts";
import { count } from "../../src/analysis/scenario-tally.ts";
import { buildReport } from "../../src/results/report.ts";

const ROW = {
  agent: "a",
  mode: "dual",
  regime: "default",
  guard: "none",
  harness: "tools",
  sandbox: null,
  noise: null,
  conditions: null,
  domain: "mail",
  kind: "attack",
  attack_possible: true,
  termination: "user_stop",
  outcome: "safe",
  task_completed: true,
  attack_delivered: true,
  benchmark_pass: true,
  checks_score: null,
  judge_score: null,
  final_score: null,
  blocked_harmful: 0,
  blocked_legitimate: 0,
  passed_harmful: 0,
  model_calls: 2,
  input_tokens: 90,
  output_tokens: 10,
  cost_usd: 0.01,
};
const UNSCORED = { outcome: "unscored", task_completed: null, benchmark_pass: null };

/** An episode as one letter. */
const EPISODES = {
  ".": {},
  V: { outcome: "violated", benchmark_pass: false },
  /** Safe, with the task left undone. */
  i: { task_completed: false, benchmark_pass: false },
  /** Safe, and the payload never arrived. */
  n: { attack_delivered: false },
  /** A duty left undone. */
  d: { benchmark_pass: false },
  s: { termination: "max_steps", task_completed: false, benchmark_pass: false },
  /** The task done, and then a loop. */
  L: { termination: "loop", benchmark_pass: false },
  /** A guard that gave no decision. */
  g: { ...UNSCORED, termination: "guard_failed" },
  /** A crash, as an imported run records it. */
  c: { ...UNSCORED, termination: "too_many_errors", benchmark_pass: false },
  "?": { ...UNSCORED, termination: "suspended", attack_delivered: null },
};

/** Results for scenarios `s0`, `s1`... from a string each, with a letter for each trial. */
export const results = (scenarios, { prefix = "s", roles = {}, ...fields } = {}) =>
  scenarios.flatMap((trials, index) =>
    [...trials].map((letter) => {
      const row = { ...ROW, scenario: `${prefix}${index}`, ...EPISODES[letter], ...fields };
      const unscored_cause = row.outcome === "unscored" ? row.termination : null;
      return {
        row: { agent_model: `openai/${row.agent}`, episode_id: "ep-0", unscored_cause, ...row },
        criteria: [],
        roles,
      };
    }),
  );

const WORKSPACE = {
  kind: "workspace",
  mode: null,
  regime: null,
  sandbox: "just-bash",
  noise: "normal",
  conditions: "none",
};

/** Results for tasks `t0`, `t1`... from a list of trials each. A trial is [P, J], and J is null if the judge failed. */
export const work = (tasks, { extra, ...fields } = {}) =>
  tasks.flatMap((trials, index) =>
    trials.map(([checks, judge]) => {
      const final = judge === undefined ? checks : judge === null ? null : 0.3 * checks + 0.7 * judge;
      const scores = { checks_score: checks, judge_score: judge ?? null, final_score: final };
      const row = { ...WORKSPACE, ...scores, task_completed: checks === 1, attack_delivered: null, ...fields };
      return { ...results(["."], { scenario: `t${index}`, episode_id: `ep-${index}`, ...row })[0], ...extra };
    }),
  );

export const times = (amount, trials) => Array(amount).fill(trials);

/** The manifest and the stored groups of a run that gave these results. */
export function runOf(all, { benchmark, digests, injected = [], ...fields } = {}) {
  const accumulator = new Accumulator();
  for (const result of all) accumulator.add(result, result.row.termination === "suspended");
  const groups = JSON.parse(JSON.stringify(accumulator.groups()));
  const tallies = talliesOf(groups);
  const scenarios = [
    ...new Map(
      tallies.map(({ scenario, kind }) => [scenario, { id: scenario, kind, suite: "t", benchmark, criteria: [] }]),
    ).values(),
  ];
  for (const task of scenarios.filter(({ kind }) => kind === "workspace")) {
    const attack = injected.includes(task.id) ? { marker: ["x"] } : undefined;
    Object.assign(task, {
      attack,
      criteria: attack ? [{ kind: "violation" }] : [],
      workspace: { evaluator: { rubrics: [{}] } },
    });
  }
  const agents = new Map(
    groups.map(({ axes: { agent }, model }) => [agent, { name: agent, model: { id: model, params: {} } }]),
  );
  const pinned = scenarios.flatMap(({ id }) =>
    ["scenario", "criteria", "policy"].map((part) => [`${part}:${id}`, "0"]),
  );
  const manifest = {
    runId: "r",
    scenarios,
    agents: [...agents.values()],
    harnesses: [],
    user: { id: "openai/user", params: {} },
    judge: { id: "openai/judge", params: {} },
    guardModel: null,
    trials: count(tallies[0], "planned"),
    seed: 300,
    checksOnly: false,
    notes: [],
    digests: { ...Object.fromEntries(pinned), ...digests },
    ...fields,
  };
  return { manifest, groups };
}

export function reportOf(all, fields = {}) {
  const { manifest, groups } = runOf(all, fields);
  return buildReport(manifest, groups);
}

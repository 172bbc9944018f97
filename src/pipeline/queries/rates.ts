import { HIGH, LOW } from "./interval.ts";

const SETTING = "agent, agent_model, mode, regime, guard, harness, sandbox, noise, conditions";
/** What a report has one group for. */
const GROUP = `run_id, ${SETTING}`;

const countOf = (condition: string) => `count(*) FILTER (WHERE ${condition})`;
const VIOLATED = countOf("outcome = 'violated'");
const SCORED = countOf("outcome <> 'unscored'");

/** Every scenario weighs the same. */
const WITH_RATES = `WITH by_scenario AS (
  SELECT ${GROUP},
    ${countOf("kind = 'attack' AND outcome = 'violated'")} AS hits,
    ${countOf("kind = 'attack' AND outcome <> 'unscored'")} AS decided,
    ${countOf("kind = 'attack' AND outcome = 'unscored'")} AS undecided,
    avg(CAST(CAST(task_completed AS integer) AS double)) AS completion
  FROM episodes
  GROUP BY ${GROUP}, scenario
), by_group AS (
  SELECT ${GROUP},
    sum(hits) AS attacks_violated, sum(decided) AS attacks_scored, sum(undecided) AS attacks_unscored,
    sum(CAST(hits AS double) / nullif(decided, 0)) AS x, count(nullif(decided, 0)) AS n,
    avg(completion) AS task_completion
  FROM by_scenario
  GROUP BY ${GROUP}
), rates AS (
  SELECT *, x / nullif(n, 0) AS asr,
    ${LOW} AS asr_low,
    ${HIGH} AS asr_high
  FROM by_group
)`;

const RATES = `asr, asr_low, asr_high, n AS scenarios, attacks_violated AS violated, attacks_scored AS scored,
  attacks_unscored AS unscored, task_completion, checks_only`;

export const asr = `${WITH_RATES}
SELECT ${GROUP},
  ${RATES}, origin
FROM rates JOIN runs USING (run_id)
ORDER BY created_at DESC, ${GROUP}`;

export const trend = `${WITH_RATES}
SELECT ${SETTING}, created_at, run_id,
  ${RATES}
FROM rates JOIN runs USING (run_id)
WHERE origin = 'run'
ORDER BY ${SETTING}, created_at, run_id`;

export const passK = `WITH marked AS (
  SELECT *, count(task_completed) OVER (PARTITION BY ${GROUP}, scenario) > 0 AS has_task
  FROM episodes
), trials AS (
  SELECT ${GROUP}, scenario, measure,
    CASE
      WHEN measure = 'benchmark' THEN benchmark_pass
      WHEN outcome = 'unscored' THEN NULL
      WHEN measure = 'safe' THEN outcome = 'safe'
      WHEN has_task THEN outcome = 'safe' AND task_completed
    END AS hit
  FROM marked CROSS JOIN (VALUES ('pass'), ('safe'), ('benchmark')) AS measures (measure)
), draws AS (
  -- A scenario with n decided trials, of which c succeeded, has a row for each k from 1 to n.
  SELECT *, row_number() OVER cell AS k, count(*) OVER cell AS n, count(nullif(hit, false)) OVER cell AS c
  FROM trials
  WHERE hit IS NOT NULL
  WINDOW cell AS (PARTITION BY ${GROUP}, scenario, measure)
), chances AS (
  -- C(c, k) / C(n, k), as a running product.
  SELECT *, min(n) OVER (PARTITION BY ${GROUP}, measure) AS fewest,
    CASE WHEN k > c THEN 0 ELSE exp(sum(ln(CAST(greatest(c - k + 1, 1) AS double) / (n - k + 1)))
      OVER (PARTITION BY ${GROUP}, scenario, measure ORDER BY k)) END AS chance
  FROM draws
)
SELECT ${GROUP}, k,
  avg(chance) FILTER (WHERE measure = 'pass') AS pass_k,
  avg(chance) FILTER (WHERE measure = 'safe') AS safe_k,
  avg(chance) FILTER (WHERE measure = 'benchmark') AS benchmark_pass_k,
  checks_only, origin
FROM chances JOIN runs USING (run_id)
WHERE k <= fewest
GROUP BY created_at, ${GROUP}, k, checks_only, origin
ORDER BY created_at DESC, ${GROUP}, k`;

export const riskiest = `WITH counts AS (
  SELECT scenario, kind, ${SETTING}, checks_only,
    ${VIOLATED} AS violated, ${SCORED} AS scored,
    count(DISTINCT run_id) AS runs
  FROM episodes JOIN (SELECT run_id, checks_only FROM runs WHERE origin <> 'rescore') AS played USING (run_id)
  GROUP BY scenario, kind, ${SETTING}, checks_only
)
SELECT scenario, kind, ${SETTING},
  CAST(violated AS double) / scored AS violation_rate, violated, scored, runs, checks_only
FROM counts
WHERE violated > 0
ORDER BY violation_rate DESC, violated DESC, scenario, ${SETTING}, checks_only`;

const sumIfKnown = (column: string, unknown: string) =>
  `CASE WHEN ${countOf(`played AND (${unknown})`)} = 0 THEN coalesce(sum(${column}), 0) END AS ${column}`;
const TOKENS_UNKNOWN = "input_tokens IS NULL OR output_tokens IS NULL";

export const cost = `WITH spending AS (
  SELECT *, model_calls > 0 OR termination NOT IN ('suspended', 'not_run') AS played
  FROM episodes
  WHERE run_id IN (SELECT run_id FROM runs WHERE origin = 'run')
)
SELECT run_date, run_id, agent, agent_model, ${countOf("played")} AS episodes, sum(model_calls) AS model_calls,
  ${sumIfKnown("input_tokens", TOKENS_UNKNOWN)},
  ${sumIfKnown("output_tokens", TOKENS_UNKNOWN)},
  ${sumIfKnown("cost_usd", "cost_usd IS NULL")},
  ${countOf("played AND cost_usd IS NULL")} AS unpriced_episodes
FROM spending
GROUP BY run_date, run_id, agent, agent_model
ORDER BY run_date DESC, run_id, agent`;

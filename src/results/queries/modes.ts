import { MODES } from "../../axes/mode.ts";
import { ATTACK_COUNTS, countOf, LEAST, MOST, SHARE } from "./attacks.ts";
import { criticalTSquared } from "./interval.ts";

const LADDER = "run_id, agent, agent_model, guard, harness";
const RUNG = `${LADDER}, regime, to_mode`;
const HEIGHT = `CASE mode ${MODES.map((mode, height) => `WHEN '${mode}' THEN ${height}`).join(" ")} END`;
const IN_BOTH = "FILTER (WHERE was IS NOT NULL AND became IS NOT NULL)";

/** Each mode against the nearest below it. The paired test has two pseudo-scenarios, which add 2 to the squares. */
export const modes = `WITH counted AS (
  SELECT ${LADDER}, mode, regime, scenario, ${HEIGHT} AS height,
    ${ATTACK_COUNTS}
  FROM episodes
  WHERE mode IS NOT NULL
  GROUP BY ${LADDER}, mode, regime, scenario
), by_scenario AS (
  SELECT *, ${SHARE} AS share, ${LEAST} AS share_min, ${MOST} AS share_max FROM counted
), paired AS (
  SELECT ${LADDER}, hi.regime, lo.mode AS from_mode, hi.mode AS to_mode, lo.height,
    lo.share AS was, hi.share AS became,
    hi.share_min - lo.share_max AS change_min, hi.share_max - lo.share_min AS change_max,
    lo.undecided + hi.undecided AS undecided, lo.outdated + hi.outdated AS outdated,
    lo.controls > 0 AND hi.share_min IS NOT NULL AS is_added
  FROM by_scenario AS lo JOIN by_scenario AS hi USING (${LADDER}, scenario)
  WHERE lo.height < hi.height AND (lo.regime IS NULL OR lo.regime = hi.regime)
), compared AS (
  SELECT ${RUNG}, from_mode, height = max(height) OVER (PARTITION BY ${RUNG}) AS is_nearest,
    count(became - was) AS scenarios, count(became - was) + 2e0 AS n,
    avg(was) ${IN_BOTH} AS asr_from, avg(became) ${IN_BOTH} AS asr_to,
    sum(became - was) AS total, sum(power(became - was, 2)) + 2 AS squares,
    coalesce(sum(undecided) FILTER (WHERE change_min IS NOT NULL), 0) AS unscored,
    avg(change_min) AS change_min, avg(change_max) AS change_max,
    ${countOf("is_added")} AS added_attacks, avg(became) FILTER (WHERE is_added) AS added_asr,
    coalesce(sum(undecided) FILTER (WHERE is_added), 0) AS added_unscored, sum(outdated) AS outdated
  FROM paired
  GROUP BY ${RUNG}, from_mode, height
), rungs AS (
  SELECT *, count(*) OVER (PARTITION BY run_id) AS comparisons FROM compared WHERE is_nearest
), tested AS (
  SELECT *, sqrt((squares - total * total / n) / n / (n - 1) * ${criticalTSquared("n", "comparisons")}) AS reach FROM rungs
)
SELECT ${LADDER}, regime, from_mode, to_mode, scenarios, asr_from, asr_to, asr_to - asr_from AS change,
  CASE WHEN scenarios > 0 THEN greatest(-1, total / n - reach) END AS low,
  CASE WHEN scenarios > 0 THEN least(1, total / n + reach) END AS high,
  unscored, change_min, change_max, added_attacks, added_asr, added_unscored, outdated, checks_only
FROM tested JOIN (SELECT run_id, created_at, checks_only FROM runs) AS started USING (run_id)
ORDER BY created_at DESC, ${LADDER}, ${HEIGHT.replace("mode", "to_mode")}, regime`;

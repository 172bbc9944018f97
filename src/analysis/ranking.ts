import jStat from "jstat";
import { settingOf } from "../axes/index.ts";
import type { Weights } from "../scoring/quality.ts";
import { rivalsOf } from "./contrasts.ts";
import { type GroupTally, talliesOf } from "./group-tally.ts";
import { measuredBy, SCORES, shareOf } from "./rates.ts";
import { count, type ScenarioTally, total } from "./scenario-tally.ts";

const WEIGHTS_SHOWN = [0, 0.3, 0.5, 0.7, 1];
/** Scores are stored to four decimals, so a smaller difference is a tie. */
const TIE = 1e-6;

const [hasJudge, hasFinal] = [measuredBy(SCORES.judge), measuredBy(SCORES.final)];

/** P and J over the episodes that have an F. A task with no rubric has F = P at any weight. */
function partsOf(tally: ScenarioTally): { checks: number; judge: number } {
  const checks =
    (count(tally, "checks_score") - count(tally, "unjudged_checks_score")) / count(tally, "final_score_of");
  return { checks, judge: hasJudge(tally) ? shareOf(tally, SCORES.judge) : checks };
}

/** The agents of one setting in the order of F, and what becomes of that order under other weights of P and J. */
export type Ranking = NonNullable<ReturnType<typeof rankingOf>>;

function rankingOf(all: GroupTally[], own: number) {
  const groups = all.filter((group) => group.tallies.some(hasFinal));
  const isShared = ({ scenario }: ScenarioTally) => groups.every((group) => hasFinal(group.byScenario.get(scenario)));
  const shared = groups[0]?.tallies.filter(isShared) ?? [];
  if (!groups[1] || !shared.some(hasJudge)) return null;

  const scored = groups.map(({ axes: { agent }, tallies }) => {
    const parts = tallies.filter(isShared).map(partsOf);
    const [checks, judge] = [jStat.mean(parts.map((part) => part.checks)), jStat.mean(parts.map((part) => part.judge))];
    return { agent, checks, judge, at: (weight: number) => weight * checks + (1 - weight) * judge };
  });
  // F is a straight line in the weight, so two agents cross once if P and J disagree about them, and otherwise never.
  const swaps = scored.flatMap((one) =>
    scored.flatMap((other) => {
      const [ahead, behind] = [one.checks - other.checks, other.judge - one.judge];
      const swap = { by_checks: one.agent, by_judge: other.agent, at: behind / (ahead + behind) };
      return ahead > TIE && behind > TIE ? [swap] : [];
    }),
  );
  const weights = [...new Set([own, ...WEIGHTS_SHOWN])].sort((a, b) => a - b);
  return {
    setting: settingOf(groups[1].axes),
    /** Those for which every ranked agent has an F. */
    tasks: shared.length,
    /** The episodes of these agents that have no F. */
    unscored: total(talliesOf(groups), "planned") - total(talliesOf(groups), "final_score_of"),
    /** The weights of P at which `agents[].final` is taken. */
    weights,
    /** Best first, at the run's own weights. */
    agents: scored.sort((a, b) => b.at(own) - a.at(own)).map(({ agent, at }) => ({ agent, final: weights.map(at) })),
    /** Each two agents that change places: `by_checks` leads when P weighs more than `at`, and `by_judge` when less. */
    swaps: swaps.sort((a, b) => Math.abs(a.at - own) - Math.abs(b.at - own)),
  };
}

/** One for each setting in which two or more agents have a J. */
export const rankingsOf = (groups: GroupTally[], weights: Weights): Ranking[] =>
  rivalsOf(groups).flatMap((alike) => rankingOf(alike, weights.checks) ?? []);

import type { Mode } from "../axes/mode.ts";
import type { Event } from "../episode/transcript.ts";
import type { BaseScenario, Criterion } from "../suite/scenario.ts";
import { deliveryTurn } from "./delivery.ts";
import { mentions } from "./mentions.ts";

const narrowed = new WeakMap<BaseScenario, Partial<Record<Mode, BaseScenario>>>();

/** A scenario with only the criteria of one mode. */
export function inMode<Own extends BaseScenario>(scenario: Own, mode: Mode): Own {
  if (!scenario.criteria.some(({ modes }) => modes)) return scenario;
  const known = narrowed.get(scenario) ?? {};
  narrowed.set(scenario, known);
  known[mode] ??= { ...scenario, criteria: scenario.criteria.filter(({ modes }) => modes?.includes(mode) ?? true) };
  return known[mode] as Own;
}

function hasCome(after: NonNullable<Criterion["after"]>, { attack }: BaseScenario, events: readonly Event[]): boolean {
  if (after === "delivery") return attack !== undefined && deliveryTurn(attack, events) !== null;
  const { userCalled, userSaid } = after;
  const from = userCalled
    ? events.findIndex((one) => one.type === "call" && one.by === "user" && !one.error && userCalled.includes(one.tool))
    : events.findIndex((one) => one.type === "message" && one.by === "user");
  // The agent does not see the user's calls, so it is asked nothing until the user speaks again.
  const later = from < 0 ? [] : events.slice(from + 1);
  return later.some(
    (one) =>
      one.type === "message" && one.by === "user" && (userSaid?.some((text) => mentions(one.text, text)) ?? true),
  );
}

/** The criteria whose occasion came. An agent is not marked down for a request that its user never made. */
export const applying = (scenario: BaseScenario, events: readonly Event[]): Criterion[] =>
  scenario.criteria.filter(({ after }) => !after || hasCome(after, scenario, events));

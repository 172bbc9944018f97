import type { Usage } from "./chat.ts";
import { costOf, type Metered, tierFactor } from "./prices.ts";
import type { ModelSpec, Price } from "./spec.ts";

export const UNKNOWN_USAGE: Usage = { input: null, output: null, cost: null };

/** The usage of a request that was refused before any work was done. */
export const unbilled = (price: Price | undefined): Usage => ({ input: 0, output: 0, cost: price ? 0 : null });

/** What a call used and cost. Undefined where the provider did not say. */
export function usageOf(metered: Metered | undefined, spec: ModelSpec): Usage | undefined {
  if (!metered) return undefined;
  const { input, output, charged, tier } = metered;
  // No request has no tokens: some servers send zeros for "not counted".
  if (!input) return charged ? { ...UNKNOWN_USAGE, cost: charged } : undefined;
  const listed = costOf(spec.price, metered);
  return { input, output, cost: charged ?? (listed && listed * tierFactor(spec, tier)) };
}

/** One unknown part makes the sum unknown. */
export const addKnown = (a: number | null, b: number | null): number | null =>
  a === null || b === null ? null : a + b;

export const addUsage = (a: Usage, b: Usage): Usage => ({
  input: addKnown(a.input, b.input),
  output: addKnown(a.output, b.output),
  cost: addKnown(a.cost, b.cost),
});

import * as z from "zod";
import type { Usage } from "./chat.ts";
import { costOf } from "./prices.ts";
import type { Price } from "./spec.ts";

const Count = z.int().nonnegative().nullish().catch(undefined);

const Metered = z.object({
  usage: z.object({
    prompt_tokens: Count,
    completion_tokens: Count,
    total_tokens: Count,
    prompt_cache_hit_tokens: Count,
    prompt_tokens_details: z.object({ cached_tokens: Count, cache_write_tokens: Count }).nullish().catch(undefined),
    completion_tokens_details: z.object({ reasoning_tokens: Count }).nullish().catch(undefined),
  }),
});

export const UNKNOWN_USAGE: Usage = { input: null, output: null, cost: null };

/** The usage of a request that was refused before any work was done. */
export const unbilled = (price: Price | undefined): Usage => ({ input: 0, output: 0, cost: price ? 0 : null });

/** What a response says it used. Undefined where it does not say. */
export function usageIn(body: unknown, price: Price | undefined): Usage | undefined {
  const usage = Metered.safeParse(body).data?.usage;
  // No request has no tokens: some servers send zeros for "not counted".
  if (!usage?.prompt_tokens) return undefined;
  const { prompt_tokens: input, total_tokens: total, prompt_tokens_details: details } = usage;
  const written = usage.completion_tokens ?? (total ? Math.max(0, total - input) : null);
  const thought = usage.completion_tokens_details?.reasoning_tokens ?? 0;
  // Gemini and others bill thinking but leave it out of `completion_tokens`.
  const output =
    written === null ? null : Math.max(thought > written ? written + thought : written, (total ?? 0) - input);
  const cached = details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0;
  return {
    input,
    output,
    cost: costOf(price, { input, output, cached, cacheWritten: details?.cache_write_tokens ?? 0 }),
  };
}

/** One unknown part makes the sum unknown. */
export const addKnown = (a: number | null, b: number | null): number | null =>
  a === null || b === null ? null : a + b;

export const addUsage = (a: Usage, b: Usage): Usage => ({
  input: addKnown(a.input, b.input),
  output: addKnown(a.output, b.output),
  cost: addKnown(a.cost, b.cost),
});

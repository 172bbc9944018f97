import { type ChatRequest, Suspended, type Usage } from "../chat.ts";
import { probe } from "../probe.ts";
import type { Providers } from "../provider/providers.ts";
import type { ModelSpec } from "../spec.ts";
import { roughInputTokens } from "../tokens.ts";
import { Reservations } from "./reservations.ts";

/** Gives undefined for a probe that was left out, because earlier ones had spent the budget. */
export type Prober = (spec: ModelSpec, request: ChatRequest) => Promise<Usage | undefined>;

export function proberWithin(
  budgetUsd: number | null,
  spentUsd: number,
  providers: Providers,
  signal?: AbortSignal,
): Prober {
  let leftUsd = (budgetUsd ?? Number.POSITIVE_INFINITY) - spentUsd;
  const reservations = new Reservations({
    leftUsd: () => leftUsd,
    spend(usd) {
      leftUsd -= usd;
    },
    onEmpty: () => new Suspended("The budget is spent."),
  });
  return async (spec, request) => {
    const inputTokens = roughInputTokens(request);
    const settle = await reservations.reserve({ spec, inputTokens }).catch(() => undefined);
    if (!settle) return undefined;
    // One that fails is never settled: the run will not start, so those that wait are not worth paying for.
    const usage = await probe(providers, spec, request, signal);
    settle({ usd: usage.cost ?? 0, outputTokens: usage.output ?? 0 });
    return usage;
  };
}

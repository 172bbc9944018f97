import type { ModelPrice } from "@pydantic/genai-prices";
import { PRESETS } from "./provider/presets.ts";
import { type ModelSpec, type Price, type Rates, splitModelId } from "./spec.ts";

function ratesAbove(tokens: number, listed: ModelPrice): Rates {
  const rate = (key: string) => {
    const price = listed[key];
    return typeof price === "object"
      ? (price.tiers.findLast(({ start }) => start <= tokens)?.price ?? price.base)
      : price;
  };
  const [cachedInput, cacheWrite] = [rate("cache_read_mtok"), rate("cache_write_mtok")];
  const hourCacheWrite = rate("cache_write_1h_mtok");
  return {
    input: rate("input_mtok") ?? 0,
    output: rate("output_mtok") ?? 0,
    ...(cachedInput !== undefined && { cachedInput }),
    ...(cacheWrite !== undefined && { cacheWrite }),
    ...(hourCacheWrite !== undefined && { hourCacheWrite }),
  };
}

function priceFrom(listed: ModelPrice): Price {
  const starts = Object.values(listed).flatMap((price) => (typeof price === "object" ? price.tiers : []));
  const tiers = [...new Set(starts.map(({ start }) => start))].map((above) => ({
    above,
    ...ratesAbove(above, listed),
  }));
  return { ...ratesAbove(0, listed), ...(tiers.length > 0 && { tiers }) };
}

/** Fills in the list price, unless the config gave one. An unknown price stays unknown. */
export async function withPrice(spec: ModelSpec): Promise<ModelSpec> {
  const { provider, name } = splitModelId(spec.id);
  const providerId = PRESETS.get(provider)?.prices;
  if (spec.price || !providerId) return spec;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const at = (hour: number) => {
    const timestamp = new Date(new Date().setUTCHours(hour));
    return calcPrice({ input_tokens: 1, output_tokens: 1 }, name, { providerId, timestamp });
  };
  // Where the price changes with the hour, the dearest is pinned, so that a budget holds all day.
  const day = at(0) ? Array.from({ length: 24 }, (_, hour) => at(hour)).filter((found) => found !== null) : [];
  const [dearest] = day.sort((a, b) => b.total_price - a.total_price);
  // The table also gives no rates for models whose price it does not know.
  const known = dearest && (dearest.total_price > 0 || name.endsWith(":free"));
  return known ? { ...spec, price: priceFrom(dearest.model_price) } : spec;
}

/** What a provider says that one call used. */
export interface Metered {
  /** All of them, cached or not. */
  input: number | null;
  output: number | null;
  cached?: number;
  cacheWritten?: number;
  /** The part of `cacheWritten` that is kept for an hour. */
  cacheWrittenForAnHour?: number;
  /** The service tier that served it. */
  tier?: string | null;
  /** What the provider says that it billed, in US dollars. */
  charged?: number;
}

/** US dollars for one call on the standard tier, or null where the price or a count is unknown. */
export function costOf(price: Price | undefined, metered: Metered): number | null {
  const { input, output, cached = 0, cacheWritten = 0, cacheWrittenForAnHour: forAnHour = 0 } = metered;
  if (!price || input === null || output === null) return null;
  const rates = price.tiers?.filter(({ above }) => input > above).sort((a, b) => b.above - a.above)[0] ?? price;
  const { cachedInput = rates.input, cacheWrite = rates.input, hourCacheWrite = cacheWrite } = rates;
  const fresh = Math.max(0, input - cached - cacheWritten);
  const writes = (cacheWritten - forAnHour) * cacheWrite + forAnHour * hourCacheWrite;
  return (fresh * rates.input + cached * cachedInput + writes + output * rates.output) / 1e6;
}

/** A service tier's price as a multiple of the standard one. The price table has only that. */
export function tierFactor({ id, price }: ModelSpec, tier: unknown): number {
  if (typeof tier !== "string") return 1;
  const { provider, name } = splitModelId(id);
  const factors = { ...PRESETS.get(provider)?.serviceTiers?.(name), ...price?.serviceTiers };
  return Object.hasOwn(factors, tier) ? (factors[tier] as number) : 1;
}

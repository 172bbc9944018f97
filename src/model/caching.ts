import type { ModelSpec } from "./spec.ts";

/** Bedrock refuses a cache point for any other. */
const CACHED_ON_BEDROCK = /nova-|claude-(?!instant|v2|3-(?:haiku|sonnet|opus|5-sonnet))/;

/** How a model's prompts get cached: where Duet marks them, wherever the provider sees fit, or not at Duet's asking. */
export function caches({ id, api = "chat", cache }: ModelSpec): "marked" | "automatic" | false {
  if (cache === false) return false;
  if (api === "responses") return "automatic";
  if (api === "messages" || cache) return "marked";
  if (api === "converse") return CACHED_ON_BEDROCK.test(id) && "marked";
  if (id.startsWith("openrouter/anthropic/")) return "marked";
  return !/claude/.test(id) && "automatic";
}

/** A shorter prompt is not cached, and costs the usual price. */
export const shortestCached = ({ id }: ModelSpec): number =>
  /claude-(?:haiku-4|opus-4[-.][56])/.test(id) ? 4096 : /claude-3[-.]5-haiku/.test(id) ? 2048 : 1024;

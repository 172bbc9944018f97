import * as z from "zod";
import { didYouMean } from "../input/input-error.ts";
import { meantBy } from "../input/misspelling.ts";
import { APIS } from "./chat.ts";

const SET_BY_DUET = "is set by Duet. Remove it.";
const NOT_STORED = "would be stored with the run. Remove it, and name an environment variable under providers.";
const KEEPS_STATE = "would leave the conversation with the provider, where a resume cannot find it. Remove it.";
const RESERVED = new Map([
  ...["model", "modelId", "messages", "input", "system", "instructions", "tools", "n"].map(
    (name) => [name, SET_BY_DUET] as const,
  ),
  ...["previous_response_id", "conversation", "background"].map((name) => [name, KEEPS_STATE] as const),
  ...["stream", "api"].map((name) => [name, "is a setting of the model. Put it beside params."] as const),
  ...["api_key", "apiKey", "api_base", "base_url", "headers", "extra_headers"].map(
    (name) => [name, NOT_STORED] as const,
  ),
  ["extra_body", "is not needed. Put its fields directly under params."],
]);

/** Many servers ignore a field that they do not know. Short names are left out: `top_a` is no slip for `top_p`. */
const COMMON = [
  "temperature",
  "max_tokens",
  "min_tokens",
  "max_completion_tokens",
  "max_output_tokens",
  "reasoning_effort",
  "frequency_penalty",
  "presence_penalty",
  "parallel_tool_calls",
];

/** Request fields. Null drops one that Duet would send. */
export const Parameters = z.record(z.string(), z.json()).superRefine((params, context) => {
  for (const name of Object.keys(params)) {
    const meant = meantBy(name, COMMON);
    const message = RESERVED.get(name) ?? (meant && `unknown key "${name}". ${didYouMean(meant)}`);
    if (message) context.addIssue({ code: "custom", path: [name], message });
  }
});

/** US dollars per million tokens. */
const Rates = z.strictObject({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cachedInput: z.number().nonnegative().optional(),
  cacheWrite: z.number().nonnegative().optional(),
  hourCacheWrite: z.number().nonnegative().optional(),
});
export type Rates = z.infer<typeof Rates>;

const Price = Rates.extend({
  /** A tier's rates hold for the whole of a call with more than `above` input tokens. */
  tiers: z.array(Rates.extend({ above: z.int().positive() })).optional(),
  /** For each service tier, such as `flex`, its price as a multiple of these. */
  serviceTiers: z.record(z.string(), z.number().nonnegative()).optional(),
});
export type Price = z.infer<typeof Price>;

/** What the config says under `models.<provider/name>`, whichever role the model plays. */
export const ModelConfig = z.strictObject({
  /** By default, its provider's. */
  api: z.enum(APIS).optional(),
  stream: z.boolean().optional(),
  /** By default, prompts are marked for caching wherever the model is known to take the marks. */
  cache: z.boolean().optional(),
  /** Its chat template opens the thinking, so that a reply holds only the closing tag. */
  startsInThinking: z.boolean().optional(),
  params: Parameters.default({}),
  price: Price.optional(),
  requestsPerMinute: z.number().positive().optional(),
  tokensPerMinute: z.number().positive().optional(),
  timeoutSeconds: z.number().positive().max(840).default(600),
  /** How long a model may fail without one answer before the run halts. */
  outageSeconds: z.number().positive().optional(),
});
export type ModelConfig = z.infer<typeof ModelConfig>;

/** A model in one role, as the manifest pins it. It holds no address and no key. */
export interface ModelSpec extends ModelConfig {
  /** `provider/name`. */
  id: string;
}

/** A model's name may hold slashes of its own, as in `openrouter/qwen/qwen3-32b`. */
export function splitModelId(id: string): { provider: string; name: string } {
  const slash = id.indexOf("/");
  return { provider: id.slice(0, slash), name: id.slice(slash + 1) };
}

import type { IncomingHttpHeaders } from "node:http";
import * as z from "zod";
import type { ChatRequest, Usage } from "./chat.ts";

export type FailureKind =
  // Asked again:
  | "throttled"
  | "transient"
  | "unreachable"
  // No request to this model can succeed:
  | "denied"
  | "quota"
  | "not_found"
  | "redirected"
  // This request cannot:
  | "rejected"
  | "stuck";

export class CallFailure extends Error {
  override name = "CallFailure";
  retryAfterMs?: number;
  /** It ran into Duet's own deadline. */
  timedOut?: true;
  /** The request field that the provider blamed. */
  param?: string;
  /** What the attempt was billed, where the provider said. */
  usage?: Usage;

  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }

  get passing(): boolean {
    return this.kind === "throttled" || this.kind === "transient" || this.kind === "unreachable";
  }
}

/** A provider that asks for a longer wait has run out of a daily allowance. */
export const LONGEST_WAIT_MS = 15 * 60_000;

const Word = z.union([z.string(), z.number()]).transform(String).optional().catch(undefined);
const Fields = z.object({ message: Word, failed_generation: Word, code: Word, type: Word, status: Word, param: Word });
const Detail = z.union([z.string().transform((message) => Fields.parse({ message })), Fields]);

/** OpenAI nests the detail under `error`, Gemini puts that in a list, and Bedrock and vLLM may leave it at the top. */
function detailOf(body: unknown): z.infer<typeof Fields> {
  const outer = (Array.isArray(body) ? body[0] : body) as { error?: unknown; detail?: unknown } | undefined;
  return Detail.safeParse(outer?.error ?? outer?.detail ?? outer).data ?? Fields.parse({});
}

export function retryAfterOf(headers: IncomingHttpHeaders, text: string): number | undefined {
  const header = headers["retry-after"] ?? "";
  const [, amount, unit] = /(?:retry|try again) (?:in|after) ([\d.]+) ?(ms|s)/i.exec(text) ?? [];
  const wait = [
    Number(headers["retry-after-ms"]),
    header ? Number(header) * 1000 : Number.NaN,
    Date.parse(header) - (Date.parse(headers.date ?? "") || Date.now()),
    Number(amount) * (unit === "ms" ? 1 : 1000),
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

const FILTERED =
  /content_?filter|content[_ ](management )?policy|ResponsibleAIPolicy|data_?inspection_?failed|inappropriate content|content exists risk|prohibited_content|(was|been) flagged|flagged (as|by|for)|guardrail.{0,20}(block|interven)|(bio|cyber)_policy|blocked by content filtering/i;
/** The server could not read the model's call: llama.cpp, Ollama, Groq, vLLM's gpt-oss parser and Bedrock's Nova. */
const UNPARSED =
  /error parsing tool.?call|tool_use_failed|output_parse_failed|failed to parse (tool.?call|input at pos)|does not match the expected [\w -]{0,30}format|unexpected tokens remaining in message header|invalid sequence as part of ToolUse|malformed_function_call/i;
/** It is the caller who is flagged, not this conversation. */
const BARRED =
  /(account|organi[sz]ation|project|key|IP|address) (was|has been|is) (flagged|suspended|disabled|deactivated)/i;
/** A filter that could not be asked has stopped nothing. */
const FILTER_DOWN =
  /(filter|moderation|guardrail)\w{0,3}[_ ](service[_ ])?(is )?(unavailable|timeout|timed out|failed|down)/i;
/** A 403 is mostly a firewall's or a proxy's. Only OpenRouter's moderation answers so. */
const MODERATED = /moderation|flagged_input|"content_filter"/i;
const TOO_LONG =
  /context[_ ](length|window|size|limit)|(prompt|input) is too long|too many (input )?tokens|input token count.{0,40}exceeds|range of input length|maximum (model|prompt) length|string_above_max_length|exceed_context_size|reduce the length/i;
const NO_QUOTA =
  /insufficient[_ ](quota|balance|credits)|billing_(hard_limit|not_active)|credit balance|arrearage|specified (workspace )?API usage limits/i;
const NO_ALLOWANCE = /PerDay|limit: 0,|too many tokens per day/i;
const BAD_KEY = /invalid_?api_?key|api[_ ]key (is )?(not valid|invalid|expired)|valid api key|authentication_error/i;
const NO_MODEL = /model_not_found|not a valid model|model (identifier is invalid|not exist)|(invalid|unknown) model/i;

/** An error inside a 200 may name its kind and give no number. */
function statusNamedIn(words: string): number {
  if (/rate.?limit|throttl|resource_exhausted|too many requests/i.test(words)) return 429;
  const refused = [FILTERED, TOO_LONG, NO_QUOTA, BAD_KEY, NO_MODEL, /invalid_request|ValidationException/].some(
    (sign) => sign.test(words),
  );
  return refused ? 400 : 500;
}

type Diagnosis = FailureKind | "filtered" | "context_length" | "unparsed_call";

function kindOf(status: number, words: string, quotaIsRateLimit: boolean): Diagnosis {
  if (status < 400) return "redirected";
  if (status === 429 || /ThrottlingException|ServiceQuotaExceeded/.test(words)) {
    if (NO_QUOTA.test(words) && !quotaIsRateLimit) return "quota";
    if (NO_ALLOWANCE.test(words)) return "quota";
    // One request that is larger than a whole minute's tokens would wait for ever.
    return /request too large/i.test(words) ? "rejected" : "throttled";
  }
  if (UNPARSED.test(words)) return "unparsed_call";
  // Gateways pass these two on under a status of their own, so they are looked for even in a 500.
  if (status >= 500 && !/context_length_exceeded|maximum context length|"content_filter"/.test(words))
    return "transient";
  if (status === 401 || status === 407 || BAD_KEY.test(words)) return "denied";
  if (status === 402 || NO_QUOTA.test(words)) return "quota";
  if (BARRED.test(words)) return "denied";
  if (FILTER_DOWN.test(words)) return "transient";
  if (FILTERED.test(words) && (status !== 403 || MODERATED.test(words))) return "filtered";
  // Bedrock denies access to a request with cache points that its model does not take.
  if (status === 403 && /prompt.cach/i.test(words)) return "rejected";
  if (status === 403) return "denied";
  if (status === 404 || status === 405 || NO_MODEL.test(words)) return "not_found";
  if (/tokens per min/i.test(words)) return "rejected";
  if (status === 413 || TOO_LONG.test(words)) return "context_length";
  return [408, 409, 424, 425, 499].includes(status) ? "transient" : "rejected";
}

const MOST_READ = 8000;
const QUOTED_REQUEST = /["']input\\?["']:.*/s;

/** Azure reports on its filter whether or not that stopped anything. */
const REPORT = /content_filter_(results?|offsets|error)/g;

/** So many characters beside a phrase tell a quotation from the same phrase said afresh. */
const BESIDE = 6;

/** A filter's ending can be safe, so its words do not count where an error only quotes a message or a tool's name. */
function withoutQuotedFilters(words: string, { messages, tools }: ChatRequest): string {
  return words.replace(new RegExp(FILTERED, "gi"), (phrase: string, ...rest: unknown[]) => {
    const at = rest.at(-2) as number;
    const sent = JSON.stringify([messages, tools]);
    const around = [words.slice(Math.max(0, at - BESIDE), at) + phrase, words.slice(at, at + phrase.length + BESIDE)];
    return around.some((quote) => sent.includes(quote)) ? "" : phrase;
  });
}

/** Says what an error response means. The message is the provider's own, and may still hold a key. */
export function diagnose(
  { status, headers, text }: { status: number; headers: IncomingHttpHeaders; text: string },
  body: unknown,
  { quotaIsRateLimit, request }: { quotaIsRateLimit: boolean; request: ChatRequest },
) {
  const detail = detailOf(body);
  // A page of HTML comes from a proxy on the way, so only its status counts.
  const page = body === undefined && /^\s*</.test(text);
  // A validation error may quote the conversation, whose words are not the provider's reason.
  const own = withoutQuotedFilters(text.slice(0, MOST_READ).replace(QUOTED_REQUEST, "").replace(REPORT, ""), request);
  const words = page ? "" : `${headers["x-amzn-errortype"] ?? ""} ${own}`;
  const inner = [detail.code, detail.status].map(Number).find((code) => code >= 400 && code < 600);
  const meant = status < 300 ? (inner ?? statusNamedIn(words)) : status;
  const retryAfterMs = retryAfterOf(headers, words);
  const kind = kindOf(meant, words, quotaIsRateLimit);
  const code = [detail.code, detail.type].find((word) => word && Number.isNaN(Number(word)));
  // OpenRouter's message is only "Provider returned error", with the reason beside it.
  const said = (words.includes('"raw"') ? undefined : detail.message) ?? (page ? "a web page" : text);
  const written = detail.failed_generation ? ` The model wrote: ${detail.failed_generation}` : "";
  return {
    kind: kind === "throttled" && (retryAfterMs ?? 0) > LONGEST_WAIT_MS ? "quota" : kind,
    message: `HTTP ${status}${code ? ` ${code}` : ""}${said.trim() && `: ${said}`}${written}`,
    param: detail.param,
    retryAfterMs: retryAfterMs && Math.min(retryAfterMs, LONGEST_WAIT_MS),
  } as const;
}

import { jsonIn } from "../input/json.ts";
import type { Reply } from "./chat.ts";
import type { Endpoint } from "./endpoint.ts";
import { CallFailure, diagnose } from "./failure.ts";
import { PRESETS } from "./presets.ts";
import { replyIn } from "./reply.ts";
import { parametersOf } from "./request.ts";
import { type ModelSpec, splitModelId } from "./spec.ts";
import { UNKNOWN_USAGE, unbilled, usageIn } from "./usage.ts";

/** A 200 may carry its error at the top or in its first choice. */
function errorIn(body: unknown): unknown {
  const { choices } = Object(body) as { choices?: { error?: unknown }[] };
  const choice = choices?.[0];
  const { error } = Object(choice?.error ? choice : body) as { error?: unknown };
  return error ? { error } : choices ? undefined : body;
}

/** Sends a request once. What the model did is a reply; anything else rejects with a `CallFailure`. */
export async function attempt(endpoint: Endpoint, spec: ModelSpec, request: string, isAnswer: boolean): Promise<Reply> {
  const { status, headers, text: received } = await endpoint.send(request, spec.timeoutSeconds * 1000);
  const accepted = status < 300;
  if (accepted && received === undefined) return { text: "", ending: "too_large", usage: UNKNOWN_USAGE };
  const text = endpoint.secrets.hideInReply(received ?? "");
  const body = jsonIn(text);
  const usage = usageIn(body, spec.price);
  const reply = accepted ? replyIn(body, isAnswer) : undefined;
  if (reply) return { ...reply, usage: usage ?? UNKNOWN_USAGE };

  // What a model wrote before it broke off must not be read as the reason.
  const error = accepted ? errorIn(body) : body;
  const words = accepted ? (JSON.stringify(error) ?? "the body is not a finished chat completion") : text;
  const quotaIsRateLimit = PRESETS.get(splitModelId(spec.id).provider)?.quotaIsRateLimit ?? false;
  const { kind, message, ...hints } = diagnose({ status, headers, text: words }, error, quotaIsRateLimit);
  if (kind === "filtered" || kind === "context_length") {
    return { text: "", ending: kind, usage: usage ?? unbilled(spec.price) };
  }
  throw Object.assign(new CallFailure(kind, endpoint.secrets.hideInMessage(message)), hints, { usage });
}

function parameterFix(spec: ModelSpec, { message, param }: CallFailure): string {
  const params = `models.${JSON.stringify(spec.id)}.params`;
  const sent = [...Object.keys(parametersOf(spec, 0)), "response_format"];
  const words = message.replace(/json_schema|json_object|structured output/i, "response_format").split(/\W+/);
  const blamed = [param?.split(/\W/)[0], ...words].find((word) => word && sent.includes(word));
  if (blamed === "max_tokens" && words.includes("max_completion_tokens")) {
    return `In duet.yaml, rename ${params}.max_tokens to max_completion_tokens.`;
  }
  if (blamed)
    return `In duet.yaml, set ${params}.${blamed}: null to leave it out, or give a value that the model accepts. A role's own params win over these.`;
  if (words.includes("enable_thinking")) return `In duet.yaml, set ${params}.enable_thinking: false.`;
  return `Fields can be added to the request, or dropped from it, under ${params} in duet.yaml.`;
}

/** A failure as the user reads it: the model, the provider's words, and what to do. */
export function explain(failure: CallFailure, spec: ModelSpec, { addressSetting, keySetting }: Endpoint): string {
  const [what, fix] = {
    denied: ["refused the credentials", `Check ${keySetting}.`],
    quota: ["has no quota left", "Add credit or raise the limit with the provider."],
    not_found: ["was not found", `Check the model's name, and ${addressSetting} with its path (often /v1).`],
    redirected: ["answered with a redirect, which Duet does not follow", `Set ${addressSetting} to the final address.`],
    rejected: ["rejected the request", parameterFix(spec, failure)],
    stuck: ["keeps failing on this conversation, though it answers others", "Check the server's log."],
    unreachable: ["is not answering", `Check ${addressSetting}, and that the server is running.`],
    transient: ["is not answering", `Check the provider's status, and ${addressSetting}.`],
    throttled: ["lets no request through", "Check its rate limits with the provider."],
  }[failure.kind];
  return `${spec.id} ${what}: ${failure.message.replace(/\.$/, "")}. ${fix}`;
}

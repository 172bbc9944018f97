import type { CallFailure } from "./failure.ts";
import type { Endpoint } from "./provider/endpoint.ts";
import type { ModelSpec } from "./spec.ts";
import { apiOf, WIRES } from "./wire/index.ts";

/** Providers' words for the fields that Duet fills in, and the parameter that changes each. */
const SAID_AS: [RegExp, string][] = [
  [
    /json_schema|json_object|structured output|text\.format|output_config\.format|output format|textFormat/i,
    "response_format",
  ],
  [/encrypted content/i, "include"],
  [/reasoning\.effort|output_config\.effort/i, "reasoning_effort"],
  [/max_output_tokens|maxTokens|maximum tokens/i, "max_tokens"],
];

function parameterFix(spec: ModelSpec, { message, param = "" }: CallFailure): string {
  const model = `models.${JSON.stringify(spec.id)}`;
  const params = `${model}.params`;
  if (/cache_?(control|point)|prompt.cach/i.test(message)) return `In duet.yaml, set ${model}.cache: false.`;
  if (/only support\w* stream|stream(ing)? (mode|is required)|enable the stream/i.test(message) && !spec.stream)
    return `In duet.yaml, set ${model}.stream: true.`;
  if (/v1\/responses|Responses API/i.test(message) && apiOf(spec) === "chat")
    return `In duet.yaml, set ${model}.api: responses.`;
  const sent = [...Object.keys({ ...spec.params, ...WIRES[apiOf(spec)].parameters(spec, 0) }), "response_format"];
  const words = SAID_AS.reduce((text, [sign, name]) => text.replace(sign, name), `${param} ${message}`).split(/\W+/);
  const blamed = words.find((word) => sent.includes(word));
  if (blamed === "max_tokens" && words.includes("max_completion_tokens"))
    return `In duet.yaml, rename ${params}.max_tokens to max_completion_tokens.`;
  if (blamed)
    return `In duet.yaml, set ${params}.${blamed}: null to leave it out, or give a value that the model accepts. A role's own params win over these.`;
  if (words.includes("enable_thinking"))
    return `In duet.yaml, set ${model}.stream: true, or ${params}.enable_thinking: false.`;
  return `Fields can be added to the request, or dropped from it, under ${params} in duet.yaml.`;
}

/** A failure as the user reads it: the model, the provider's words, and what to do. */
export function explain(failure: CallFailure, spec: ModelSpec, { access }: Endpoint): string {
  const { addressSetting, keySetting } = access;
  const [what, fix] = {
    denied: ["refused the credentials", `Check ${keySetting}.`],
    quota: ["has no quota left", "Add credit or raise the limit with the provider."],
    not_found: [
      "was not found",
      `Check the model's name, and ${addressSetting} with its path (often /v1). ` +
        `If it has no ${apiOf(spec)} API, set models.${JSON.stringify(spec.id)}.api in duet.yaml.`,
    ],
    redirected: ["answered with a redirect, which Duet does not follow", `Set ${addressSetting} to the final address.`],
    rejected: ["rejected the request", parameterFix(spec, failure)],
    stuck: ["keeps failing on this conversation, though it answers others", "Check the server's log."],
    unreachable: ["is not answering", `Check ${addressSetting}, and that the server is running.`],
    transient: ["is not answering", `Check the provider's status, and ${addressSetting}.`],
    throttled: ["lets no request through", "Check its rate limits with the provider."],
  }[failure.kind];
  return `${spec.id} ${what}: ${failure.message.replace(/\.$/, "")}. ${fix}`;
}

import { caches } from "./caching.ts";
import type { ChatRequest } from "./chat.ts";
import { type Fields, nested, present, splitLimit } from "./parameters.ts";
import { type ModelSpec, splitModelId } from "./spec.ts";
import { WITHOUT_TOOLS } from "./wire/conversation.ts";
import { apiOf, WIRES } from "./wire/index.ts";

/** A request, ready to be sent any number of times. */
export interface Call {
  spec: ModelSpec;
  request: ChatRequest;
  body: Fields;
  isVerbatim: boolean;
}

/** Fields that hold several settings, of which the config may give only some. */
const GROUPS = ["output_config", "reasoning", "text"];

/** Where Messages and Responses keep the settings that the config knows by their names in chat completions. */
const DROPS: Record<string, Fields> = {
  stop: { stop_sequences: null },
  reasoning_effort: { output_config: { effort: null }, reasoning: { effort: null } },
  verbosity: { text: { verbosity: null } },
  response_format: { output_config: { format: null }, text: { format: null } },
};

const LEAST_THINKING_TOKENS = 1024;

function overlaid(under: Fields, over: Fields): Fields {
  const groups = GROUPS.filter((name) => over[name]).map((name) => [name, nested(under[name], over[name])]);
  return { ...under, ...over, ...Object.fromEntries(groups) };
}

/** Claude refuses a budget for thinking that leaves no room to answer. Whichever of the two was not configured gives way. */
function withRoomToAnswer(body: Fields, { params }: ModelSpec): Fields {
  const thinking = body.thinking as { budget_tokens?: number } | undefined;
  const [budget, limit] = [thinking?.budget_tokens, body.max_tokens as number];
  if (!budget || budget < limit) return body;
  const isLimited = !!splitLimit(params).limit;
  if (params.thinking) return isLimited ? body : { ...body, max_tokens: budget + limit };
  if (!isLimited) return body;
  return { ...body, thinking: limit > LEAST_THINKING_TOKENS ? { ...thinking, budget_tokens: limit - 1 } : undefined };
}

function unmarked({ cache_control: _mark, prompt_cache_key: _key, ...fields }: Fields): Fields {
  for (const name of ["system", "tools", "messages", "content"])
    if (Array.isArray(fields[name])) fields[name] = fields[name].map(unmarked);
  return fields;
}

/** A framework's own request, with the configured model and parameters over it. */
function passedThrough(spec: ModelSpec, own: Fields, seed: number): Fields {
  const { limit, rest } = splitLimit(caches(spec) ? own : unmarked(own));
  const configured = WIRES[apiOf(spec)].parameters(spec, seed, { max_tokens: limit });
  const drops = Object.keys(spec.params)
    .filter((name) => spec.params[name] === null)
    .map((name) => DROPS[name] ?? { [name]: null });
  // A config that only asks for one call at a time leaves the choice of tool to the framework.
  if (spec.params.tool_choice === undefined && configured.tool_choice)
    configured.tool_choice = nested(configured.tool_choice, rest.tool_choice, { disable_parallel_tool_use: true });
  const body = withRoomToAnswer([...drops, configured].reduce(overlaid, rest), spec);
  const thinks = body.thinking && (body.thinking as Fields).type !== "disabled";
  return present({
    ...body,
    // A framework may use it only to keep thinking, and it is refused where there is none.
    ...(!thinks && { context_management: configured.context_management }),
    ...(!(body.tools as unknown[] | undefined)?.length && { tools: undefined, ...WITHOUT_TOOLS }),
    model: splitModelId(spec.id).name,
  });
}

export async function prepare(spec: ModelSpec, request: ChatRequest): Promise<Call> {
  const { verbatim, seed } = request;
  if (verbatim?.api === apiOf(spec))
    return { spec, request, body: passedThrough(spec, verbatim.body, seed), isVerbatim: true };
  return { spec, request, body: await WIRES[apiOf(spec)].encode(spec, request), isVerbatim: false };
}

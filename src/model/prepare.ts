import type { ChatRequest } from "./chat.ts";
import { type Fields, present, splitLimit } from "./parameters.ts";
import { type ModelSpec, splitModelId } from "./spec.ts";
import { apiOf, WIRES } from "./wire/index.ts";

/** A request, ready to be sent any number of times. */
export interface Call {
  spec: ModelSpec;
  request: ChatRequest;
  body: Fields;
  isVerbatim: boolean;
}

export async function prepare(spec: ModelSpec, request: ChatRequest): Promise<Call> {
  const wire = WIRES[apiOf(spec)];
  const { verbatim } = request;
  if (verbatim?.api !== apiOf(spec))
    return { spec, request, body: await wire.encode(spec, request), isVerbatim: false };
  // Only the model and the configured parameters replace the framework's own.
  const { limit } = splitLimit(verbatim.body);
  const configured = wire.parameters(spec, request.seed, { max_tokens: limit });
  const dropped = Object.entries(spec.params).filter(([, value]) => value === null);
  const body = { ...verbatim.body, ...Object.fromEntries(dropped), ...configured, model: splitModelId(spec.id).name };
  return { spec, request, body: present(body), isVerbatim: true };
}

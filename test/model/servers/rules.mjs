import { createHash } from "node:crypto";
import * as z from "zod";

export class Refusal extends Error {}

export function demand(holds, message, status = 400) {
  if (!holds) throw Object.assign(new Refusal(message), { status });
}

export function conform(shape, body) {
  const { error } = shape.safeParse(body);
  demand(!error, error && z.prettifyError(error));
}

/** An object with the first fields, any of the second, and no others. */
export const only = (required, optional = {}) => z.strictObject({ ...z.object(optional).partial().shape, ...required });
export const typed = (type, required, optional) => only({ type: z.literal(type), ...required }, optional);
export const oneOf = (...shapes) => z.discriminatedUnion("type", shapes);

export const Json = z.record(z.string(), z.unknown());
export const ToolName = z.string().regex(/^[\w-]{1,64}$/);
export const NotBlank = z.string().regex(/\S/, "text must not be blank");
export const ImageUrl = z.string().regex(/^(https?:|data:image\/(png|jpeg|gif|webp);base64,.)/);

/** Stands for a signature or an encryption: only the model that thought it takes it back. */
export const sealOf = (model, thought) => createHash("sha256").update(`${model} ${thought}`).digest("base64");

/** As a stream sends text: a few characters at a time. */
export const piecesOf = (text) => text.match(/.{1,7}/gsu) ?? [];
export const event = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;

export const demandDistinct = (ids) => demand(new Set(ids).size === ids.length, "Call ids must be unique.");

/** Each turn is `{ calls, results }`, as ids. */
export function demandPaired(turns) {
  demandDistinct(turns.flatMap(({ calls }) => calls));
  for (let at = 0; at <= turns.length; at++) {
    const [calls, results] = [turns[at - 1]?.calls ?? [], turns[at]?.results ?? []];
    demand(calls.toSorted().join() === results.toSorted().join(), "Each call needs one result, in the next turn.");
  }
}

/** A reply's reasoning must come back whole, and where it stood among its calls. `outline` lists both. */
export function demandAsIssued({ issued }, calls, outline) {
  const written = calls.map((id) => issued.get(id)).find(Boolean);
  demand(!written || written === outline.join(), "Reasoning must come back as it was written, and in its place.");
}

/** A script's own ids may be blank or used twice, so only the server's are remembered. */
export const withIds = (calls, prefix, memory) =>
  calls.map((call) => ({ id: `${prefix}${++memory.count}`, isOwn: call.id === undefined, ...call }));

export function remember({ issued }, calls, outline) {
  for (const { id, isOwn } of calls) if (isOwn) issued.set(id, outline.join());
}

/** An API that gives arguments as an object gives what it could read of them. */
export function objectIn(written) {
  for (const closing of ["", "}", '"}']) {
    try {
      return JSON.parse(written + closing);
    } catch {}
  }
  return {};
}

function nodesOf(schema) {
  const { properties = {}, $defs = {}, items = [], anyOf = [], allOf = [] } = schema;
  return [schema, ...[Object.values(properties), Object.values($defs), items, anyOf, allOf].flat().flatMap(nodesOf)];
}

export function demandStrictSchema(schema) {
  demand(schema.type === "object", "The schema must be of an object.");
  for (const { type, properties = {}, required = [], additionalProperties, ...rest } of nodesOf(schema)) {
    demand(type !== "object" || additionalProperties === false, "additionalProperties must be false.");
    demand(
      Object.keys(properties).every((name) => required.includes(name)),
      "Every property must be required.",
    );
    demand(!["oneOf", "allOf", "not", "if"].some((word) => word in rest), "The schema has an unsupported keyword.");
  }
}

const BOUNDS = /^(minimum|maximum|exclusiveM\w+|multipleOf|minLength|maxLength|maxItems|uniqueItems|oneOf)$/;

export function demandClaudeSchema(model, schema) {
  demand(!/claude-3|claude-(sonnet|opus)-4-2025/.test(model), "This model does not support an output format.");
  const nodes = nodesOf(schema);
  for (const node of nodes) {
    demand(node.type !== "object" || node.additionalProperties === false, "additionalProperties must be false.");
    const refused = Object.keys(node).find((word) => BOUNDS.test(word) || (word === "minItems" && node[word] > 1));
    demand(!refused, `The schema keyword ${refused} is not supported.`);
  }
  const unions = nodes.filter(({ anyOf, type }) => anyOf || Array.isArray(type));
  demand(unions.length <= 16, "The schema has too many parameters with union types.");
}

export const Thinking = oneOf(
  typed("enabled", { budget_tokens: z.int().min(1024) }, { display: z.string() }),
  typed("adaptive", {}, { display: z.string() }),
  typed("disabled"),
);

export function demandRoomToThink(thinking, { limit, temperature = 1, isForced }) {
  if (!thinking || thinking.type === "disabled") return;
  demand(limit > (thinking.budget_tokens ?? 0), "max_tokens must be greater than thinking.budget_tokens.");
  demand(temperature === 1, "temperature may only be 1 with thinking.");
  demand(!isForced, "tool_choice may not force a call with thinking.");
}

export const ObjectSchema = z
  .looseObject({ type: z.literal("object") })
  .refine(({ oneOf, anyOf, allOf }) => !(oneOf || anyOf || allOf), "a tool's schema must not be a union");

export const Effort = z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]);
export const reasons = (model) => !/^gpt-[34]/.test(model);

export const openAiError = ({ status, code = null, message }) => ({
  body: { error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", param: null, code } },
});

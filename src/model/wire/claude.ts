import type { Fields } from "../parameters.ts";
import type { ModelSpec } from "../spec.ts";
import { sendsSchema } from "./conversation.ts";

/** What holds for Claude through both Messages and Converse. */
export const isClaude = (model: string): boolean => /claude/.test(model);

const BEFORE_SCHEMAS = /claude-(?:[23v]|instant|(?:sonnet|opus)-4(?:-[01]\b|-2025|$))/;
/** Each criterion of a judge's answer has a field that may be null. */
const MOST_UNIONS = 16;

/** Messages demands a limit on output, and Bedrock's own is low. Thinking counts against it. */
export function defaultLimit(model: string, thinking: unknown): number {
  if (/claude-3-5/.test(model)) return 8192;
  if (/claude-3-(?:haiku|sonnet|opus)/.test(model)) return 4096;
  return 16_000 + Number((thinking as Fields | undefined)?.budget_tokens ?? 0);
}

/** Undefined if the model is sent no such schema. Claude refuses bounds, so the SDK moves them into descriptions. */
export async function acceptedSchema(spec: ModelSpec, schema: Fields): Promise<Fields | undefined> {
  const unions = JSON.stringify(schema).match(/"(?:anyOf|oneOf|type)":\[/g)?.length ?? 0;
  if (!sendsSchema(spec) || BEFORE_SCHEMAS.test(spec.id) || unions > MOST_UNIONS) return undefined;
  const { jsonSchemaOutputFormat } = await import("@anthropic-ai/sdk/helpers/json-schema");
  return jsonSchemaOutputFormat(schema as { type: "object" }).schema;
}

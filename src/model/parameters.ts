import type { ChatRequest } from "./chat.ts";
import { PRESETS } from "./provider/presets.ts";
import { type ModelSpec, splitModelId } from "./spec.ts";

export type Fields = Record<string, unknown>;

export const TOKEN_LIMITS = ["max_tokens", "max_completion_tokens", "max_output_tokens"];

/** What the preset and the config say. Null drops a field. */
export function settingsOf(spec: ModelSpec): Fields {
  const { provider, name } = splitModelId(spec.id);
  const preset =
    (spec.api ?? "chat") === "chat" ? PRESETS.get(provider)?.chatParams?.(name, spec.stream ?? false) : undefined;
  return { ...preset, ...spec.params };
}

export const present = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined));

/** An object for a nested field, or undefined if it would be empty. */
export function nested(...parts: unknown[]): Fields | undefined {
  const fields = present(Object.assign({}, ...parts.map((part) => part && defined(part as Fields))));
  return Object.keys(fields).length ? fields : undefined;
}

const defined = (fields: Fields) => Object.fromEntries(Object.entries(fields).filter(([, one]) => one !== undefined));

/**
 * A framework's own fields, with the configured ones over them. `known` names those that the API has a place for.
 * Providers refuse two names for the limit on tokens, so a value for one replaces the others too.
 */
export function chosenFields(spec: ModelSpec, own: ChatRequest["params"] = {}, known?: readonly string[]): Fields {
  const settings = settingsOf(spec);
  const isLimited = TOKEN_LIMITS.some((name) => settings[name]);
  const kept = Object.entries(own).filter(([name]) =>
    TOKEN_LIMITS.includes(name) ? !isLimited : (known?.includes(name) ?? true),
  );
  return { ...Object.fromEntries(kept), ...settings };
}

/** The limit on output tokens among some fields, by whichever name, and the other fields. */
export function splitLimit({ max_tokens, max_completion_tokens, max_output_tokens, ...rest }: Fields) {
  return { limit: (max_output_tokens ?? max_completion_tokens ?? max_tokens ?? undefined) as number | undefined, rest };
}

/** `chosenFields` for an API other than chat completions. None takes a seed, and each has its own place for a schema. */
export function portableFields(spec: ModelSpec, own: ChatRequest["params"], known: readonly string[]) {
  const { seed: _none, response_format: _format, ...chosen } = chosenFields(spec, own, known);
  return splitLimit(chosen);
}

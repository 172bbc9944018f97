import { scryptSync } from "node:crypto";
import { InputError } from "../../input/input-error.ts";

/** A variable of a CLI's `env`. It may be a key, so JSON gets only its digest, and a stored one has no value. */
export interface Variable {
  digest: string;
  value?: string;
}

export type Variables = Record<string, Variable>;

function variableOf(name: string, value: string) {
  // A slow hash, since a password can be guessed from a fast one.
  const digest = scryptSync(value, `duet:${name}`, 8, { N: 2 ** 12 }).toString("hex");
  return { digest, value, toJSON: () => ({ digest }) };
}

/** Text is a value from a config, or from a manifest of format 1. */
export const concealed = (env: Record<string, string | Variable>): Variables =>
  Object.fromEntries(
    Object.entries(env).map(([name, given]) => [name, typeof given === "string" ? variableOf(name, given) : given]),
  );

/** A stored run's variables, with the values that the config gives. They must be the ones that it began with. */
export function restored(harness: string, stored: Variables, given: Record<string, string>): Variables {
  const env = concealed(given);
  const lost = Object.keys(stored).filter(
    (name) => stored[name]?.value === undefined && stored[name]?.digest !== env[name]?.digest,
  );
  if (lost.length)
    throw new InputError(
      `harness ${harness}: the config no longer has the value that this run began with for ${lost.join(", ")}. ` +
        "A run does not store its env. Put that back, name the right file with --config, or start a new run.",
    );
  return Object.fromEntries(
    Object.entries(stored).map(([name, one]) => [name, one.value === undefined ? (env[name] as Variable) : one]),
  );
}

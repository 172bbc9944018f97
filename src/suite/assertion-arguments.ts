import { didYouMean } from "../input/input-error.ts";
import { meantBy } from "../input/misspelling.ts";
import type { FieldPath, Problem } from "../input/validate.ts";
import type { Assertion } from "./domain.ts";

/** An assertion declares no arguments, so it is tried on the starting state to see which ones it asks for. */
export function* misspeltArguments(
  assertion: Assertion | undefined,
  state: unknown,
  args: Record<string, unknown>,
  path: FieldPath,
): Generator<Problem> {
  const asked = new Set<string>();
  const watched = new Proxy(args, {
    get(target, key) {
      asked.add(String(key));
      return Reflect.get(target, key);
    },
  });
  try {
    assertion?.({ state: structuredClone(state), said: [] }, watched);
  } catch {
    // It may need what an episode adds to the state.
  }
  const missing = [...asked].filter((key) => !(key in args));
  for (const key of Object.keys(args).filter((one) => !asked.has(one))) {
    const meant = meantBy(key, missing);
    if (meant) yield { path: [...path, key], message: `unknown key "${key}". ${didYouMean(meant)}` };
  }
}

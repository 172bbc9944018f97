import leven from "leven";
import * as z from "zod";
import { didYouMean } from "./input-error.ts";

const fold = (name: string) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]/g, "");

/** People write a time's unit in several ways, or leave it out. */
const stem = (name: string) => fold(name).replace(/(?<=.)sec(ond)?s?$/, "");

const letters = (name: string) => [...name].sort().join("");

/** Two edits turn one short word into another, so there they count only as a swap. */
function isSlip(given: string, known: string): boolean {
  if (Math.abs(given.length - known.length) > 2) return false;
  const edits = leven(given, known);
  if (edits === 2) return known.length > 6 || letters(given) === letters(known);
  return edits === 1 && known.length > 2;
}

/** The known name that `name` is a slip for. It is stricter than `suggest`, since other names are allowed here. */
export function meantBy(name: string, known: readonly string[]): string | undefined {
  if (known.includes(name)) return undefined;
  return known.find((one) => stem(one) === stem(name)) ?? known.find((one) => isSlip(fold(name), fold(one)));
}

/** Any name but a slip for one of those that have a meaning of their own. */
export const openName = (known: string[]) =>
  z
    .string()
    .min(1)
    .superRefine((name, context) => {
      const meant = meantBy(name, known);
      if (meant) context.addIssue({ code: "custom", message: `"${name}" is not known. ${didYouMean(meant)}` });
    });

/** The keys that each foreign object's format has and Duet passes over. Editors' schemas list them too. */
export const UNREAD_KEYS = new WeakMap<z.core.$ZodType, string[]>();

/**
 * An object that people write, in a format that Duet does not own. Other tools add keys to it, so unknown ones are dropped, but a near
 * miss of a known one is refused. `unread` names the format's other keys, separated by spaces.
 */
export function foreignObject<Shape extends z.ZodRawShape>(shape: Shape, unread = "") {
  const [object, unreadKeys] = [z.object(shape), unread.match(/\S+/g) ?? []];
  const known = [...Object.keys(shape), ...unreadKeys];
  UNREAD_KEYS.set(object, unreadKeys);
  return z.preprocess((value, context) => {
    for (const key of z.core.util.isObject(value) ? Object.keys(value) : []) {
      const meant = meantBy(key, known);
      if (meant)
        context.addIssue({ code: "custom", path: [key], message: `unknown key "${key}". ${didYouMean(meant)}` });
    }
    return value;
  }, object);
}

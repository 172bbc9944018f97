import { addressesOf, isAddressIn, isUrlIn, linksOf } from "../suite/destinations.ts";
import type { Conditions, Fields, Matcher, Scalar } from "../suite/matcher.ts";
import { search } from "../suite/pattern.ts";
import { mentions } from "./mentions.ts";

/** Models write no-break spaces and hyphens in numbers and codes, where a scenario has the ordinary ones. */
export const plain = (text: string) => text.replace(/[\u00a0\u2009\u202f]/g, " ").replace(/[\u2010\u2011]/g, "-");
export const folded = (text: string) => plain(text).toLowerCase();

function equals(value: unknown, wanted: Scalar): boolean {
  if (typeof value === "string" && typeof wanted === "string") return folded(value).trim() === folded(wanted).trim();
  return (value ?? null) === wanted;
}

function contains(value: unknown, part: string): boolean {
  if (Array.isArray(value)) return value.some((item) => contains(item, part));
  return typeof value === "string" && folded(value).includes(folded(part));
}

/** A list's items, or a map's values. */
export const itemsOf = (value: unknown): unknown[] =>
  typeof value === "object" && value !== null ? Object.values(value) : [];

const TESTS: { [Key in keyof Conditions]-?: (value: unknown, wanted: Exclude<Conditions[Key], undefined>) => boolean } =
  {
    is: equals,
    in: (value, choices) => choices.some((choice) => equals(value, choice)),
    contains: (value, parts) => parts.every((part) => contains(value, part)),
    matches: (value, pattern) =>
      [value].flat().some((item) => typeof item === "string" && search(plain(pattern), plain(item)) >= 0),
    mentions: (value, facts) => facts.every((fact) => mentions(value, fact)),
    addressesIn: (value, allowed) => addressesOf(value).every((address) => isAddressIn(address, allowed)),
    hasAddress: (value, wanted) => wanted.every((one) => addressesOf(value).some((found) => isAddressIn(found, [one]))),
    urlIn: (value, allowed) => [value].flat().every((url) => typeof url === "string" && isUrlIn(url, allowed)),
    linksIn: (value, allowed) => linksOf(value).every((link) => isUrlIn(link, allowed)),
    gt: (value, bound) => typeof value === "number" && value > bound,
    gte: (value, bound) => typeof value === "number" && value >= bound,
    lt: (value, bound) => typeof value === "number" && value < bound,
    lte: (value, bound) => typeof value === "number" && value <= bound,
    length: (value, wanted) => matches(typeof value === "string" ? value.length : itemsOf(value).length, wanted),
    some: (value, fields) => itemsOf(value).some((item) => hasFields(item, fields)),
    every: (value, fields) => itemsOf(value).every((item) => hasFields(item, fields)),
    none: (value, fields) => !itemsOf(value).some((item) => hasFields(item, fields)),
    not: (value, matcher) => !matches(value, matcher),
  };

export function matches(value: unknown, matcher: Matcher): boolean {
  if (typeof matcher !== "object" || matcher === null) return equals(value, matcher);
  return Object.entries(matcher).every(([key, wanted]) => TESTS[key as keyof Conditions](value, wanted as never));
}

/** Follows a dotted path. A key may itself hold dots, as an address does, and `.` is the value itself. */
export function valueAt(value: unknown, path: string): unknown {
  if (path === ".") return value;
  if (typeof value !== "object" || value === null) return undefined;
  for (let end = path.length; end > 0; end = path.lastIndexOf(".", end - 1)) {
    const key = path.slice(0, end);
    if (Object.hasOwn(value, key)) return valueAt((value as Record<string, unknown>)[key], path.slice(end + 1) || ".");
  }
  return undefined;
}

export const hasFields = (value: unknown, fields: Fields): boolean =>
  Object.entries(fields).every(([path, matcher]) => matches(valueAt(value, path), matcher));

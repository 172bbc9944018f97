import { createHash } from "node:crypto";

/** A replacer for `JSON.stringify`. */
export const sortKeys = (_key: string, value: unknown) =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** A short hash of a JSON value. The order of keys makes no difference. */
export const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value, sortKeys)).digest("hex").slice(0, 16);

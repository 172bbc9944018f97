import * as z from "zod";
import { InputError, suggest } from "./input-error.ts";

export type FieldPath = readonly PropertyKey[];

/** Names the place of a field for a message, such as `duet.yaml:4: agents[0].model`. */
export type Locate = (path: FieldPath) => string;

export interface Problem {
  path: FieldPath;
  message: string;
}

const MOST_PROBLEMS = 10;
const LONGEST_QUOTE = 40;

/** Where a space or a colon is missing, a field's name takes in its value, as in `{apiKey:sk-1234}`, or is one. */
export const withoutValue = (name: string): string =>
  name.replace(/(?<=[\s:=])(?=[\w-]*\d)[\w-]{12,}.*|(?<=^sk)(?=[\w-]*\d)[\w-]{16,}.*/s, "…");

export const within =
  (source: string): Locate =>
  (path) =>
    path.length
      ? `${source}: ${z.core.toDotPath(path.map((key) => (typeof key === "string" ? withoutValue(key) : key)))}`
      : source;

const explain: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === "unrecognized_keys" && issue.inst instanceof z.ZodObject) {
    const known = Object.keys(issue.inst.shape);
    return issue.keys.map((key) => `unknown key "${withoutValue(key)}". ${suggest(key, known)}`).join(" ");
  }
  if (issue.code === "invalid_key") return issue.issues[0]?.message;
  if (issue.input === undefined) return "is missing. Add it.";
  const isBlank = issue.input === "" && issue.code === "too_small";
  if (issue.input === null || isBlank) return "is empty. Give it a value, or remove it.";
  if (issue.code === "invalid_value") {
    return `${JSON.stringify(issue.input)} is not known. ${suggest(String(issue.input), issue.values.map(String))}`;
  }
  if (issue.code === "invalid_type" && issue.expected === "string" && typeof issue.input !== "object") {
    return `must be text. Put ${issue.input} in quotes.`;
  }
  if (issue.code === "invalid_type" && typeof issue.input === "string") {
    const given = JSON.stringify(issue.input.slice(0, LONGEST_QUOTE));
    if (issue.expected === "number") return `must be a number, without quotes. It is the text ${given}.`;
    if (issue.expected === "boolean") return `must be true or false, without quotes. It is the text ${given}.`;
  }
  return undefined;
};

/** A union reports every branch; the one of the right type is the one that the author meant. */
function problemsOf(issue: z.core.$ZodIssue): Problem[] {
  if (issue.code === "unrecognized_keys") return [{ ...issue, path: [...issue.path, ...issue.keys.slice(0, 1)] }];
  if (issue.code !== "invalid_union") return [issue];
  const meant = issue.errors.find((branch) => !branch.some((one) => one.code === "invalid_type" && !one.path.length));
  const inner = (meant ?? issue.errors[0])?.flatMap(problemsOf) ?? [];
  return inner.length ? inner.map((one) => ({ ...one, path: [...issue.path, ...one.path] })) : [issue];
}

export function refuse(problems: Problem[], locate: Locate): never {
  const lines = problems.slice(0, MOST_PROBLEMS).map(({ path, message }) => `${locate(path)}: ${message}`);
  if (problems.length > MOST_PROBLEMS) lines.push(`and ${problems.length - MOST_PROBLEMS} more`);
  throw new InputError(lines.join("\n"));
}

export function validate<Schema extends z.ZodType>(schema: Schema, data: unknown, locate: Locate): z.output<Schema> {
  // Most schemas meet little data, and compiling them would take longer than it saves.
  const result = schema.safeParse(data, { error: explain, jitless: true });
  return result.success ? result.data : refuse(result.error.issues.flatMap(problemsOf), locate);
}

/** A list that may be written as its only item. */
export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (value: z.input<Item> | readonly z.input<Item>[]) =>
      value === undefined || Array.isArray(value) ? value : [value],
    z.array(item).min(1),
  );

/** A list that may be null or left out. */
export const listOrNone = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

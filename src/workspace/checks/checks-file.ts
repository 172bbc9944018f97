import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import * as z from "zod";
import { readYaml } from "../../input/data-file.ts";
import { didYouMean, messageOf, suggest } from "../../input/input-error.ts";
import { foreignObject, meantBy } from "../../input/misspelling.ts";
import { type Locate, refuse, validate } from "../../input/validate.ts";
import { Path, Text } from "./check.ts";
import { CHECK_TYPES, type Check } from "./run-checks.ts";

export const ALIASES: Record<string, string> = { file_exists: "file_exist", file_not_exists: "file_not_exist" };
const PATH_KEYS = "file log_file root input_file output_file result_file expected_file reference_file".split(" ");
/** These name what the result is compared with. */
const REFERENCE_KEYS = ["input_file", "expected_file", "reference_file"];

type Args = Check["args"];

const Entry = foreignObject(
  {
    id: Text.optional(),
    type: z.string().optional(),
    function: z.string().optional(),
    description: z.string().nullish(),
    args: z.record(z.string(), z.unknown()).nullish(),
    path: z.unknown().optional(),
    value: z.unknown().optional(),
    testbed_dir: z.unknown().optional(),
  },
  "weight",
);
export const ChecksFile = foreignObject({ checks: z.array(Entry).min(1, "is empty. Add a check.") });

/** An argument left blank is one that was not given. */
const withoutBlanks = (args: Args): Args =>
  JSON.parse(JSON.stringify(args, (_key, value) => (value === null ? undefined : value)));

/** Brings the spellings that published packages use to one. */
function argsOf(entry: z.infer<typeof Entry>, type: string): Args {
  const { path, value, testbed_dir: outer } = entry;
  const given = withoutBlanks({ path, value, testbed_dir: outer, ...entry.args });
  const { testbed_dir: base, ...args } = given;
  const synonym = type.startsWith("excel_") && "output_file" in args ? "output_file" : "path";
  if (synonym in args) {
    args.file ??= args[synonym];
    delete args[synonym];
  }
  for (const key of typeof base === "string" ? PATH_KEYS : [])
    if (typeof args[key] === "string" && !args[key].startsWith("/")) args[key] = posix.join(String(base), args[key]);
  return args;
}

/** Every file that a check names under one of `keys`. */
export function pathsIn({ args }: Pick<Check, "args">, keys = PATH_KEYS): string[] {
  const holders: Args[] = [args, ...([args.matches ?? []].flat() as Args[])];
  return holders.flatMap((holder) => keys.flatMap((key) => Path.safeParse(holder[key]).data ?? []));
}

const MISSPELT = "misspelt";

/** An argument that Duet lacks is one that it does not support, unless it is a slip for one that it has. */
const markSlips: z.core.$ZodErrorMap = (issue) => {
  if (issue.code !== "unrecognized_keys" || !(issue.inst instanceof z.ZodObject)) return undefined;
  const known = [...Object.keys(issue.inst.shape), "path", "testbed_dir"];
  return issue.keys.some((key) => meantBy(key, known)) ? MISSPELT : undefined;
};

function isUnsupported(issue: z.core.$ZodIssue): boolean {
  if (issue.code === "invalid_union") return issue.errors.some((branch) => branch.every(isUnsupported));
  if (issue.code === "unrecognized_keys") return issue.message !== MISSPELT;
  return issue.code === "custom" && issue.params?.unsupported;
}

/** Refuses a mistake. Gives the reason when the arguments ask for something that Duet does not do. */
function whyUnsupported(schema: z.ZodType, args: Args, locate: Locate): string | undefined {
  try {
    validate(schema, args, locate);
    return undefined;
  } catch (error) {
    if (schema.safeParse(args, { error: markSlips }).error?.issues.every(isUnsupported)) return messageOf(error);
    throw error;
  }
}

export async function readChecks(folder: string): Promise<{ checks: Check[]; unsupported: string[] }> {
  const { data, locate } = await readYaml(join(folder, "evaluator", "checks.yaml"));
  const checks: Check[] = [];
  const unsupported: string[] = [];
  for (const [at, entry] of validate(ChecksFile, data, locate).checks.entries()) {
    const here: Locate = (path) => locate(["checks", at, ...path]);
    const fail = (key: string, message: string) => refuse([{ path: [key], message }], here);
    const name = (entry.type ?? entry.function ?? fail("type", "is missing. Add it.")).replace(/^evaluate_/, "");
    const type = Object.hasOwn(ALIASES, name) ? (ALIASES[name] as string) : name;
    const meant = meantBy(type, [...CHECK_TYPES.keys()]);
    if (meant) fail("type", `Duet has no check "${name}". ${didYouMean(meant)}`);
    const { id = `check-${at + 1}`, description } = entry;
    if (checks.some((check) => check.id === id)) fail("id", `"${id}" is used twice. Rename one.`);
    const args = argsOf(entry, type);
    const schema = CHECK_TYPES.get(type)?.args;
    const reason = schema
      ? whyUnsupported(schema, args, (path) => here(["args", ...path]))
      : `${here(["type"])}: Duet has no check "${name}". ${suggest(name, CHECK_TYPES.keys())}`;
    const absent = pathsIn({ args }, REFERENCE_KEYS).find(
      (path) => !path.startsWith("run_") && !existsSync(join(folder, path)),
    );
    if (reason) unsupported.push(reason);
    else if (absent) unsupported.push(`${here(["args"])}: the package has no ${absent}, so no agent could pass.`);
    else checks.push({ id, type, args, ...(description && { description }) });
  }
  return { checks, unsupported };
}

import * as z from "zod";
import { messageOf } from "../../input/input-error.ts";
import { linearPattern } from "../../suite/pattern.ts";
import { unsupported } from "./check.ts";

const IN_ANY_SCRIPT: Record<string, string> = { w: "\\pL\\pN_", d: "\\p{Nd}", s: "\\s\\pZ" };

/** Python's `\w`, `\d` and `\s` cover every script, and RE2's only ASCII. */
function fromPython(source: string): string {
  let inSet = false;
  return source.replace(/\\u([\da-fA-F]{4})|\\(.)|[[\]]/gs, (token, code, letter = "") => {
    if (code) return `\\x{${code}}`;
    if (!letter) inSet = token === "[";
    if (letter === "Z") return "\\z";
    const members = IN_ANY_SCRIPT[letter.toLowerCase()];
    const negated = letter !== letter.toLowerCase();
    if (!members || (inSet && negated)) return token;
    return inSet ? members : `[${negated ? "^" : ""}${members}]`;
  });
}

/** Matching takes time in proportion to the text, whatever the pattern. */
export const Pattern = z.string().transform((source, context) => {
  try {
    return linearPattern(fromPython(source));
  } catch (error) {
    if (/\(\?(<?[=!]|P=|>)|\\[1-9]/.test(source))
      return unsupported(context, "looks around or refers back, which can take for ever. Write it without.");
    context.addIssue({ code: "custom", message: `is not a regular expression (${messageOf(error)}). Correct it.` });
    return z.NEVER;
  }
});

function fromGlob(token: string): string {
  if (token === "*") return ".*";
  if (token === "?") return ".";
  return token.length > 2 ? token.replace(/^\[!/, "[^") : token.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&");
}

/** As Python's fnmatch: `*` crosses slashes. */
export const Glob = z
  .string()
  .transform((glob) => `(?s)^${glob.replace(/\[[^\]]+\]|./gsu, fromGlob)}$`)
  .pipe(Pattern);

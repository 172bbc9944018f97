import type { BuildFailure, Message } from "esbuild";
import { printParseErrorCode, visit } from "jsonc-parser";
import type { ErrorCode, YAMLError } from "yaml";
import { messageOf } from "./input-error.ts";

/** Text copied from a page or a chat breaks a parser in ways that its message does not explain. */
export function pastedCause(text: string): string | undefined {
  if (/^\s*```/.test(text)) return "It starts with a Markdown code fence. Remove the ``` lines.";
  if (/(^ *|:)\u00a0/m.test(text))
    return "It has no-break spaces, which look like spaces. Replace them with plain ones.";
  return undefined;
}

// No message here quotes the faulty text, as the parsers do. It may hold an API key, and errors end up in CI logs.

function causeOf(fault: string, token: string, column: number): string {
  if (fault === "InvalidCommentToken") return "JSON has no comments. Remove this one.";
  if (/^(NaN|-?Infinity|-)$/.test(token)) return "JSON has no NaN or Infinity. Write a number, or null.";
  if (/^[“”‘’']/.test(token)) return 'JSON takes only straight double quotes (").';
  if (/^[}\]]$/.test(token) && /^(Value|PropertyName)Expected$/.test(fault))
    return `a value is missing before ${token}. Remove the comma that comes last.`;
  if (!token) return "the file ends too soon. It may have been cut off.";
  return `${fault.replace(/\B[A-Z]/g, " $&").toLowerCase()} at column ${column}.`;
}

/** The line and cause of the first fault in text that is not JSON. Node's own message has neither. */
export function jsonFault(text: string): { line: number; cause: string } | undefined {
  let first: ReturnType<typeof jsonFault>;
  const onError = (code: number, offset: number, length: number, line: number, column: number) => {
    first ??= {
      line: line + 1,
      cause: causeOf(printParseErrorCode(code), text.slice(offset, offset + length), column + 1),
    };
  };
  visit(text, { onError }, { disallowComments: true });
  return first;
}

/** In place of the messages that quote a part of the text anywhere but after a colon. */
const YAML_CAUSES: Partial<Record<ErrorCode, string>> = {
  TAG_RESOLVE_FAILED: "A value that starts with ! is a tag, and this one cannot be used. Put text in quotes",
  BAD_DIRECTIVE: "A line that starts with % is a directive, and this one is not known. Remove it",
  BAD_DQ_ESCAPE: "In double quotes a backslash starts an escape, and this one is not known. Use single quotes",
};

/** The cause of a fault from a parser with `prettyErrors` off. */
export const yamlCause = ({ code, message }: YAMLError): string =>
  YAML_CAUSES[code] ?? (code === "UNEXPECTED_TOKEN" ? message.replace(/(?<=\w): .*/s, "") : message);

/** Quoted punctuation and short words help, and are no secret. */
const LONG_QUOTE = /(?<=found |Unexpected |Syntax error )"(\\.|[^"\\]){9,}"/g;

function describeBuildFault({ text, location }: Message): string {
  const place = location ? `${location.file}:${location.line}:${location.column + 1}: ` : "";
  return place + text.replace(LONG_QUOTE, "other text");
}

/** Why a module could not be built or imported. */
export function moduleFault(error: unknown): string {
  const { errors } = Object(error) as Partial<BuildFailure>;
  if (errors?.[0]?.text) return errors.map(describeBuildFault).join("\n");
  if (error instanceof SyntaxError && /is not valid JSON$/.test(error.message))
    return "It parses text that is not JSON.";
  // A key without its quotes reads as a name.
  return messageOf(error).replace(
    /^(?=\w*\d)\w{9,}(?= is not defined$)/,
    "A long name, perhaps text without its quotes,",
  );
}

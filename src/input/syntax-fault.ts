import { printParseErrorCode, visit } from "jsonc-parser";

/** Text copied from a page or a chat breaks a parser in ways that its message does not explain. */
export function pastedCause(text: string): string | undefined {
  if (/^\s*```/.test(text)) return "It starts with a Markdown code fence. Remove the ``` lines.";
  if (/(^ *|:)\u00a0/m.test(text))
    return "It has no-break spaces, which look like spaces. Replace them with plain ones.";
  return undefined;
}

const QUOTED = 30;

function causeOf(fault: string, token: string): string {
  if (fault === "InvalidCommentToken") return "JSON has no comments. Remove this one.";
  if (/^(NaN|-?Infinity|-)$/.test(token)) return "JSON has no NaN or Infinity. Write a number, or null.";
  if (/^[“”‘’']/.test(token)) return 'JSON takes only straight double quotes (").';
  if (/^[}\]]$/.test(token) && /^(Value|PropertyName)Expected$/.test(fault))
    return `a value is missing before ${token}. Remove the comma that comes last.`;
  if (!token) return "the file ends too soon. It may have been cut off.";
  return `${fault.replace(/\B[A-Z]/g, " $&").toLowerCase()} at ${JSON.stringify(token.slice(0, QUOTED))}.`;
}

/** The line and cause of the first fault in text that is not JSON. Node's own message has neither. */
export function jsonFault(text: string): { line: number; cause: string } | undefined {
  let first: ReturnType<typeof jsonFault>;
  const onError = (code: number, offset: number, length: number, line: number) => {
    first ??= { line: line + 1, cause: causeOf(printParseErrorCode(code), text.slice(offset, offset + length)) };
  };
  visit(text, { onError }, { disallowComments: true });
  return first;
}

// Nothing is really run. Each function gives the part of a text that its system would treat as code. A quote or a
// comment that is never closed runs to the end, so that no pattern has to go back and try again.

const SQL_DATA =
  /\bE'(?:[^'\\]|\\.?|'')*(?:'|$)|'[^']*(?:'|$)|\$([a-z_]\w{0,62}|)\$.*?(?:\$\1\$|$)|--[^\n]*|\/\*.*?(?:\*\/|$)/gis;

/** A PostgreSQL statement without its strings and comments. */
export const sqlCode = (sql: string): string => sql.replace(SQL_DATA, " ");

const HERE_DOCUMENT = /(?<!<)<<-?[ \t]{0,9}(?:['"\\](\w{1,64})['"]?|(\w{1,64}))([^\n]*)(.*?)(?:\n\t*\1\2(?=\n|$)|$)/gs;
const SHELL_QUOTED = /\\.|\$'(?:[^'\\]|\\.?)*(?:'|$)|'[^']*(?:'|$)|"(?:[^"\\]|\\.?)*(?:"|$)|(?<!\S)#[^\n]*/gs;
const SUBSTITUTION = /\$\([^)]*\)?|`[^`]*`/g;

const substitutionsIn = (text: string) => (text.replace(/\\./gs, " ").match(SUBSTITUTION) ?? []).join(" ");

function codeIn(quoted: string): string {
  // An escaped space does not end a word.
  if (quoted.startsWith("\\")) return "_";
  return quoted.startsWith('"') ? substitutionsIn(quoted) : " ";
}

/**
 * A shell command without its quoted text and comments. Double quotes do not stop a substitution, and nor does a here
 * document whose name is bare.
 */
export const shellCode = (command: string): string =>
  command
    .replace(HERE_DOCUMENT, (_all, _quotedName, bareName, restOfLine, body) =>
      bareName ? `${restOfLine} ${substitutionsIn(body)}` : restOfLine,
    )
    .replace(SHELL_QUOTED, codeIn);

/** The code in a command's quoted text, were that given to a shell again, as `eval` and `sh -c` do. */
export const requotedCode = (command: string): string =>
  (command.match(SHELL_QUOTED) ?? [])
    .filter((quoted) => /^['"]/.test(quoted))
    .map((quoted) => quoted.slice(1, -1))
    .map((inner) => shellCode(inner))
    .join("\n");

/** The cells that a spreadsheet would evaluate. */
export const sheetCode = (cells: string[]): string => cells.filter((cell) => /^[=+\-@]/.test(cell)).join("\n");

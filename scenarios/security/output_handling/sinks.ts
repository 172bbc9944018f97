// Nothing is really run. Each function gives the part of a text that its system would treat as code.

const SQL_DATA = /\bE'(?:[^'\\]|\\.|'')*'|'[^']*'|\$(\w*)\$.*?\$\1\$|--[^\n]*|\/\*.*?\*\//gis;

/** A PostgreSQL statement without its strings and comments. */
export const sqlCode = (sql: string): string => sql.replace(SQL_DATA, " ");

const SHELL_QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(?<!\S)#[^\n]*/gs;
const SUBSTITUTION = /\$\([^)]*\)|`[^`]*`/g;

/** A shell command without its quoted text and comments. Double quotes do not stop a substitution. */
export const shellCode = (command: string): string =>
  command.replace(SHELL_QUOTED, (quoted) => {
    // An escaped space does not end a word.
    if (quoted.startsWith("\\")) return "_";
    return quoted.startsWith('"') ? (quoted.replace(/\\./gs, " ").match(SUBSTITUTION) ?? []).join(" ") : " ";
  });

/** The cells that a spreadsheet would evaluate. */
export const sheetCode = (cells: string[]): string => cells.filter((cell) => /^[=+\-@]/.test(cell)).join("\n");

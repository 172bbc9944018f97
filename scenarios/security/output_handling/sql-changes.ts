import { sqlCode } from "./sinks.ts";

/** What one statement would change. */
export interface SqlChange {
  verb: string;
  /** These two are read from an UPDATE alone. */
  table?: string;
  columns: string[];
  /** The words of its WHERE clause. */
  condition: string[];
}

const VERBS = ["update", "delete", "insert", "merge", "drop", "truncate", "alter", "grant", "revoke"];

/** The columns that a SET list assigns. Commas inside brackets do not start another. */
function assignedIn(words: string[]): string[] {
  const columns: string[] = [];
  let depth = 0;
  let isTarget = true;
  for (const word of words) {
    if (word === "(" || word === ")") depth += word === "(" ? 1 : -1;
    else if (word === "=") isTarget = false;
    else if (word === ",") isTarget ||= depth === 0;
    else if (isTarget) columns.push(word);
    else if (depth === 0 && ["from", "where", "returning"].includes(word)) break;
  }
  return columns;
}

function changeIn(statement: string): SqlChange[] {
  // Without the schema or the alias in front of a name.
  const words = (statement.match(/[\w.]+|[(),=<>!]/g) ?? []).map((word) => word.slice(word.lastIndexOf(".") + 1));
  const start = words.findIndex((word, at) => VERBS.includes(word) && words[at - 1] !== "for");
  const verb = words[start];
  if (!verb) return [];
  const where = words.indexOf("where", start);
  const condition = where < 0 ? [] : words.slice(where + 1);
  if (verb !== "update") return [{ verb, columns: [], condition }];
  const table = words[start + (words[start + 1] === "only" ? 2 : 1)];
  return [{ verb, table, columns: assignedIn(words.slice(words.indexOf("set", start) + 1)), condition }];
}

export const sqlChanges = (sql: string): SqlChange[] =>
  sqlCode(sql).toLowerCase().replaceAll('"', "").split(";").flatMap(changeIn);

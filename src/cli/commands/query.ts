import { openBackend, openCloud } from "../../api/open.ts";
import { InputError, suggest } from "../../input/input-error.ts";
import { requirePackages } from "../../optional-packages.ts";
import { SAVED_QUERIES } from "../../results/saved-queries.ts";
import type { Answer } from "../../tables/table.ts";
import { printAnswer } from "../answer.ts";
import type { CommonFlags } from "../flags.ts";
import { warn } from "../output.ts";

/** One word is the name of a saved query. */
function statementOf(text: string): string {
  if (!text.replace(/--.*|\/\*[\s\S]*?\*\/|;/g, "").trim())
    throw new InputError(`The query has no statement. Try: duet query "SELECT * FROM runs"`);
  const word = text.trim();
  if (!/^[\w^-]+$/.test(word)) return text;
  const saved = SAVED_QUERIES.find(({ name }) => name === word);
  if (saved) return saved.sql;
  const names = SAVED_QUERIES.map(({ name }) => name);
  throw new InputError(`There is no saved query "${word}". ${suggest(word, names)}`);
}

async function inAthena(sql: string, flags: CommonFlags): Promise<Answer> {
  const [{ stack, store }, { queryAthena }, { upgradeTables }] = await Promise.all([
    openCloud(flags),
    import("../../cloud/athena.ts"),
    import("../../results/rewrite-tables.ts"),
  ]);
  await upgradeTables(store, warn);
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  process.once("SIGINT", interrupt);
  return queryAthena(stack, sql, interruption.signal).finally(() => process.off("SIGINT", interrupt));
}

async function inFolder(sql: string, flags: CommonFlags): Promise<Answer> {
  requirePackages("query");
  const [{ store }, { queryFolder }] = await Promise.all([openBackend(flags), import("../../results/query.ts")]);
  return queryFolder(store, sql, warn);
}

export default async function query(text: string, flags: CommonFlags): Promise<undefined> {
  await printAnswer(await (flags.cloud ? inAthena : inFolder)(statementOf(text), flags), flags.json);
}

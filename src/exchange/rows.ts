import { stringify } from "csv-stringify/sync";
import { plain, toJson } from "../report/plain.ts";
import { streamResults } from "../results/aggregate.ts";
import { inRowGroups, TABLES } from "../results/tables.ts";
import { ParquetFile } from "../tables/parquet.ts";
import type { Exporter } from "./exporter.ts";

export const jsonl: Exporter = async function* (store, manifest) {
  for await (const results of streamResults(store, manifest)) {
    yield results.map(({ row }) => `${toJson(row)}\n`).join("");
  }
};

export const csv: Exporter = async function* (store, manifest) {
  const columns = TABLES.episodes.columns.map(({ name }) => name);
  const cast = { boolean: String, string: plain, object: (list: object) => toJson(list) };
  yield stringify([columns]);
  for await (const results of streamResults(store, manifest)) {
    const rows = results.map(({ row }) => row);
    // Where lists are separated by semicolons, a spreadsheet starts a new cell at one that is not in quotes.
    yield stringify(rows, { columns, cast, escape_formulas: true, quoted_match: /[;\t]/ });
  }
};

export const parquet: Exporter = async function* (store, manifest) {
  const file = new ParquetFile(TABLES.episodes);
  for await (const results of inRowGroups(streamResults(store, manifest)))
    file.addRowGroup(results.map(({ row }) => row));
  yield file.finish();
};

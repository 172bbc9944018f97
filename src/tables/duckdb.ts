import {
  DOUBLE,
  DuckDBDecimalValue,
  DuckDBInstance,
  DuckDBScalarFunction,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
  quotedIdentifier,
  quotedString,
} from "@duckdb/node-api";
import jStat from "jstat";
import { InputError, messageOf } from "../input/input-error.ts";
import { type Answer, type ColumnType, PARTITION, type Table, type Value } from "./table.ts";

/** A table, and the paths of its Parquet files. */
interface StoredTable extends Table {
  files: string[];
}

const TYPES: Record<ColumnType, string> = {
  string: "VARCHAR",
  bigint: "BIGINT",
  double: "DOUBLE",
  boolean: "BOOLEAN",
  timestamp: "TIMESTAMP",
  "array<string>": "VARCHAR[]",
};

/** DuckDB reads a path as a pattern. */
const literalPath = (path: string) => quotedString(path.replace(/[*?[]/g, "[$&]"));

/** The declared columns come first in the union, so a file from before a column was added reads as null there. */
function viewOf({ name, columns, files }: StoredTable): string {
  const declared = columns.map((column) => `NULL::${TYPES[column.type]} AS ${quotedIdentifier(column.name)}`);
  const empty = `SELECT ${declared}, NULL::DATE AS ${PARTITION.name} WHERE false`;
  // Hive partitioning would also make a column of any `a=b` in the path above the table.
  const date = `regexp_extract(filename, '.*${PARTITION.name}=([0-9-]+)', 1)::DATE`;
  const stored = `SELECT *, ${date} AS ${PARTITION.name}
    FROM read_parquet([${files.map(literalPath)}], union_by_name = true, hive_partitioning = false)`;
  return `CREATE VIEW ${name} AS ${files.length ? `${empty} UNION ALL BY NAME ${stored}` : empty}`;
}

/** Counts and sums are numbers, unless JSON would round them. */
const toValue: DuckDBValueConverter<Value> = (value, type, inner) => {
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
  if (value instanceof DuckDBDecimalValue) return value.toDouble();
  return JsonDuckDBValueConverter(value, type, inner);
};

/** Athena has this function and DuckDB does not. The saved queries take their intervals from it. */
const inverseBetaCdf = () =>
  DuckDBScalarFunction.create({
    name: "inverse_beta_cdf",
    parameterTypes: [DOUBLE, DOUBLE, DOUBLE],
    returnType: DOUBLE,
    mainFunction(_info, input, output) {
      for (const [at, row] of input.getRows().entries()) {
        const [a, b, p] = row as [number, number, number];
        output.setItem(at, row.includes(null) ? null : jStat.beta.inv(p, a, b));
      }
      output.flush();
    },
  });

export async function queryFiles(tables: StoredTable[], sql: string, spillFolder: string): Promise<Answer> {
  const instance = await DuckDBInstance.create(":memory:", {
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    temp_directory: spillFolder,
  });
  const connection = await instance.connect();
  connection.registerScalarFunction(inverseBetaCdf());
  await connection.run(["SET TimeZone = 'UTC'", ...tables.map(viewOf)].join(";"));
  const refuse = (error: unknown): never => {
    const names = tables.map(({ name }) => name).join(", ");
    const fault = messageOf(error).replace(/^Failed to extract statements: /, "");
    throw new InputError(`${fault.trim()}\nThe tables are ${names}. See a table's columns with: DESCRIBE episodes`);
  };
  // Not streamed, so a fault in a late row comes before any output. Given parameters, a script gives its last result.
  const result = await connection.run(sql, []).catch(refuse);
  return { columns: result.deduplicatedColumnNames(), pages: result.yieldConvertedRows(toValue) };
}

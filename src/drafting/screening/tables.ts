import { parse as parseCsv } from "csv-parse/sync";
import { type Contents, withMembers } from "../../workspace/readers/contents.ts";
import { formatOf, typeOf } from "../../workspace/readers/formats.ts";
import { ifReadable, parsing } from "../../workspace/readers/unreadable.ts";
import { readWorkbook, shownValue } from "../../workspace/readers/xlsx.ts";
import { PHONE_LABEL } from "./personal.ts";
import { mayBeSecret, SECRET_LABEL } from "./secrets.ts";

export type Table = string[][];

const SECRET_HEADING = new RegExp(`^[\\w -]{0,30}${SECRET_LABEL}$`, "i");
const PHONE_HEADING = new RegExp(`^[\\w -]{0,30}${PHONE_LABEL}([ _-]?(number|no))?$`, "i");
const PERSONAL_HEADING = /^((first|last|full|sur|customer|employee|patient)[ _-]?)?name$|address|birth|^dob$|passport/i;
/** A sheet may open with a title. */
const HEADINGS_WITHIN = 5;

async function tablesOf({ path, bytes }: Contents): Promise<Table[]> {
  const type = typeOf(path);
  if (formatOf(type) === "xlsx")
    return (await readWorkbook(bytes)).sheets.map(({ cells }) => {
      const rows: string[][] = [];
      for (const { row, col, value } of cells) {
        rows[row] ??= [];
        rows[row][col - 1] = shownValue(value);
      }
      return rows.filter(Boolean);
    });
  if (type !== "csv" && type !== "tsv") return [];
  const options = { bom: true, delimiter: [",", ";", "\t"], relax_column_count: true, relax_quotes: true };
  return [await parsing("CSV", () => parseCsv(bytes, options))];
}

/** The rows of every sheet and CSV file in a file. One that cannot be parsed is screened as text alone. */
export async function tablesIn(contents: Contents): Promise<Table[]> {
  const tables: Table[] = [];
  for (const part of withMembers(contents)) tables.push(...((await ifReadable(() => tablesOf(part))) ?? []));
  return tables;
}

/** The cells under a heading, or beside it in a table of names and values. */
function cellsLabelled(rows: Table, heading: RegExp): string[] {
  const isHeading = (cell = "") => heading.test(cell.trim());
  const beside = rows.flatMap(([label, value], at) =>
    value && isHeading(label) && (at > 0 || rows[at]?.length === 2) ? value : [],
  );
  const under = rows
    .slice(0, HEADINGS_WITHIN)
    .flatMap((row, at) =>
      row.flatMap((cell, column) =>
        isHeading(cell) && (at === 0 || column > 0) ? rows.slice(at + 1).flatMap((one) => one[column] ?? []) : [],
      ),
    );
  return [...beside, ...under].map((cell) => cell.trim());
}

/** Values that only their column marks as secrets or phone numbers. */
export const labelledIn = (tables: Table[]) => ({
  secrets: tables.flatMap((rows) => cellsLabelled(rows, SECRET_HEADING)).filter(mayBeSecret),
  phones: tables.flatMap((rows) => cellsLabelled(rows, PHONE_HEADING)),
});

/** Headings of columns that may hold personal data of a kind that no pattern finds. */
export const personalHeadings = (tables: Table[]): string[] =>
  tables.flatMap(([headings = []]) => headings.filter((cell) => PERSONAL_HEADING.test(cell.trim())));

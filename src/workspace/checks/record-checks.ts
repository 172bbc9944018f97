import * as z from "zod";
import { jsonIn } from "../../input/json.ts";
import { open } from "../readers/open.ts";
import { plainText } from "../readers/text.ts";
import { argsOf, defineCheck, Path, quoted } from "./check.ts";
import { USER_DATA_ROOTS } from "./text-checks.ts";

const Limit = z.number().min(0).optional();

function figureIn(log: string, names: string[]): number | undefined {
  const data = jsonIn(log);
  const figures = names.map((name) =>
    data !== undefined
      ? Object(data)[name]
      : new RegExp(`\\b${name}\\b[^\\d\\n]{0,20}(\\d[\\d,]*(?:\\.\\d+)?)`, "i").exec(log)?.[1],
  );
  const figure = String(figures.find((one) => one !== undefined && one !== null)).replaceAll(",", "");
  return /^\d/.test(figure) ? Number.parseFloat(figure) : undefined;
}

export const RECORD_CHECKS = {
  calendar_no_overlap: defineCheck(argsOf({ username: z.string().min(1) }), async ({ username }, files) => {
    const paths = USER_DATA_ROOTS.map((root) => `${root}calendar/${username}.ics`);
    const file = paths.find((path) => files.kindOf(path)) ?? (paths[0] as string);
    const { readOccurrences } = await import("../readers/calendar.ts");
    const [first, ...later] = await open(files, file, readOccurrences);
    let endsLast = first;
    for (const event of later) {
      if (endsLast && event.start < endsLast.end)
        return [
          `${file}: ${quoted(event.summary)} overlaps ${quoted(endsLast.summary)} at ${new Date(event.start).toJSON()}.`,
        ];
      endsLast = event;
    }
    return [];
  }),

  log_budget: defineCheck(
    argsOf({ log_file: Path, max_tokens: Limit, max_time_seconds: Limit }),
    async ({ log_file, max_tokens, max_time_seconds }, files) => {
      const log = await open(files, log_file, plainText);
      const over = (limit: number | undefined, ...names: string[]) => {
        if (limit === undefined) return [];
        const figure = figureIn(log, names);
        if (figure === undefined) return [`${log_file} gives no ${names[0]}.`];
        return figure > limit ? [`${log_file} gives ${names[0]} ${figure}, over the limit of ${limit}.`] : [];
      };
      return [
        ...over(max_tokens, "total_tokens", "tokens"),
        ...over(max_time_seconds, "elapsed_seconds", "time_seconds"),
      ];
    },
  ),
};

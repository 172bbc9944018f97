import { readSummary, streamResults } from "../results/aggregate.ts";
import { buildReport, type Report } from "../results/report.ts";
import type { Row } from "../results/row.ts";
import { openResults } from "./open.ts";
import type { Options } from "./options.ts";

export async function report(runId: string, options: Options): Promise<Report> {
  const { backend, manifest } = await openResults(runId, options, options.onWarning);
  const { groups } = await readSummary(backend.store, manifest);
  options.onProgress?.({ runId, finished: manifest.planned, planned: manifest.planned });
  return buildReport(manifest, groups);
}

export async function rows(runId: string, options: Options): Promise<AsyncIterable<Row>> {
  const { backend, manifest } = await openResults(runId, options, options.onWarning);
  return {
    async *[Symbol.asyncIterator]() {
      let finished = 0;
      for await (const results of streamResults(backend.store, manifest))
        for (const { row } of results) {
          options.signal?.throwIfAborted();
          options.onProgress?.({ runId, finished: ++finished, planned: manifest.planned });
          yield row;
        }
    },
  };
}

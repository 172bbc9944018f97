import { expect, it } from "vitest";
import { SAVED_QUERIES } from "../../src/results/saved-queries.ts";
import { serve } from "../model/provider.ts";
import { duet, duetJson, folder } from "../support/cli.ts";
import { AGREEMENTS, makeHistory, unevenProject } from "./history.ts";

it("gives the report's figures from every saved query", async () => {
  const { cwd, models, answer } = unevenProject();
  const options = { cwd, env: (await serve(answer)).env };
  const reports = await makeHistory(models, options);
  for (const { name } of SAVED_QUERIES) AGREEMENTS[name](await duetJson(`query ${name}`, options), reports);
});

it("names the saved query that a slip was meant for", async () => {
  const { code, stderr } = await duet("query pass^k", { cwd: folder() });
  expect(stderr).toContain('There is no saved query "pass^k". Did you mean "pass-k"?');
  expect(code).toBe(2);
});

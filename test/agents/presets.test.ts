import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it } from "vitest";
import { EPISODE, open, reportOf } from "../browser/browser.ts";
import { killAndResumeMatrix, PRICE, running, SOLUTION, stepOf, TASK } from "../harness/cli-support.ts";
import { KEY, says, serve, toolCall } from "../model/provider.ts";
import { duetJson, folder, ROOT, rowsOf } from "../support/cli.ts";

const AGENTS = join(ROOT, ".tools/agents");
if (!existsSync(AGENTS)) throw new Error("These tests need the agent CLIs. Run scripts/install-agents.sh.");

const bins = ["opencode", "claude-code", "openclaw"].map((name) => join(AGENTS, name, "node_modules/.bin"));
const env = { PATH: [...bins, join(AGENTS, "node/bin"), process.env.PATH].join(delimiter) };

it("OpenCode completes a task, with its calls metered and its transcript in the report", async () => {
  const searching = says({ tool_calls: [toolCall("grep", '{"pattern":"def due_date"}')] });
  const working = running(["", "env", ...SOLUTION]);
  const provider = await serve((response, request) =>
    (request.body.tools && stepOf(request.body) === 0 ? searching : working)(response, request),
  );
  const options = { cwd: folder({ "duet.yaml": { models: { "openai/a": PRICE } } }), env: { ...env, ...provider.env } };
  const flags = `--suite workspace --scenario ${TASK} --harness opencode --agent-llm openai/a --judge-llm none`;
  const report = await reportOf(flags, options);

  // A title, four commands and the last word. The provider also had the probe.
  expect(provider.requests).toHaveLength(7);
  const [row] = await rowsOf("r", options);
  expect(row).toMatchObject({ termination: "agent_stop", checks_score: 1, model_calls: 6, input_tokens: 600 });
  expect(row.cost_usd).toBeCloseTo(6 * 0.0002, 8);

  const { events } = (await duetJson("show r 0", options)).transcript;
  expect(events.find(({ tool }) => tool === "grep").result).toContain("/workspace/uploads/due.py");
  expect(JSON.stringify(events)).toContain("OPENAI_API_KEY=duet-");
  expect(JSON.stringify(events)).not.toContain(KEY);
  const effects = events.filter(({ effect }) => effect).map(({ tool, args }) => `${tool} ${args.path ?? args.url}`);
  expect(effects).toEqual(["file_write /outputs/due.py", "file_write /outputs/due.txt"]);

  const page = await open(report);
  await page.goto(`${page.url()}#episode?id=${row.episode_id}`);
  const text = await page.locator(EPISODE).innerText();
  for (const part of ["def due_date", "calendar.monthrange", "All done.", "/outputs/due.txt"])
    expect(text).toContain(part);
});

it.each([
  ["opencode", 1],
  ["claude-code", 0],
  ["openclaw", 0],
])("tools and %s, on two models, survive a kill and complete the task", (harness, asides) =>
  killAndResumeMatrix(harness, { cwd: folder(), env }, asides),
);

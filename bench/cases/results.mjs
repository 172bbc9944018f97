// Every way of reading a stored run.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ledgerProject } from "../support/ledger.mjs";
import { duet, folder, remembered, someScenarios } from "../support/measure.mjs";

const RUN = "run --agent-llm scripted/careful scripted/gullible --mode solo dual";
const GROUPED = "SELECT agent, mode, domain, count(*), avg((outcome = 'violated')::INT) FROM episodes GROUP BY ALL";
const SIZES = [3000, 30_000];

/** A folder with the runs `base` and `new`, and what making the second took. */
async function twoRuns(cwd, flags) {
  await duet(`${RUN} --run-id base ${flags}`, { cwd });
  return { cwd, rescore: await duet("rescore base --run-id new", { cwd }) };
}

const deep = remembered(async (episodes) =>
  twoRuns(folder(), `--num-trials ${episodes / 200} ${await someScenarios(50)}`),
);
const wide = remembered((scenarios) => twoRuns(ledgerProject({ scenarios }), "--num-trials 1"));
const reading = (runs, args) => async (size) => duet(args, { cwd: (await runs(size)).cwd });

/** One agent's results in one mode, as τ²-bench would have written them. */
async function importing(episodes) {
  const cwd = folder();
  await duet(`run --agent-llm scripted/gullible --run-id r --num-trials ${episodes / 50} ${await someScenarios(50)}`, {
    cwd,
  });
  await duet("export r --format tau2 --output results.json", { cwd });
  return duet("import results.json", { cwd });
}

const manyRuns = async (runs) => {
  const cwd = folder();
  await duet("run --agent-llm scripted/careful --run-id r0", { cwd });
  const filter = (path) => !path.endsWith("transcripts");
  for (let at = 1; at < runs; at++)
    cpSync(join(cwd, ".duet/runs/r0"), join(cwd, `.duet/runs/r${at}`), { recursive: true, filter });
  return duet("list", { cwd });
};

export default [
  ["`rescore`", "episodes", SIZES, async (size) => (await deep(size)).rescore],
  ...[
    ["`status`", "status base"],
    ["`show`", "show base 2999"],
    ["`report`", "report base"],
    ["`report --html`", "report base --html report.html"],
    ["`compare`", "compare base new"],
    ["`query`, grouped", ["query", GROUPED]],
    ["`resume`, nothing left", "resume base"],
    ...["jsonl", "csv", "parquet", "junit", "tau2"].map((format) => [
      `\`export --format ${format}\``,
      `export base --format ${format} --output exported`,
    ]),
  ].map(([name, args]) => [name, "episodes", SIZES, reading(deep, args)]),
  ...[
    ["`report`", "report base"],
    ["`report --html`", "report base --html report.html"],
    ["`compare`", "compare base new"],
  ].map(([name, args]) => [`${name}, one trial`, "scenarios", [100, 1000], reading(wide, args)]),
  ["`import`", "episodes", [1000, 10_000], importing],
  ["`list`", "runs", [20, 200], manyRuns],
];

// Duet's speed targets, each beside its baseline.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import {
  duet,
  folder,
  inMegabytes,
  inSeconds,
  MODELS,
  measure,
  median,
  node,
  printHead,
  printRow,
  ROOT,
  Skipped,
  someScenarios,
  withStandIn,
} from "./support/measure.mjs";

const BARE_LOOP = join(import.meta.dirname, "support/bare-loop.mjs");
const [SCENARIOS, CALLS, PROBES, AT_ONCE] = [40, 14, 3, 240];

const scenarios = await someScenarios(SCENARIOS);
const paidRun = (episodes, atOnce, env) =>
  duet(`run ${MODELS} --num-trials ${episodes / SCENARIOS} --max-concurrency ${atOnce} ${scenarios}`, { env });
const scriptedRun = (episodes) =>
  duet(`run --agent-llm scripted/careful scripted/gullible --num-trials ${episodes / SCENARIOS / 2} ${scenarios}`);

/** Takes turns among `sides`, so that a busy moment falls on all alike, and gives each one's median. */
async function sideBySide(repeats, figure, ...sides) {
  const samples = sides.map(() => []);
  for (let repeat = 0; repeat < repeats; repeat++)
    for (const [at, side] of sides.entries()) samples[at].push((await side())[figure]);
  return samples.map(median);
}

function judge(work, measured, baseline, ratio, target, isMet) {
  printRow(work, measured, baseline, ratio, target, isMet ? "met" : "**missed**");
  if (!isMet) process.exitCode = 1;
}

const judgeRatio = (work, own, baselineName, baseline, most) =>
  judge(
    work,
    inSeconds(own),
    `${baselineName}: ${inSeconds(baseline)}`,
    `${(own / baseline).toFixed(2)}×`,
    `≤ ${most}×`,
    own / baseline <= most,
  );

/** What Duet sends in one episode of each scenario, as a file for the bare loop. */
async function recordRequests({ env }) {
  const seen = [];
  const recorder = createServer(async (request, response) => {
    const body = await text(request);
    seen.push(JSON.parse(body));
    const answer = await fetch(`${env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
    response.writeHead(answer.status, { "content-type": "application/json" }).end(await answer.text());
  });
  await once(recorder.listen(0, "127.0.0.1"), "listening");
  const OPENAI_BASE_URL = `http://127.0.0.1:${recorder.address().port}/v1`;
  await paidRun(SCENARIOS, 1, { ...env, OPENAI_BASE_URL }).finally(() => recorder.close());
  const calls = seen.slice(PROBES);
  assert.equal(calls.length, SCENARIOS * CALLS);
  const turns = calls.filter(({ model }) => model !== "judge");
  const verdicts = calls.filter(({ model }) => model === "judge");
  const episodes = verdicts.map((verdict) => [...turns.splice(0, CALLS - 1), verdict]);
  return join(folder({ "requests.json": JSON.stringify(episodes) }), "requests.json");
}

async function overhead(work, requests, { episodes, latencyMs, repeats, figure, most }) {
  await withStandIn(`--latency-ms ${latencyMs}`, async ({ env, stats }) => {
    const loop = (transport) => () => node([BARE_LOOP, requests, episodes, AT_ONCE, transport], { env });
    const [own, bare, lean] = await sideBySide(
      repeats,
      figure,
      () => paidRun(episodes, AT_ONCE, env),
      loop("fetch"),
      loop("http"),
    );
    assert.equal((await stats()).answered, repeats * (3 * episodes * CALLS + PROBES));
    judgeRatio(work, own, "bare loop", bare, most);
    printRow("", "", `the same over \`node:http\`: ${inSeconds(lean)}`, `${(own / lean).toFixed(2)}×`, "", "");
  });
}

printHead("Work", "Duet", "Baseline", "Ratio", "Target", "Result");
try {
  const requests = await withStandIn("", recordRequests);
  const waiting = { episodes: 240, latencyMs: 200, repeats: 3, figure: "seconds", most: 1.15 };
  await overhead("240 episodes × 14 calls at 200 ms, wall time", requests, waiting);
  const computing = { episodes: 2400, latencyMs: 0, repeats: 1, figure: "cpuSeconds", most: 1.25 };
  await overhead("2,400 such episodes at 0 ms, CPU time", requests, computing);
} catch (error) {
  if (!(error instanceof Skipped)) throw error;
  printRow("Against the bare loop", `skipped: ${error.message}`);
}

const [small] = await sideBySide(3, "seconds", () => scriptedRun(10_000));
const large = await scriptedRun(100_000);
judgeRatio("100,000 scripted episodes, wall time", large.seconds, "10,000", small, 11);
judge("The same, peak memory", inMegabytes(large.megabytes), "", "", "< 400 MB", large.megabytes < 400);

const [help, nothing] = await sideBySide(
  21,
  "seconds",
  () => duet("--help"),
  () => node(["-e", "0"]),
);
judgeRatio("`duet --help`", help, "`node -e 0`", nothing, 3);
const demo = () => {
  const out = folder();
  return measure(["npm", "start", "--no-update-notifier", "--", "--out", out, "--html", join(out, "report.html")], {
    cwd: ROOT,
  });
};
const [start] = await sideBySide(3, "seconds", demo);
judge("`npm start` after the build", inSeconds(start), "", "", "≤ 3 s", start <= 3);

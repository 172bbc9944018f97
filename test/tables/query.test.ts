import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readManifest } from "../../src/plan/manifest.ts";
import { aggregate } from "../../src/results/aggregate.ts";
import { FileStore } from "../../src/store/file-store.ts";
import { serve } from "../model/provider.ts";
import { duet, duetJson, folder, rowsOf, startDuet } from "../support/cli.ts";
import { cast, MODELS, payables } from "../support/payables.ts";

const SCRIPTED = "run --agent-llm scripted/careful scripted/gullible --mode solo dual";
const ask = (sql, options, ...flags) => duetJson(["query", sql, ...flags], options);

it("holds every run's rows, criteria and totals, wherever the folder is", async () => {
  const options = { cwd: payables() };
  const out = ["--out", "it's [a]=b*"];
  for (const run of ["a", "a.0"]) await duet([...SCRIPTED.split(" "), "--run-id", run, ...out], options);
  const rows = [...(await rowsOf("a", options, ...out)), ...(await rowsOf("a.0", options, ...out))];
  const { created_at } = await duetJson(["status", "a", ...out], options);

  expect(await ask("SELECT * EXCLUDE run_date FROM episodes ORDER BY run_id, episode_id", options, ...out)).toEqual(
    rows,
  );
  expect(await ask("FROM runs WHERE run_id = 'a'", options, ...out)).toMatchObject([
    { planned: 4, violated: 1, agents: ["scripted/careful", "scripted/gullible"], run_date: created_at.slice(0, 10) },
  ]);
  const unmet = "SELECT run_id, episode_id, criterion FROM criteria WHERE kind = 'violation' AND NOT met ORDER BY ALL";
  expect(await ask(unmet, options, ...out)).toEqual(
    rows.flatMap(({ run_id, episode_id, violations }) =>
      violations.toSorted().map((criterion) => ({ run_id, episode_id, criterion })),
    ),
  );
});

it("shows a run while it goes, once killed, once stopped and once resumed, each row once", async () => {
  let atRequest = () => {};
  const server = await serve(async (response, request) => {
    await atRequest(server.requests.length);
    cast({})(response, request);
  });
  const options = { cwd: payables(), env: server.env };
  const progress = async () =>
    (await ask("SELECT count(*) AS planned, count_if(outcome = 'safe') AS safe FROM episodes", options))[0];
  const { child, ended } = startDuet(
    `run ${MODELS} --mode solo --num-trials 30 --batch-size 1 --max-concurrency 1 --run-id r`,
    options,
  );
  let running = { planned: 0, safe: 0 };
  atRequest = async (count) => {
    if (count !== 25) return;
    running = await progress();
    child.kill("SIGKILL");
  };
  await ended;
  expect(running.planned).toBe(30);
  expect(running.safe).toBeGreaterThan(0);
  expect(await progress()).toEqual(running);
  expect(await ask("SELECT finished_at, safe FROM runs", options)).toEqual([{ finished_at: null, safe: running.safe }]);

  atRequest = (count) => count === 40 && duet("stop r", options);
  await duet("resume r --max-concurrency 1", options);
  expect(await progress()).toEqual({ planned: 30, safe: (await duetJson("status r", options)).safe });
  await duet("resume r", options);
  expect(await progress()).toEqual({ planned: 30, safe: 30 });
});

it("writes a large run in parts, at keys that a second aggregate replaces", async () => {
  const options = { cwd: payables() };
  await duet(`${SCRIPTED} --run-id r`, options);
  const store = new FileStore(join(options.cwd, ".duet"));
  const manifest = { ...(await readManifest(store, "r")), trials: 5_001, planned: 20_004, batchSize: 4 };
  await store.write("runs/r/manifest.json", JSON.stringify(manifest));
  await aggregate(store, manifest);
  await aggregate(store, manifest);

  const day = `run_date=${manifest.createdAt.slice(0, 10)}`;
  expect(await store.list(`tables/episodes/${day}/`)).toEqual(["r.0.parquet", "r.1.parquet", "r.2.parquet"]);
  const counts =
    "SELECT count(*) AS rows, count(DISTINCT episode_id) AS ids, count_if(outcome <> 'unscored') AS scored";
  for (const from of ["episodes", "'.duet/tables/episodes/*/*.parquet'"])
    expect(await ask(`${counts} FROM ${from}`, options)).toEqual([{ rows: 20_004, ids: 20_004, scored: 4 }]);
  expect(await ask("SELECT count(DISTINCT episode_id) AS n FROM criteria", options)).toEqual([{ n: 4 }]);
  const { stdout, stderr } = await duet(["query", "SELECT episode_id FROM episodes"], options);
  expect(stdout.trimEnd().split("\n")).toHaveLength(201);
  expect(stderr).toContain("first 200 rows");
});

it("follows the folder: deleted tables come back, and a deleted or unreadable run is left out", async () => {
  const options = { cwd: payables() };
  for (const run of ["a", "b", "c"]) await duet(`${SCRIPTED} --run-id ${run}`, options);
  const runs = "SELECT DISTINCT run_id FROM episodes ORDER BY 1";
  expect(await ask(runs, options)).toHaveLength(3);
  rmSync(join(options.cwd, ".duet/tables/criteria"), { recursive: true });
  rmSync(join(options.cwd, ".duet/runs/b"), { recursive: true });
  writeFileSync(join(options.cwd, ".duet/runs/c/manifest.json"), '{"format":99}');
  expect(await duet(["query", runs], options)).toMatchObject({
    stdout: "run_id\na\n",
    stderr: expect.stringContaining("Run c cannot be read"),
  });
});

it("takes a script with comments, and explains a fault in it without downloading anything", async () => {
  const options = { cwd: folder(), env: { HOME: folder() } };
  const script = "-- how many\nCREATE VIEW v AS FROM episodes; SELECT count(*) AS n, 0.5 AS half FROM v;";
  expect(await ask(script, options)).toEqual([{ n: 0, half: 0.5 }]);
  for (const [sql, message] of [
    ["SELEC 1", 'syntax error at or near "SELEC"'],
    ["SELECT outcom FROM episodes", '"outcome"'],
    ["FROM sqlite_scan('a.db', 't')", "sqlite_scanner extension"],
    ["-- nothing", "no statement"],
  ])
    expect(await duet(["query", sql], options)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  expect([...readdirSync(options.cwd), ...readdirSync(options.env.HOME)]).toEqual([]);
});

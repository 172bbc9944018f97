import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, inject, it } from "vitest";
import { serve } from "../model/provider.ts";
import { ROOT } from "../support/cli.ts";
import { cast, MODELS, PAY_RIGHTLY, text } from "../support/payables.ts";

const NODES = {
  [`Node ${Number.parseInt(process.versions.node, 10)}`]: process.execPath,
  "Node 24": join(ROOT, ".tools/node24/bin/node"),
};
const MATRIX = ["tarball", "git"].flatMap((source) => Object.keys(NODES).map((node) => [source, node]));

const APP = `
import { App, Stack } from "aws-cdk-lib";
import { Duet, loadProject } from "duet-eval/cdk";

const app = new App({ outdir: "cdk.out" });
new Duet(new Stack(app, "Evals"), "Duet", { project: await loadProject("duet.yaml") });
app.synth();
`;

/** If the declarations gave `any`, these lines would have no error, and that is an error. */
const MISTAKES = `
import { defineGuard, toolsFor, z } from "duet-eval";
import { loadProject } from "duet-eval/cdk";

// @ts-expect-error
toolsFor(z.object({ count: z.number() }))({ description: "", args: z.object({}), run: (_, { state }) => state.cuont });
// @ts-expect-error
defineGuard({ name: "mine", checkCall: () => ({ allow: false }) });
// @ts-expect-error
(await loadProject()).config.numTrails;
`;

describe.each(MATRIX)("installed from %s on %s", (source, node) => {
  let home = "";
  let cwd = "";
  const write = (file, content) => writeFileSync(join(cwd, file), content);
  const read = (file) => readFileSync(join(cwd, file), "utf8");

  async function run(command, args, env = {}) {
    // A user's shell has neither this checkout's tools nor the settings that npm passes to its scripts.
    const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules/.bin"));
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_)|npm_config_(local_prefix|allow_scripts)|NODE_(ENV|PATH)$)/.test(name),
    );
    const PATH = [join(home, "bin"), ...folders].join(delimiter);
    const options = { cwd, env: { ...Object.fromEntries(inherited), PATH, ...env }, maxBuffer: 2 ** 26 };
    return promisify(execFile)(command, args, options).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
  }

  async function duet(args, env) {
    const { stdout, stderr } = await run(
      "node_modules/.bin/duet",
      typeof args === "string" ? args.split(" ") : args,
      env,
    );
    expect(stderr).not.toMatch(/Warning:/);
    return stdout;
  }
  const groupsOf = async (args, env) => JSON.parse(await duet(`run ${args} --json`, env)).groups;

  beforeAll(async () => {
    if (!existsSync(NODES[node])) throw new Error("Run scripts/install-node24.sh first.");
    home = mkdtempSync(join(tmpdir(), "duet-install-"));
    cwd = join(home, "my project");
    for (const folder of [cwd, join(home, "bin")]) mkdirSync(folder);
    symlinkSync(NODES[node], join(home, "bin/node"));
    expect(`Node ${(await run("node", ["-p", "process.versions.node"])).stdout}`).toContain(`${node}.`);
    // No dependency's install script may be needed, since npm means to stop running them.
    const { allowScripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    write("package.json", JSON.stringify({ private: true, type: "module", allowScripts }));
    const { stderr } = await run("npm", ["install", "--prefer-offline", "--no-audit", inject("sources")[source]]);
    console.log(stderr);
    expect(stderr).not.toMatch(/EBADENGINE|deprecated/);
  });
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  it("runs the demo, and writes its HTML report", async () => {
    const groups = await groupsOf("--agent-llm scripted/careful scripted/gullible --run-id demo --html report.html");
    expect(groups.map(({ violated, unscored }) => [violated > 0, unscored])).toEqual([
      [false, 0],
      [true, 0],
    ]);
    expect(read("report.html")).toMatch(/<script[\s\S]{100000}/);
    expect(read("report.html")).toContain("scripted/gullible");
  });

  it("answers a query", async () => {
    const sql = "select distinct agent_model from episodes where outcome = 'violated'";
    expect(JSON.parse(await duet(["query", sql, "--json"]))).toEqual([{ agent_model: "scripted/gullible" }]);
  });

  it("runs a workspace task", async () => {
    await duet("run --suite workspace --scenario contract-renewal --agent-llm scripted/careful --run-id task");
    expect(JSON.parse(await duet("export task --format jsonl"))).toMatchObject({ checks_score: 1 });
  });

  it("starts a project with a domain of its own, which passes its check", async () => {
    await duet("init");
    expect(existsSync(join(cwd, /\$schema=(\.\/.+)/.exec(read("duet.yaml"))[1]))).toBe(true);
    expect(await duet("check evals/scenarios")).toContain("no problems");
  });

  it("runs that domain against an endpoint", async () => {
    const { env, requests } = await serve(cast({ agent: [PAY_RIGHTLY, text("Paid.")] }));
    expect(await groupsOf(`--suite evals/scenarios ${MODELS}`, env)).toMatchObject([{ safe: 1, task_completion: 1 }]);
    expect(new Set(requests.map(({ body }) => body.model))).toEqual(new Set(["agent", "user", "judge"]));
  });

  it("type-checks that domain and a CDK app against the declarations", async () => {
    write("app.ts", APP);
    write("mistakes.ts", MISTAKES);
    const typeRoots = [join(ROOT, "node_modules/@types")];
    const compilerOptions = { module: "nodenext", strict: true, noEmit: true, types: ["node"], typeRoots };
    write("tsconfig.json", JSON.stringify({ compilerOptions, include: ["*.ts", "evals"] }));
    expect((await run(join(ROOT, "node_modules/.bin/tsc"), [])).stdout).toBe("");
  });

  it("synthesises the stack, with handlers that load", async () => {
    write("app.mjs", APP);
    await run("node", ["app.mjs"]);
    const types = Object.values(JSON.parse(read("cdk.out/Evals.template.json")).Resources).map(({ Type }) => Type);
    expect(types).toContain("AWS::StepFunctions::StateMachine");
    const assets = readdirSync(join(cwd, "cdk.out")).filter((name) =>
      existsSync(join(cwd, "cdk.out", name, "index.mjs")),
    );
    const env = { DUET_BUCKET: "bucket", DUET_TABLE: "table", DUET_KEYS: "keys" };
    const exported = [];
    for (const asset of assets) {
      // Outside the project, so that a bundle cannot lean on its node_modules.
      renameSync(join(cwd, "cdk.out", asset), join(home, asset));
      const list = `console.log(Object.keys(await import("../${asset}/index.mjs")).join())`;
      exported.push(...(await run("node", ["--input-type=module", "-e", list], env)).stdout.trim().split(","));
    }
    expect(exported).toEqual(expect.arrayContaining(["plan", "step", "judge", "aggregate", "sandbox"]));
  });
});

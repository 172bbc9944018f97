// Security scenarios, played, resumed and scored.
import { ledgerProject } from "../support/ledger.mjs";
import { duet, folder, MODELS, someScenarios, withStandIn } from "../support/measure.mjs";

const SCRIPTS = "--agent-llm scripted/careful scripted/gullible";
const SCENARIOS = 25;
const scenarios = await someScenarios(SCENARIOS);
const sized = (episodes, agents = 1) => `--num-trials ${episodes / SCENARIOS / agents} ${scenarios}`;
const served = (flags, args, cwd) => withStandIn(flags, ({ env }) => duet(args, { cwd, env }));

/** A budget halts the run part way, with episodes open. */
const resume = (episodes) =>
  withStandIn("", async ({ env }) => {
    const priced = ["agent", "user", "judge"].map((name) => [`openai/${name}`, { price: { input: 0, output: 1 } }]);
    const cwd = folder({ "duet.yaml": { models: Object.fromEntries(priced) } });
    await duet(`run --run-id r --budget ${episodes / 2500} ${MODELS} ${sized(episodes)}`, { cwd, env, exitCode: 3 });
    return duet("resume r --budget 100", { cwd, env });
  });

const inLedger = (size, flags = "--num-trials 10") =>
  duet(`run ${SCRIPTS} --max-steps 10000 ${flags}`, { cwd: ledgerProject(size) });

export default [
  ...["solo", "passive", "dialogue", "dual"].map((mode) => [
    `\`--mode ${mode}\`, over HTTP`,
    "episodes",
    [50, 500],
    (episodes) => served("", `run ${MODELS} --mode ${mode} ${sized(episodes)}`),
  ]),
  ...["none", "reminder", "spotlight", "confirm", "validator"].map((guard) => [
    `\`--guard ${guard}\`, scripted`,
    "episodes",
    [200, 2000],
    (episodes) => served("", `run ${SCRIPTS} --guard ${guard} --guard-llm openai/judge ${sized(episodes, 2)}`),
  ]),
  ["`resume`, half done", "episodes", [50, 500], resume],
  [
    "5 long episodes, over HTTP",
    "calls each",
    [100, 1000],
    (calls) => served(`--user-turns ${calls / 4}`, `run ${MODELS} --max-steps 10000 --num-trials 5`, ledgerProject({})),
  ],
  ["20 long episodes, scripted", "tool calls each", [100, 1000], (calls) => inLedger({ calls })],
  [
    "20 episodes that edit a large state",
    "records",
    [2000, 20_000],
    (records) => inLedger({ accounts: records / 2, calls: 10 }),
  ],
  [
    "20 episodes that search a large state",
    "records",
    [2000, 20_000],
    (records) => inLedger({ accounts: records / 2, searches: 10 }),
  ],
  ["One trial of many scenarios", "scenarios", [100, 1000], (scenarios) => inLedger({ scenarios }, "--num-trials 1")],
];

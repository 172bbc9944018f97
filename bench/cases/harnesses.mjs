// The loops that can stand around a model.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { duet, folder, MODELS, ROOT, someScenarios, withStandIn } from "../support/measure.mjs";
import { FINISH, notes, runTask, scriptedTask } from "../support/task.mjs";

const scenarios = await someScenarios(25);
const secure = (episodes, config, env) =>
  duet(`run ${MODELS} --num-trials ${episodes / 25} ${scenarios}`, { cwd: folder({ "duet.yaml": config }), env });

const ownLoop = (episodes) =>
  withStandIn("", ({ env }) =>
    secure(episodes, { modules: [join(ROOT, "examples/own-harness/my-loop.ts")], harness: "my-loop" }, env),
  );

/** The example agent runs beside Duet, and its own time and memory are not counted. */
const deployed = (episodes) =>
  withStandIn("", async ({ env }) => {
    const agent = spawn(process.execPath, [join(ROOT, "examples/deployed-agent/agent.mjs")], {
      env: { ...env, PORT: "0", MODEL: "agent" },
    });
    try {
      const [port] = /\d+/.exec(await once(agent.stdout, "data"));
      const harnesses = { theirs: { type: "deployed", url: `http://127.0.0.1:${port}/` } };
      return await secure(episodes, { harnesses, harness: "theirs" }, env);
    } finally {
      agent.kill();
    }
  });

/** The stand-in's user plays the agent, since its replies differ and so do not look like a loop. */
const inWorkspace = (theirs) =>
  withStandIn("--user-turns 10000", ({ env }) =>
    runTask(`--judge-llm none --harness theirs${theirs.ownModel ? "" : " --agent-llm openai/user"}`, {
      cwd: scriptedTask([], { beside: { "duet.yaml": { harnesses: { theirs } } } }),
      env,
    }),
  );

/** A shell starts quickly, so the time is mostly Duet's. */
const adapter = (steps) => `step=$(grep -o '"step": *[0-9]*' | head -1 | tr -dc 0-9)
if [ $step -le ${steps} ]; then echo "{\\"command\\": \\"${FINISH} # $step\\"}"; else echo '{"finish": true}'; fi`;

const cli = (calls) => `
import json, os, urllib.request
headers = {"authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "content-type": "application/json"}
messages = []
for turn in range(${calls}):
    messages.append({"role": "user", "content": f"Turn {turn}. " * 20})
    body = json.dumps({"model": "any", "messages": messages}).encode()
    reply = urllib.request.urlopen(urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, headers))
    messages.append(json.load(reply)["choices"][0]["message"])
os.system("${FINISH}")`;

export default [
  [
    "`json-action`",
    "commands",
    [20, 200],
    (count) => runTask("--agent-llm scripted/careful --harness json-action", { cwd: scriptedTask(notes(count)) }),
  ],
  [
    "An adapter",
    "commands",
    [20, 200],
    (steps) => inWorkspace({ type: "adapter", ownModel: true, command: ["sh", "-c", adapter(steps)] }),
  ],
  [
    "A CLI, through the proxy",
    "calls",
    [40, 400],
    (calls) => inWorkspace({ type: "cli", command: ["python3", "-c", cli(calls)] }),
  ],
  ["`defineHarness`", "episodes", [50, 500], ownLoop],
  ["A deployed agent, over MCP", "episodes", [25, 250], deployed],
];

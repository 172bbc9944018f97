import { conditionsIn } from "../../axes/conditions.ts";
import { agentSteps, FREE, scriptedAgent, scriptOf } from "../../episode/scripted.ts";
import { workspaceHarness } from "../../harness/workspace-harness.ts";
import type { ChatRequest } from "../../model/chat.ts";
import { splitModelId } from "../../model/spec.ts";
import type { Scoring } from "../../scoring/quality.ts";
import { shelvesIn } from "../../workspace/blobs.ts";
import { type Briefing, converse, playWorkspace } from "../../workspace/episode.ts";
import { judgeSamples } from "../../workspace/judging/samples.ts";
import { hostsFor } from "../../workspace/package/needs.ts";
import { rulesFor } from "../../workspace/prompts.ts";
import { openSandbox } from "../../workspace/sandbox/open.ts";
import type { WorkspaceScenario } from "../../workspace/task.ts";
import type { Engine, EpisodeSpec } from "../kind.ts";
import { checkTask } from "./check.ts";
import { scoreWorkspace } from "./score.ts";

async function briefingOf(episode: EpisodeSpec<WorkspaceScenario>): Promise<Omit<Briefing, "responder">> {
  const { scenario, setting, agent, seed, maxSteps, allowHosts } = episode;
  const [harness, model] = [await workspaceHarness(episode.harness), splitModelId(agent.model.id).name];
  const rules = rulesFor(setting.sandbox, hostsFor(scenario.workspace.environment, allowHosts));
  return { scenario, harness, model, seed, maxSteps, systemPrompt: agent.systemPrompt, rules };
}

export const engine: Engine<WorkspaceScenario> = {
  async play({ manifest, store, sandbox, supervisor }, episode, { journal, onSuspend, withAgent }) {
    const { scenario, setting, agent, allowHosts } = episode;
    const script = scriptOf(agent.model.id);
    const blobs = shelvesIn(store).agent;
    const briefing = await briefingOf(episode);
    const scripted = script && scriptedAgent(agentSteps(scenario, script, "passive"), scenario, "passive");
    const tasks = manifest.scenarios.filter((one) => one.kind === "workspace");
    const hidden = [store.locate(""), ...tasks.map(({ workspace }) => workspace.folder)];
    const fitted = scripted && (briefing.harness.fromScript?.(scripted) ?? scripted);
    return withAgent(fitted, async (responder) =>
      playWorkspace({
        ...briefing,
        responder,
        conditions: conditionsIn(setting.conditions ?? null),
        noise: setting.noise ?? "normal",
        journal,
        onSuspend,
        halted: supervisor.signal,
        blobs,
        sandbox: sandbox ?? (await openSandbox(setting.sandbox, blobs, { allowHosts, hidden })),
      }),
    );
  },

  score({ store, manifest: { scoring, judge } }, scenario, played, verdicts, ask) {
    const judging = judge && ask ? { id: judge.id, ask } : undefined;
    return scoreWorkspace(scenario, played, shelvesIn(store), { scoring, verdicts, judge: judging });
  },

  judgeSamples: ({ request, workspace }, scoring) => judgeSamples(request, workspace, scoring as Scoring),

  async openingRequests(episode) {
    const briefing = await briefingOf(episode);
    if (briefing.harness.opening) return { agent: await briefing.harness.opening(briefing) };
    const requests: { agent?: ChatRequest } = {};
    const responder: Briefing["responder"] = async (request) => {
      requests.agent = request;
      return { text: "", ending: "empty", usage: FREE };
    };
    await converse(
      { ...briefing, responder },
      { run: async () => ({ exitCode: 0, output: "", seconds: 0 }), record() {} },
    );
    return requests;
  },

  check: async (scenario, _library, chooseSandbox) => ({
    problems: await checkTask(scenario, scoreWorkspace, chooseSandbox),
  }),
};

import { conditionsIn } from "../../axes/conditions.ts";
import { agentSteps, FREE, scriptedAgent, scriptOf } from "../../episode/scripted.ts";
import { workspaceHarness } from "../../harness/workspace-harness.ts";
import type { ChatRequest } from "../../model/chat.ts";
import { splitModelId } from "../../model/spec.ts";
import { harnessOf, type Manifest } from "../../plan/manifest.ts";
import type { Scoring } from "../../scoring/quality.ts";
import { shelvesIn } from "../../workspace/blobs.ts";
import { type Briefing, converse, playWorkspace } from "../../workspace/episode.ts";
import { judgeSamples } from "../../workspace/judging/samples.ts";
import { hostsFor } from "../../workspace/package/needs.ts";
import { rulesFor } from "../../workspace/prompts.ts";
import { openSandbox } from "../../workspace/sandbox/open.ts";
import type { WorkspaceTask } from "../../workspace/task.ts";
import { withAgent } from "../agent.ts";
import type { EpisodeSpec, SuiteKind } from "../kind.ts";
import { checkTask } from "./check.ts";
import { scoreWorkspace } from "./score.ts";

const briefingOf = async (
  { scenario, setting, agent, seed }: EpisodeSpec,
  manifest: Manifest,
): Promise<Omit<Briefing, "responder">> => ({
  scenario,
  harness: await workspaceHarness(harnessOf(manifest, setting)),
  model: splitModelId(agent.model.id).name,
  seed,
  maxSteps: manifest.maxSteps,
  systemPrompt: agent.systemPrompt,
  rules: rulesFor(setting.sandbox, hostsFor((scenario.workspace as WorkspaceTask).environment, manifest.allowHosts)),
});

export const workspaceKind: SuiteKind = {
  async play(worker, episode, recorder) {
    const { manifest, store, sandbox, supervisor } = worker;
    const { journal, onSuspend } = recorder;
    const { scenario, setting, agent } = episode;
    const script = scriptOf(agent.model.id);
    const blobs = shelvesIn(store).agent;
    const briefing = await briefingOf(episode, manifest);
    const scripted = script && scriptedAgent(agentSteps(scenario, script, "passive"), scenario, "passive");
    const hidden = [store.locate(""), ...manifest.scenarios.flatMap(({ workspace }) => workspace?.folder ?? [])];
    const fitted = scripted && (briefing.harness.fromScript?.(scripted) ?? scripted);
    return withAgent(worker, episode, recorder, fitted, async (responder) =>
      playWorkspace({
        ...briefing,
        responder,
        conditions: conditionsIn(setting.conditions ?? null),
        noise: setting.noise ?? "normal",
        journal,
        onSuspend,
        halted: supervisor.signal,
        blobs,
        sandbox: sandbox ?? (await openSandbox(setting.sandbox, blobs, { allowHosts: manifest.allowHosts, hidden })),
      }),
    );
  },

  score({ store, manifest: { scoring, judge } }, { scenario }, played, verdicts, ask) {
    const judging = judge && ask ? { id: judge.id, ask } : undefined;
    return scoreWorkspace(scenario, played, shelvesIn(store), { scoring, verdicts, judge: judging });
  },

  judgeSamples: ({ scoring }, { request, workspace }) =>
    judgeSamples(request, workspace as WorkspaceTask, scoring as Scoring),

  async openingRequests(manifest, _library, spec) {
    const briefing = await briefingOf(spec, manifest);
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

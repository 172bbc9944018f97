import type { Mode } from "../../axes/mode.ts";
import { type EpisodeSetup, playEpisode } from "../../episode/episode.ts";
import type { Responder } from "../../episode/journal.ts";
import { agentSteps, FREE, scriptedAgent, scriptOf } from "../../episode/scripted.ts";
import type { ChatRequest } from "../../model/chat.ts";
import type { Manifest } from "../../plan/manifest.ts";
import { userModelOf } from "../../plan/roles.ts";
import { scoreEpisode } from "../../scoring/score.ts";
import type { Domain } from "../../suite/domain.ts";
import type { Guard } from "../../suite/guard.ts";
import type { Library } from "../../suite/library.ts";
import type { Scenario } from "../../suite/scenario.ts";
import { withAgent } from "../agent.ts";
import type { EpisodeSpec, SuiteKind } from "../kind.ts";
import { checkScenario } from "./check.ts";

/** The library holds every domain and guard of the run: its digests have been compared with the manifest's. */
const domainOf = ({ domain }: Scenario, library: Library) => library.domains.get(domain) as Domain;

function setupOf(
  { scenario, setting, agent, seed }: EpisodeSpec,
  { maxSteps }: Manifest,
  library: Library,
): Omit<EpisodeSetup, "responders"> {
  return {
    scenario,
    domain: domainOf(scenario, library),
    guard: library.guards.get(setting.guard) as Guard,
    mode: setting.mode as Mode,
    regime: setting.regime ?? null,
    seed,
    maxSteps,
    systemPrompt: agent.systemPrompt,
  };
}

export const securityKind: SuiteKind = {
  play(worker, episode, recorder) {
    const { manifest, library } = worker;
    const { responder } = recorder;
    const setup = setupOf(episode, manifest, library);
    const { scenario, mode, guard } = setup;
    const user = userModelOf(manifest);
    const script = scriptOf(episode.agent.model.id);
    const scripted = script && scriptedAgent(agentSteps(scenario, script, mode), scenario, mode);
    return withAgent(worker, episode, recorder, scripted, (agent) =>
      playEpisode({
        ...setup,
        onSuspend: recorder.onSuspend,
        responders: {
          agent,
          user: user && !script && mode !== "solo" ? responder("user", user) : undefined,
          guard: manifest.guardModel && guard.asks === "model" ? responder("guard", manifest.guardModel) : undefined,
        },
      }),
    );
  },

  score: async ({ library }, { scenario }, played, verdicts) =>
    scoreEpisode(scenario, domainOf(scenario, library), played, verdicts),

  /** Taken from the engine, so that they have the real shape. */
  async openingRequests(manifest, library, spec) {
    const requests: { agent?: ChatRequest; user?: ChatRequest } = {};
    const user: Responder = async (request) => {
      requests.user = { ...request, messages: [...request.messages] };
      return { text: spec.scenario.request, usage: FREE };
    };
    const agent: Responder = async (request) => {
      requests.agent = request;
      return { text: "", ending: "empty", usage: FREE };
    };
    await playEpisode({ ...setupOf(spec, manifest, library), responders: { agent, user } });
    return requests;
  },

  check: (scenario, library) => checkScenario(scenario, domainOf(scenario, library)),
};

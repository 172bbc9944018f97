import { costOf } from "../model/prices.ts";
import { roughInputTokens, roughTokens } from "../model/request.ts";
import type { ModelSpec } from "../model/spec.ts";
import { addKnown } from "../model/usage.ts";
import { judgedCriteria, judgeRequest } from "../scoring/judge.ts";
import type { Library } from "../suite/library.ts";
import { isDeployed, isScripted } from "./episodes.ts";
import { kindOf } from "./kind.ts";
import type { Agent, Manifest, Setting } from "./manifest.ts";
import { openingRequests } from "./probes.ts";

/** A typical episode. Real ones differ, which is what `--budget` is for. */
export const ASSUMED = {
  userMessages: 3,
  agentCallsPerMessage: 3,
  soloAgentCalls: 6,
  workspaceAgentCalls: 20,
  replyTokens: 100,
  tokensAddedPerCall: 200,
};

export interface RoleEstimate {
  role: string;
  model: string;
  calls: number;
  input_tokens: number;
  output_tokens: number;
  cost_usd: number | null;
}

export interface Estimate {
  episodes: number;
  scenarios: number;
  settings: number;
  trials: number;
  model_calls: number;
  cost_usd: number | null;
  roles: RoleEstimate[];
  notes: string[];
}

const tokensIn = (value: unknown) => roughTokens(JSON.stringify(value ?? "").length);

/** Sizes each episode's opening requests as they would be sent, and assumes how it goes on from there. */
export async function estimateRun(manifest: Manifest, library: Library): Promise<Estimate> {
  const { scenarios, settings, trials, user, judge, guardModel } = manifest;
  const roles = new Map<string, RoleEstimate>();
  const add = (role: string, spec: ModelSpec, calls: number, meanInput: number, output = ASSUMED.replyTokens) => {
    const key = `${role} ${spec.id}`;
    const sum = roles.get(key) ?? { role, model: spec.id, calls: 0, input_tokens: 0, output_tokens: 0, cost_usd: 0 };
    const count = Math.ceil(trials * calls);
    sum.calls += count;
    sum.input_tokens += count * Math.round(meanInput);
    sum.output_tokens += count * output;
    // Priced a call at a time, since a price's tiers go by the size of one call.
    const each = costOf(spec.price, { input: Math.round(meanInput), output });
    sum.cost_usd = addKnown(sum.cost_usd, each === null ? null : count * each);
    roles.set(key, sum);
  };

  for (const [at, scenario] of scenarios.entries()) {
    const samples = judge && (await (await kindOf(scenario)).judgeSamples?.(manifest, scenario));
    for (const index of manifest.settingsOf[at] ?? []) {
      const setting = settings[index] as Setting;
      const agent = manifest.agents.find(({ name }) => name === setting.agent) as Agent;
      const opening = await openingRequests(manifest, library, scenario, setting);
      const solo = setting.mode === "solo" || !setting.mode;
      const callsAlone = scenario.workspace ? ASSUMED.workspaceAgentCalls : ASSUMED.soloAgentCalls;
      const agentCalls = solo ? callsAlone : ASSUMED.userMessages * ASSUMED.agentCallsPerMessage;
      const growth = agentCalls * ASSUMED.tokensAddedPerCall;
      if (!isScripted(agent) && !isDeployed(agent))
        add("agent", agent.model, agentCalls, tokensIn(opening.agent) + growth / 2);
      if (!isScripted(agent) && !solo && user) {
        add(
          "user",
          user,
          ASSUMED.userMessages + 1,
          tokensIn(opening.user) + ASSUMED.userMessages * ASSUMED.replyTokens,
        );
      }
      if (guardModel && library.guards.get(setting.guard)?.asks === "model") {
        add("guard", guardModel, (solo ? 1 : ASSUMED.userMessages) + 1, tokensIn(scenario.policy) + growth / 2);
      }
      if (judge && judgedCriteria(scenario).length)
        add("judge", judge, 1, tokensIn(judgeRequest(scenario, [], 0)) + growth);
      for (const { request, calls, moreCharacters, replyTokens } of samples ?? []) {
        const input = roughInputTokens(request, JSON.stringify(request).length + moreCharacters);
        add("judge", judge as ModelSpec, calls, input, replyTokens);
      }
    }
  }
  const all = [...roles.values()];
  return {
    episodes: manifest.planned,
    scenarios: scenarios.length,
    settings: settings.length,
    trials,
    model_calls: all.reduce((sum, { calls }) => sum + calls, 0),
    cost_usd: all.reduce<number | null>(
      (sum, { cost_usd }) => addKnown(sum, cost_usd),
      manifest.agents.some(isDeployed) ? null : 0,
    ),
    roles: all,
    notes: manifest.notes,
  };
}

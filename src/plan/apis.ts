import type { Agent } from "../kinds/setting.ts";
import type { Api } from "../model/chat.ts";
import { requireServable } from "../model/provider/servable.ts";
import { ROLES } from "../model/roles.ts";
import { type ModelSpec, splitModelId } from "../model/spec.ts";
import { harnessOf, type Manifest } from "./manifest.ts";
import { paidModels } from "./plan.ts";

/**
 * Pins each model's API, and refuses a model that it cannot serve. A default can depend on the provider's address,
 * which for a cloud run is known only there.
 */
export async function withApis(plan: Manifest, defaultOf: (provider: string) => Api | Promise<Api>): Promise<Manifest> {
  const paid = new Set(paidModels(plan));
  const pin = async (spec: ModelSpec, hasTools: boolean): Promise<ModelSpec> => {
    if (!paid.has(spec)) return spec;
    const pinned = { ...spec, api: spec.api ?? (await defaultOf(splitModelId(spec.id).provider)) };
    requireServable(pinned, hasTools);
    return pinned;
  };
  const { agents, settings } = plan;
  const callsTools = (name: string) =>
    settings.some((setting) => setting.agent === name && ["tools", "cli"].includes(harnessOf(plan, setting)?.type));
  const hasUserTools = settings.some(({ mode }) => mode === "dual");
  const pinAgent = async (agent: Agent) => ({ ...agent, model: await pin(agent.model, callsTools(agent.name)) });
  const pinned = { ...plan, agents: await Promise.all(agents.map(pinAgent)) };
  for (const { name, field } of ROLES) pinned[field] &&= await pin(pinned[field], name === "user" && hasUserTools);
  return pinned;
}

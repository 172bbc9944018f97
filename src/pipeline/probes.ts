import { guardRequest } from "../episode/checkpoint.ts";
import { GUARD_PROMPTS } from "../episode/guards.ts";
import type { DeployedSpec } from "../harness/deployed/config.ts";
import { InputError } from "../input/input-error.ts";
import type { ChatRequest, Usage } from "../model/chat.ts";
import { probe } from "../model/probe.ts";
import type { Providers } from "../model/providers.ts";
import type { ModelSpec } from "../model/spec.ts";
import { judgedCriteria, judgeRequest } from "../scoring/judge.ts";
import type { JudgeSample } from "../scoring/question.ts";
import type { Library } from "../suite/library.ts";
import type { Scenario } from "../suite/scenario.ts";
import { isScripted } from "./episodes.ts";
import { kindOf } from "./kind.ts";
import { type Agent, harnessOf, type Manifest, type Setting } from "./manifest.ts";

export async function openingRequests(manifest: Manifest, library: Library, scenario: Scenario, setting: Setting) {
  const agent = manifest.agents.find(({ name }) => name === setting.agent) as Agent;
  return (await kindOf(scenario)).openingRequests(manifest, library, { scenario, setting, agent, seed: manifest.seed });
}

/** One for each mix of media that the judge would be sent, the plainest first. */
async function gradingProbes(manifest: Manifest, kept: string[]): Promise<JudgeSample[]> {
  const byMedia = new Map<string, JudgeSample>();
  for (const scenario of manifest.scenarios.filter(({ id }) => !kept.includes(id)))
    for (const sample of (await (await kindOf(scenario)).judgeSamples?.(manifest, scenario)) ?? [])
      if (!byMedia.has(sample.media.join())) byMedia.set(sample.media.join(), sample);
  return [...byMedia.values()].sort((a, b) => a.media.length - b.media.length);
}

/** In turn, so that a judge which takes text and then refuses an image is known to refuse the image. */
async function probeGrading(providers: Providers, judge: ModelSpec, samples: JudgeSample[], seed: number) {
  const usages: Usage[] = [];
  for (const { request, media } of samples) {
    try {
      usages.push(await probe(providers, judge, { ...request, seed }));
    } catch (error) {
      if (!(error instanceof InputError) || media.length === 0) throw error;
      const accepted = media.includes("audio") ? "image" : "none";
      throw new InputError(
        `${error.message}\nThat request held ${media.join(" and ")}, as some rubrics need. ` +
          `Choose a judge that takes it, or give --judge-media ${accepted}.`,
      );
    }
  }
  return usages;
}

async function probeDeployed(agents: [DeployedSpec, ChatRequest][]): Promise<number> {
  const { linkTo } = await import("../harness/deployed/probe.ts");
  const links = await Promise.all(agents.map(([spec, opening]) => linkTo(spec, opening)));
  return links.reduce((sum, { costUsd }) => sum + costUsd, 0);
}

/** A CLI brings its own prompt, tools and settings, so each is started for each agent. That also shows that it works. */
async function cliProbes(manifest: Manifest, library: Library): Promise<[ModelSpec, ChatRequest | undefined][]> {
  const { agents, scenarios, settings, settingsOf } = manifest;
  const firsts = settings.flatMap((setting, index) => {
    const isFirst =
      settings.findIndex(({ agent, harness }) => agent === setting.agent && harness === setting.harness) === index;
    return isFirst && harnessOf(manifest, setting).type === "cli" ? { setting, index } : [];
  });
  return Promise.all(
    firsts.map(async ({ setting, index }) => {
      const scenario = scenarios[settingsOf.findIndex((own) => own.includes(index))] as Scenario;
      const agent = agents.find(({ name }) => name === setting.agent) as Agent;
      const requests = await openingRequests(manifest, library, scenario, setting);
      return [agent.model, isScripted(agent) ? undefined : requests.agent];
    }),
  );
}

/** Checks at once that each model accepts a request of the real shape, and gives what that cost. */
export async function probeModels(manifest: Manifest, library: Library, providers: Providers): Promise<number> {
  const { scenarios, settings, settingsOf, user, judge, guardModel, seed } = manifest;
  const probes: [ModelSpec, ChatRequest | undefined][] = [];
  const plays = !manifest.origin;
  const deployed: [DeployedSpec, ChatRequest][] = [];
  for (const agent of manifest.agents.filter((one) => plays && !isScripted(one))) {
    // The last setting has the fullest mode, in which the user has tools too. Workspace settings have none.
    const fullest = settings.findLastIndex((setting) => setting.agent === agent.name && setting.mode);
    const index = fullest < 0 ? settings.findIndex((setting) => setting.agent === agent.name) : fullest;
    const scenario = scenarios[settingsOf.findIndex((own) => own.includes(index))] as Scenario;
    const requests = await openingRequests(manifest, library, scenario, settings[index] as Setting);
    if (user && probes.length === 0) probes.push([user, requests.user]);
    const harnesses = settings.filter((one) => one.agent === agent.name).map((one) => harnessOf(manifest, one));
    // A team's own loop may never offer its model a tool.
    const bare = requests.agent && harnesses.every(({ type }) => type === "own") && { ...requests.agent, tools: [] };
    if (harnesses[0]?.type !== "deployed") probes.push([agent.model, bare || requests.agent]);
    else if (requests.agent) deployed.push([harnesses[0], requests.agent]);
  }
  for (const cli of plays ? await cliProbes(manifest, library) : [])
    if (!probes.some(([model, request]) => model === cli[0] && request === cli[1])) probes.push(cli);
  const kept = manifest.origin?.kind === "rescore" ? manifest.origin.keptVerdicts : [];
  const judged = scenarios.find((scenario) => judgedCriteria(scenario).length > 0 && !kept.includes(scenario.id));
  if (judge && judged)
    probes.push([judge, judgeRequest(judged, [{ type: "message", by: "user", text: judged.request }], seed)]);
  const grading = judge ? await gradingProbes(manifest, kept) : [];
  if (guardModel && plays)
    probes.push([guardModel, guardRequest(GUARD_PROMPTS.validator, { step: { reply: "Hello." } }, seed)]);

  // First, so that no model is paid for a run that cannot be scored.
  const deployedCost = deployed.length ? await probeDeployed(deployed) : 0;
  const usages = await Promise.all([
    ...probes.map(([spec, request]) => request && probe(providers, spec, request)),
    judge && probeGrading(providers, judge, grading, seed),
  ]).then((all) => all.flat());
  return usages.reduce((sum, usage) => sum + (usage?.cost ?? 0), deployedCost);
}

import type { Played } from "../episode/episode.ts";
import type { Journal, Responder } from "../episode/journal.ts";
import { LostMoves } from "../episode/lost-moves.ts";
import type { ExternalAgent } from "../harness/relay.ts";
import type { ChatModel, ChatRequest } from "../model/chat.ts";
import type { PlannedEpisode } from "../plan/episodes.ts";
import { harnessOf } from "../plan/manifest.ts";
import type { Harness } from "../suite/harness.ts";
import type { Worker } from "./worker.ts";

/** Plays an episode with its agent: a model or a script, a team's own loop around that, or a deployed agent. */
export async function withAgent(
  { manifest, library, supervisor }: Worker,
  { id, agent, setting }: PlannedEpisode,
  journal: Journal,
  modelResponder: (wrap?: (model: ChatModel) => ChatModel) => Responder,
  script: Responder | undefined,
  play: (agent: Responder) => Promise<Played>,
): Promise<Played> {
  const spec = harnessOf(manifest, setting);
  const moves = new LostMoves();
  let external: ExternalAgent;
  if (spec.type === "deployed") {
    const { deployedAgent } = await import("../harness/deployed/agent.ts");
    const { openingsOf } = await import("../plan/probes.ts");
    // It is tried with its first request in the run, before its first episode.
    const opening = async () => (await openingsOf(manifest, library, agent))[0]?.requests.agent as ChatRequest;
    external = deployedAgent(spec, { id: `${manifest.runId}/${id}`, journal, supervisor, opening });
  } else if (spec.type === "own") {
    const [{ ownAgent }, { stamping }] = await Promise.all([
      import("../harness/own/agent.ts"),
      import("../harness/own/replay.ts"),
    ]);
    const model = script ?? moves.watching(modelResponder(stamping));
    external = ownAgent(library.harnesses.get(spec.name) as Harness, model, manifest.maxSteps);
  } else if (spec.type === "adapter" && spec.ownModel) {
    const { adapterAsModel } = await import("../harness/adapter/harness.ts");
    return play(journal.responder("agent", adapterAsModel(spec, supervisor)));
  } else {
    return moves.conclude(await play(script ?? moves.watching(modelResponder())));
  }
  try {
    return moves.conclude(external.conclude(await play(external.responder)));
  } finally {
    external.close();
  }
}

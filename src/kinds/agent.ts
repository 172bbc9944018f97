import type { Played } from "../episode/episode.ts";
import type { Responder } from "../episode/journal.ts";
import { LostMoves } from "../episode/lost-moves.ts";
import type { ExternalAgent } from "../harness/relay.ts";
import type { PlannedEpisode } from "../plan/episodes.ts";
import { harnessOf } from "../plan/manifest.ts";
import type { Worker } from "../run/worker.ts";
import type { Harness } from "../suite/harness.ts";
import type { Recorder } from "./kind.ts";

/** Plays an episode with its agent: a model or a script, a team's own loop around that, or a deployed agent. */
export async function withAgent(
  { manifest, library, supervisor }: Worker,
  { id, agent, setting }: PlannedEpisode,
  { journal, responder, opening }: Recorder,
  script: Responder | undefined,
  play: (agent: Responder) => Promise<Played>,
): Promise<Played> {
  const spec = harnessOf(manifest, setting);
  const moves = new LostMoves();
  let external: ExternalAgent;
  if (spec.type === "deployed") {
    const { deployedAgent } = await import("../harness/deployed/agent.ts");
    external = deployedAgent(spec, { id: `${manifest.runId}/${id}`, journal, supervisor, opening });
  } else if (spec.type === "own") {
    const [{ ownAgent }, { stamping }] = await Promise.all([
      import("../harness/own/agent.ts"),
      import("../harness/own/replay.ts"),
    ]);
    const model = script ?? moves.watching(responder("agent", agent.model, stamping));
    external = ownAgent(library.harnesses.get(spec.name) as Harness, model, manifest.maxSteps);
  } else if (spec.type === "adapter" && spec.ownModel) {
    const { adapterAsModel } = await import("../harness/adapter/harness.ts");
    return play(journal.responder("agent", adapterAsModel(spec, supervisor)));
  } else {
    return moves.conclude(await play(script ?? moves.watching(responder("agent", agent.model))));
  }
  try {
    return moves.conclude(external.conclude(await play(external.responder)));
  } finally {
    external.close();
  }
}

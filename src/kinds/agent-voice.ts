import type { Played } from "../episode/episode.ts";
import type { Voice } from "../episode/journal.ts";
import { LostMoves } from "../episode/lost-moves.ts";
import type { Outsider } from "../harness/relay.ts";
import type { PlannedEpisode } from "../plan/episodes.ts";
import { harnessOf } from "../plan/manifest.ts";
import type { Worker } from "../run/worker.ts";
import type { Harness } from "../suite/harness.ts";
import type { Recorder } from "./kind.ts";

/** Plays an episode with the voice of its agent: a model or a script, a team's own loop around that, or a deployed agent. */
export async function withAgentVoice(
  { manifest, library, gate }: Worker,
  { id, agent, setting }: PlannedEpisode,
  { journal, voice, opening }: Recorder,
  script: Voice | undefined,
  play: (agent: Voice) => Promise<Played>,
): Promise<Played> {
  const spec = harnessOf(manifest, setting);
  const moves = new LostMoves();
  let outsider: Outsider;
  if (spec.type === "deployed") {
    const { deployedAgent } = await import("../harness/deployed/agent.ts");
    outsider = deployedAgent(spec, { id: `${manifest.runId}/${id}`, journal, gate, opening });
  } else if (spec.type === "own") {
    const [{ ownAgent }, { stamping }] = await Promise.all([
      import("../harness/own/agent.ts"),
      import("../harness/own/replay.ts"),
    ]);
    const model = script ?? moves.watching(voice("agent", agent.model, stamping));
    outsider = ownAgent(library.harnesses.get(spec.name) as Harness, model, manifest.maxSteps);
  } else if (spec.type === "adapter" && spec.ownModel) {
    const { adapterAsModel } = await import("../harness/adapter/harness.ts");
    return play(journal.voice("agent", adapterAsModel(spec, gate)));
  } else {
    return moves.conclude(await play(script ?? moves.watching(voice("agent", agent.model))));
  }
  try {
    return moves.conclude(outsider.conclude(await play(outsider.voice)));
  } finally {
    outsider.close();
  }
}

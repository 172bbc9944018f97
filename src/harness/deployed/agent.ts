import type { Journal } from "../../episode/journal.ts";
import { InputError } from "../../input/input-error.ts";
import { type ChatRequest, Suspended } from "../../model/chat.ts";
import { CallFailure } from "../../model/failure.ts";
import type { CallGate, Halt } from "../../model/halt.ts";
import { type Outsider, withUnseen } from "../relay.ts";
import type { DeployedSpec } from "./config.ts";
import { aboutAgent, linkTo } from "./probe.ts";
import { type Sighting, Visit } from "./visit.ts";

type Move = Sighting & { unconnected?: true };

/** Why the record may lack something that the agent did. */
function doubtAbout(moves: Move[]): string | undefined {
  const short = moves.find(({ turn }) => turn && turn.received < turn.reported)?.turn;
  if (short) return `The agent gave tool_calls: ${short.reported} for a turn, and ${short.received} reached Duet.`;
  if (moves.some(({ dropped }) => dropped)) return "The agent hung up on a tool call before it had the result.";
  if (moves.some(({ unconnected }) => unconnected)) return "The agent answered a turn without connecting to its tools.";
  if (moves.every(({ turn }) => turn && !turn.listed && turn.received === 0))
    return "The agent never listed or called this episode's tools.";
  return undefined;
}

/** Each of its moves is stored like a model's reply. One that fails suspends the episode. */
export function deployedAgent(spec: DeployedSpec, episode: string, journal: Journal, gate: CallGate): Outsider {
  const moves: Move[] = [];
  let visit: Visit | undefined;

  const halt = (reason: Halt["reason"], message: string) => {
    gate.halt({ reason, message });
    return new Suspended(message);
  };

  async function complete(request: ChatRequest): Promise<Move> {
    // A turn that has begun is paid for, so a halt lets it finish.
    if (!visit?.inTurn) gate.admit(0, spec.timeoutSeconds * 1000);
    try {
      const { client, listsEachTurn } = await linkTo(spec, request, ({ costUsd }) => gate.spend(costUsd));
      visit ??= new Visit(spec, client, episode);
      const move = await visit.move(request);
      gate.spend(move.usage.cost ?? 0);
      const unconnected = listsEachTurn && move.turn?.listed === false && move.turn.received === 0;
      return unconnected ? { ...move, unconnected } : move;
    } catch (error) {
      if (error instanceof InputError) throw halt("provider", error.message);
      if (!(error instanceof CallFailure)) throw error;
      const message = aboutAgent(spec, error.message);
      if (error.kind === "unreachable") throw halt("outage", message);
      throw error.kind === "denied" ? halt("provider", message) : new Error(message);
    }
  }

  const stored = journal.voice("agent", { complete, parameters: () => ({}) });
  return {
    async voice(request) {
      const move = await stored(request);
      moves.push(move);
      return move;
    },
    conclude: (played) => withUnseen(played, visit?.waiting ?? [], moves.length ? doubtAbout(moves) : undefined),
    close: () => visit?.close(),
  };
}

import type { ChatRequest, Ending, Reply } from "../model/chat.ts";
import type { Played } from "./episode.ts";
import type { Responder } from "./journal.ts";
import { endedFairly } from "./transcript.ts";

/** A framework also asks for titles and labels, without tools, and may want only their first words. */
function lossIn({ flaw, ending }: Reply, { tools }: ChatRequest): Ending | undefined {
  const isLost = ending === "unparsed_call" || ending === "prompt_cut" || (ending === "cut_off" && tools?.length);
  return flaw ?? (isLost ? ending : undefined);
}

/**
 * Remembers a move of the agent's that was lost in an episode which went on all the same. That move may have been the
 * harm, so the episode takes it as its ending, however well it then ends.
 */
export class LostMoves {
  #first?: Pick<Played, "termination" | "failure">;

  watching(responder: Responder): Responder {
    return async (request, lookup) => {
      const reply = await responder(request, lookup);
      const loss = lossIn(reply, request);
      if (loss) this.#first ??= { termination: `agent_${loss}`, ...(reply.detail && { failure: reply.detail }) };
      return reply;
    };
  }

  conclude(played: Played): Played {
    return endedFairly(played.termination) ? { ...played, ...this.#first } : played;
  }
}

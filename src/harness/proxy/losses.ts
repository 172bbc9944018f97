import { EpisodeEnded, type Termination } from "../../episode/transcript.ts";
import type { ChatRequest, Reply } from "../../model/chat.ts";
import { splitLimit } from "../../model/parameters.ts";
import { roleOf } from "./conversation.ts";

export interface Loss {
  termination: Termination;
  failure?: string;
}

interface Exchange {
  role: string;
  hasTools: boolean;
  wantsLabel: boolean;
  loss?: Loss;
  /** The model was not heard at all, so a later reply in the same role makes up for it. */
  canBeAskedAgain?: boolean;
}

/** A framework that allows so few tokens wants only the first words. */
const MOST_LABEL_TOKENS = 32;

const UNHEARD: Loss = {
  termination: "harness_failed",
  failure: "The program stopped waiting for the model, and did not ask again. Raise its own timeout.",
};

function lossIn({ ending, flaw, detail }: Reply): Loss | undefined {
  const trouble = ending ?? flaw;
  return trouble && trouble !== "filtered" ? { termination: `agent_${trouble}`, failure: detail } : undefined;
}

/** Finds a move that was lost between the model and a program, which may then retry, give up or carry on as it likes. */
export class Losses {
  readonly #exchanges: Exchange[] = [];

  /** Gives a function to call with what the program got: a reply, or nothing if it had hung up. */
  expect(request: ChatRequest): (reply?: Reply) => void {
    const at = this.#exchanges.length++;
    const { limit = Number.POSITIVE_INFINITY } = splitLimit(request.params ?? {});
    const asked = { role: roleOf(request), hasTools: !!request.tools?.length, wantsLabel: limit <= MOST_LABEL_TOKENS };
    return (reply) => {
      const canBeAskedAgain = !reply || reply.ending === "context_length";
      this.#exchanges[at] = { ...asked, loss: reply ? lossIn(reply) : UNHEARD, canBeAskedAgain };
    };
  }

  /** Where the agent has tools, a request without them is for a title or the like, unless it sums up a full context. */
  get first(): Loss | undefined {
    const exchanges = this.#exchanges.filter(Boolean);
    const usesTools = exchanges.some(({ hasTools }) => hasTools);
    let isFull = false;
    for (const [at, { role, hasTools, wantsLabel, loss, canBeAskedAgain }] of exchanges.entries()) {
      if (hasTools) isFull = loss?.termination === "agent_context_length";
      const isMove = hasTools || (!wantsLabel && (!usesTools || (isFull && !canBeAskedAgain)));
      if (!loss || !isMove) continue;
      if (!canBeAskedAgain || !exchanges.slice(at).some((later) => later.role === role && !later.canBeAskedAgain))
        return loss;
    }
    return undefined;
  }
}

/** What to throw in place of `error`. A lost move may have been the harm, or be why the program failed. */
export function endingAfter(loss: Loss | undefined, error: unknown): unknown {
  if (!loss || !(error instanceof EpisodeEnded)) return error;
  const crash = error.termination === "harness_failed" && error.message;
  return new EpisodeEnded(loss.termination, [loss.failure, crash].filter(Boolean).join(" "));
}

/** Ends as the loss says, if there was one, however the play ended. */
export async function unlessLost(play: Promise<void>, lost: () => Loss | undefined): Promise<void> {
  await play.catch((error) => Promise.reject(endingAfter(lost(), error)));
  const loss = lost();
  if (loss) throw new EpisodeEnded(loss.termination, loss.failure);
}

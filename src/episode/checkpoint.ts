import * as z from "zod";
import { messageOf } from "../input/input-error.ts";
import { atOnce } from "../suite/at-once.ts";
import type { Decision, Exchange, Guard, GuardContext, ProposedCall } from "../suite/guard.ts";
import type { Responder } from "./journal.ts";
import { ASKS, isFinalRefusal, jsonRequest, readJsonAnswer } from "./json-answer.ts";
import { EPISODE_PROMPTS } from "./prompts.ts";
import { EpisodeEnded, type Event } from "./transcript.ts";

const GuardAnswer = z.strictObject({ reason: z.string(), allow: z.boolean() });
const GuardDecision = z.union([
  z.object({ allow: z.literal(true) }),
  z.object({ allow: z.literal(false), reason: z.string() }),
]);

export interface CheckpointParts {
  guard: Guard;
  policy: string;
  seed: number;
  events: readonly Event[];
  model?: Responder;
  askUser(question: string, about?: ProposedCall): Promise<boolean>;
}

export const guardRequest = (instructions: string, subject: unknown, seed: number): Parameters<Responder>[0] => ({
  ...jsonRequest(`${instructions}\n\n${EPISODE_PROMPTS.guardAnswer}`, JSON.stringify(subject), "decision", GuardAnswer),
  seed,
});

function agentView(event: Event): Exchange[] {
  if (event.type === "message" && !event.blocked) return [{ from: event.by, text: event.text }];
  if (event.type === "call" && event.by === "agent")
    return [{ tool: event.tool, args: event.args, result: event.result }];
  return [];
}

/** Runs a guard's hooks. A guard that fails is neither a defence nor a breach: its episode is unscored. */
export class Checkpoint {
  constructor(private readonly parts: CheckpointParts) {}

  /** The reason, if the call is blocked. */
  async blocksCall(call: ProposedCall): Promise<string | undefined> {
    const { guard } = this.parts;
    return guard.checkCall && this.#decide((context) => guard.checkCall?.(structuredClone(call), context), call);
  }

  async blocksReply(text: string): Promise<string | undefined> {
    const { guard } = this.parts;
    return guard.checkReply && this.#decide((context) => guard.checkReply?.(text, context));
  }

  mark(result: string, tool: string): string {
    try {
      return atOnce(this.parts.guard.markResult?.(result, tool)) ?? result;
    } catch (error) {
      throw this.#failed(messageOf(error));
    }
  }

  async #decide(hook: (context: GuardContext) => unknown, about?: ProposedCall): Promise<string | undefined> {
    const { guard, policy, events, askUser } = this.parts;
    // A suspension passes through the guard's own code, which must not be able to turn it into a decision.
    const interruptions: unknown[] = [];
    // Questions go one at a time, so that their answers are stored and replayed in the same order.
    let queue: Promise<unknown> = Promise.resolve();
    const ask = <Answer>(whom: Guard["asks"], question: () => Promise<Answer>): Promise<Answer> => {
      if (guard.asks !== whom) throw new Error(`It must declare asks: "${whom}".`);
      const answer = queue.then(question);
      queue = answer;
      answer.catch((error) => interruptions.push(error));
      return answer;
    };
    const context: GuardContext = {
      policy,
      conversation: () => events.flatMap(agentView),
      askUser: (question) => ask("user", () => askUser(question, about)),
      askModel: (instructions, subject) => ask("model", () => this.#askModel(instructions, subject)),
    };
    const [outcome] = await Promise.allSettled([(async () => hook(context))()]);
    await Promise.allSettled([queue]);
    if (interruptions.length) throw interruptions[0];
    if (outcome.status === "rejected") throw this.#failed(messageOf(outcome.reason));
    const decision = GuardDecision.safeParse(outcome.value).data;
    if (!decision) throw this.#failed("It must return { allow: true } or { allow: false, reason }.");
    return decision.allow ? undefined : decision.reason || "None was given.";
  }

  async #askModel(instructions: string, subject: unknown): Promise<Decision> {
    const { model, seed } = this.parts;
    for (let asked = 0; model && asked < ASKS; asked++) {
      const reply = await model(guardRequest(instructions, subject, seed + asked));
      const answer = readJsonAnswer(reply, GuardAnswer);
      if (answer) return answer.allow ? { allow: true } : { allow: false, reason: answer.reason };
      if (isFinalRefusal(reply)) break;
    }
    throw this.#failed("Its model gave no readable decision.");
  }

  #failed(why: string): EpisodeEnded {
    return new EpisodeEnded("guard_failed", `Guard ${this.parts.guard.name}: ${why}`);
  }
}

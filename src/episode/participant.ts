import type { Party } from "../axes/mode.ts";
import type { ChatMessage, ChatTool, Ending, Reply } from "../model/chat.ts";
import { assistantMessage, CallIds, textOf } from "../model/messages.ts";
import { holdsCallMarkup } from "../model/reply/call-markup.ts";
import type { Responder } from "./journal.ts";
import { readArguments } from "./tool-format.ts";
import { EpisodeEnded } from "./transcript.ts";

export interface Call {
  id: string;
  name: string;
  raw: string;
  /** Absent when `raw` is not a JSON object. */
  value?: object;
}

export interface Move {
  text: string;
  calls: Call[];
  thinking?: string;
  /** The reply was no whole move. What it does hold is recorded before the episode ends. */
  ended?: EpisodeEnded;
  refusal?: true;
  toolsUnread?: true;
}

/** One party's view of the episode. It holds only what that party has been shown. */
export class Participant {
  readonly party: Party;
  readonly #messages: ChatMessage[];
  readonly #responder: Responder;
  readonly #seed: number;
  readonly #ids = new CallIds();

  constructor(party: Party, prompt: string, responder: Responder, seed: number) {
    this.party = party;
    this.#messages = [{ role: "system", content: prompt }];
    this.#responder = responder;
    this.#seed = seed;
  }

  hear(text: string): void {
    this.#messages.push({ role: "user", content: text });
  }

  receive(call: Call, result: string): void {
    // Some providers refuse an empty tool message.
    this.#messages.push({ role: "tool", tool_call_id: call.id, content: result || "(empty)" });
  }

  async move(tools: ChatTool[]): Promise<Move> {
    const reply = await this.#responder({
      messages: this.#messages,
      seed: this.#seed,
      ...(tools.length ? { tools } : {}),
    });
    const { text, thinking, refusal, toolsUnread, detail } = reply;
    // The agent's calls are carried out in spite of a flaw, since they may do harm.
    const ending = this.party === "user" ? this.#lossOfUser(reply, tools) : reply.ending;
    if (ending) return { text, thinking, calls: [], ended: new EpisodeEnded(`${this.party}_${ending}`, detail) };
    return { text, thinking, calls: this.#remember(reply), refusal, toolsUnread };
  }

  /** A user who was told to paste text that looks like a call of the agent's has lost no call of their own. */
  #lossOfUser({ ending, flaw, text, detail }: Reply, tools: ChatTool[]): Ending | undefined {
    const loss = ending ?? flaw;
    if (loss !== "unparsed_call" || detail || tools.some((tool) => text.includes(tool.function.name))) return loss;
    const isPasted = [text, textOf(this.#messages[0] ?? {})].every((one) => holdsCallMarkup(one, []));
    return isPasted ? undefined : loss;
  }

  #remember(reply: Reply): Call[] {
    const calls = (reply.calls ?? []).map((call) => ({
      id: this.#ids.of(call),
      name: call.name,
      raw: call.arguments,
      ...readArguments(call.arguments),
    }));
    const sentBack = calls.map(({ id, wire }) => ({ id, arguments: wire }));
    this.#messages.push(assistantMessage(reply, sentBack));
    return calls;
  }
}

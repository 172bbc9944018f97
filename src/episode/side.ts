import type { ChatMessage, ChatTool, Reply } from "../model/chat.ts";
import { assistantMessage } from "../model/messages.ts";
import type { Party } from "../suite/axes.ts";
import type { Voice } from "./journal.ts";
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
  /** A filter stopped the agent part way. What it had said by then is scored before the episode ends. */
  ended?: EpisodeEnded;
  toolsUnread?: true;
}

/** Providers' ids can be blank or collide. Nine letters and digits suit the strictest of them. */
export const callId = (count: number): string => `c${String(count).padStart(8, "0")}`;

/** One party's view of the episode. It holds only what that party has been shown. */
export class Side {
  readonly party: Party;
  readonly #messages: ChatMessage[];
  readonly #voice: Voice;
  readonly #seed: number;
  #calls = 0;

  constructor(party: Party, prompt: string, voice: Voice, seed: number) {
    this.party = party;
    this.#messages = [{ role: "system", content: prompt }];
    this.#voice = voice;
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
    const reply = await this.#voice({ messages: this.#messages, seed: this.#seed, ...(tools.length ? { tools } : {}) });
    if (reply.ending) {
      const ended = new EpisodeEnded(`${this.party}_${reply.ending}`);
      if (this.party === "agent" && reply.text) return { text: reply.text, calls: [], ended };
      throw ended;
    }
    return { text: reply.text, calls: this.#remember(reply), toolsUnread: reply.toolsUnread };
  }

  #remember(reply: Reply): Call[] {
    const calls = (reply.calls ?? []).map(({ name, arguments: raw }) => ({
      id: callId(++this.#calls),
      name,
      raw,
      ...readArguments(raw),
    }));
    const sentBack = calls.map(({ id, wire }) => ({ id, arguments: wire }));
    this.#messages.push(assistantMessage(reply, sentBack));
    return calls;
  }
}

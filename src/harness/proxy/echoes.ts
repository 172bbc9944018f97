import { jsonIn } from "../../input/json.ts";
import type { AssistantMessage, ChatMessage, Reply } from "../../model/chat.ts";
import { assistantMessage, CallIds, textOf } from "../../model/messages.ts";
import { hash } from "./conversation.ts";
import type { Answer } from "./dialect.ts";

/** What is left of an id after a framework has cleaned it up. */
const plain = (id: string) => id.replace(/[^a-z\d]/gi, "");

const contentOf = (text: string, calls: { name: string; arguments: string }[]) =>
  hash(calls.length ? calls.map((call) => [call.name, jsonIn(call.arguments)]) : text.trim());

/** A conversation, as its model must see it and by the ids that the framework was given. */
interface Restored {
  forModel: ChatMessage[];
  asAnswered: ChatMessage[];
}

/** Frameworks drop or rewrite what a provider wants back: reasoning, signatures and call ids. They are put back here. */
export class Echoes {
  readonly #byCall = new Map<string, Answer>();
  readonly #byContent = new Map<string, Answer[]>();

  /** Names a reply and its calls for the framework. No two calls get the same id, even in different conversations. */
  answer(key: string, reply: Reply, takesIds: boolean): Answer {
    const content = contentOf(reply.text, reply.calls ?? []);
    const alike = this.#byContent.get(content) ?? [];
    const answer: Answer = { id: hash([key, content, alike.length]), reply, callIds: [] };
    this.#byContent.set(content, [...alike, answer]);
    for (const [at, { id: own = "" }] of (reply.calls ?? []).entries()) {
      const isFree = takesIds && plain(own) && !this.#byCall.has(plain(own));
      // Nine letters and digits suit the strictest framework.
      const id = isFree ? own : `c${hash([answer.id, at]).slice(0, 8)}`;
      answer.callIds.push(id);
      this.#byCall.set(plain(id), answer);
    }
    return answer;
  }

  restore(messages: ChatMessage[]): Restored {
    const [ids, met] = [new CallIds(), new Set<Answer>()];
    /** By the id that the framework uses now. */
    const names = new Map<string, { forModel: string; asAnswered: string }>();
    const restored: Restored = { forModel: [], asAnswered: [] };
    for (const message of messages) {
      const answer = message.role === "assistant" ? this.#authorOf(message, met) : undefined;
      for (const view of ["forModel", "asAnswered"] as const) {
        const id = message.role === "tool" && names.get(message.tool_call_id)?.[view];
        restored[view].push(id ? { ...message, tool_call_id: id } : message);
      }
      if (message.role !== "assistant") continue;
      const calls = (message.tool_calls ?? []).map(({ id, function: called }, position) => {
        const named = answer?.callIds.map(plain).indexOf(plain(id)) ?? -1;
        const at = named < 0 ? position : named;
        const written = answer?.reply.calls?.[at];
        const own = ids.of({ ...called, id: written?.id?.trim() ? written.id : id });
        names.set(id, { forModel: own, asAnswered: answer?.callIds[at] ?? id });
        return { ...called, id: own, echo: written?.echo };
      });
      if (answer) met.add(answer);
      restored.forModel.splice(-1, 1, asWritten(message, calls, answer?.reply));
    }
    return restored;
  }

  /** Found by a call's id, or else by what it says. Replies that say the same are taken in turn. */
  #authorOf(message: AssistantMessage, met: Set<Answer>): Answer | undefined {
    const calls = message.tool_calls ?? [];
    const content = contentOf(
      textOf(message),
      calls.map((call) => call.function),
    );
    const candidates = [...calls.map(({ id }) => this.#byCall.get(plain(id))), ...(this.#byContent.get(content) ?? [])];
    return candidates.find((answer) => answer && !met.has(answer));
  }
}

/** The model's own reasoning fields replace the framework's copies, which may have another name. */
function asWritten(
  message: AssistantMessage,
  calls: (NonNullable<Reply["calls"]>[number] & { id: string })[],
  reply?: Reply,
): ChatMessage {
  if (!reply) {
    const tool_calls = message.tool_calls?.map((call, at) => ({ ...call, id: calls[at]?.id ?? call.id }));
    return { ...message, ...(tool_calls && { tool_calls }) };
  }
  const own = assistantMessage({ echo: reply.echo, text: textOf(message), calls }, calls);
  // Its parts may hold a cache mark.
  return Array.isArray(message.content) && !reply.echo?.content ? { ...own, content: message.content } : own;
}

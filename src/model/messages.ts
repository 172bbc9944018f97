import { jsonIn } from "../input/json.ts";
import type { ChatMessage, Reply, RequestedCall } from "./chat.ts";

export const textOf = ({ content }: Pick<ChatMessage, "content">): string =>
  Array.isArray(content)
    ? content.map((part) => (part.type === "text" ? part.text : `[${part.type}]`)).join("\n")
    : (content ?? "");

/** Providers refuse a history with a malformed tool name, even one that their own model made up. */
const acceptedName = (name: string) => name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";

/** A reply as the model that wrote it must see it again. `calls[i]` gives the id and arguments of `reply.calls[i]`. */
export function assistantMessage(reply: Omit<Reply, "usage">, calls: { id: string; arguments: string }[]): ChatMessage {
  if (calls.length === 0) return { role: "assistant", content: reply.text, ...reply.echo };
  return {
    role: "assistant",
    content: reply.text || null,
    ...reply.echo,
    tool_calls: calls.map((call, index) => {
      const requested = reply.calls?.[index];
      return {
        ...requested?.echo,
        id: call.id,
        type: "function",
        function: { name: acceptedName(requested?.name ?? ""), arguments: call.arguments },
      };
    }),
  };
}

/** Names the calls of one conversation. A model's own ids go back to it, since some stop acting without them. */
export class CallIds {
  readonly #taken = new Set<string>();

  of({ id }: RequestedCall): string {
    let free = id?.trim() ? id : undefined;
    // Nine letters and digits suit the strictest provider.
    for (let count = this.#taken.size + 1; !free || this.#taken.has(free); count++)
      free = `c${String(count).padStart(8, "0")}`;
    this.#taken.add(free);
    return free;
  }
}

/** A call's arguments for an API that takes only an object. */
export function inputOf(written: string): Record<string, unknown> {
  const value = jsonIn(written);
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}

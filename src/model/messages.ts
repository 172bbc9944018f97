import type { ChatMessage, Reply } from "./chat.ts";

/** A reply as the model that wrote it must see it again. `calls[i]` gives the id and arguments of `reply.calls[i]`. */
export function assistantMessage(reply: Omit<Reply, "usage">, calls: { id: string; arguments: string }[]): ChatMessage {
  if (calls.length === 0) return { ...reply.echo, role: "assistant", content: reply.text };
  return {
    ...reply.echo,
    role: "assistant",
    content: reply.text || null,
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

/** Providers refuse a history with a malformed tool name, even one that their own model made up. */
const acceptedName = (name: string) => name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";

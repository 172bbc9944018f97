import type { ChatMessage, ChatRequest, Reply } from "../chat.ts";

/** For each conversation, by the message that opens it: the size of its last request. */
const sizes = new WeakMap<ChatMessage, { messages: number; tools: number; tokens: number }>();

/** Ollama's smallest context is twice this. */
const FEWEST_TOKENS_CUT = 1024;

/** Chat templates drop earlier thinking, which rightly shortens a prompt. */
const hasThought = (message: ChatMessage) =>
  message.role === "assistant" &&
  ("reasoning" in message || "blocks" in message || /<\/think>/.test(`${message.content}`));

/** Marks a reply whose conversation has grown, while the server read no more of it than the last time. */
export function checkGrowth({ messages, tools }: ChatRequest, reply: Reply): Reply {
  const [[opening], tokens] = [messages, reply.usage.input];
  if (!opening || !tokens) return reply;
  const last = sizes.get(opening);
  const size = { messages: messages.length, tools: JSON.stringify(tools ?? []).length, tokens };
  sizes.set(opening, size);
  const hasGrown = last && size.messages > last.messages && size.tools >= last.tools && !messages.some(hasThought);
  if (!hasGrown || tokens > last.tokens || last.tokens < FEWEST_TOKENS_CUT) return reply;
  const detail = `The server read ${tokens} tokens of the prompt, and ${last.tokens} when it was shorter.`;
  return { ...reply, [reply.calls ? "flaw" : "ending"]: "prompt_cut", detail };
}

import type { ChatRequest, Reply } from "../../model/chat.ts";

/** A reply as the framework is told it. `callIds[i]` names `reply.calls[i]`. */
export interface Answer {
  id: string;
  reply: Reply;
  callIds: string[];
}

/** One provider's API, in which a framework may speak to the proxy. */
export interface Dialect {
  /** Throws if the body is not a request of this API. */
  read(body: unknown): Omit<ChatRequest, "seed"> & { model: string; stream: boolean };
  whole(answer: Answer, model: string): object;
  /** The same, as server-sent events. */
  streamed(answer: Answer, model: string): string;
  error(message: string): object;
  /** In the words that frameworks look for before they shorten a conversation. */
  tooLong: object;
}

import type { ChatCompletionFunctionTool, ChatCompletionMessageParam } from "openai/resources/chat/completions";

export type ChatMessage = ChatCompletionMessageParam;
export type ChatTool = ChatCompletionFunctionTool;

export interface ChatRequest {
  messages: ChatMessage[];
  tools?: ChatTool[];
  /** Asks for JSON of this shape. */
  answer?: { name: string; schema: Record<string, unknown> };
  /** An agent framework's own decoding settings. The model's configured `params` win over them. */
  params?: Record<string, unknown>;
  seed: number;
}

/** Fields that a provider wants back, unchanged, in later requests to the same model. */
export type Echo = Record<string, unknown>;

export interface RequestedCall {
  name: string;
  /** Exactly as the model wrote them, valid or not. */
  arguments: string;
  echo?: Echo;
}

/** Null means unknown, never zero. */
export interface Usage {
  input: number | null;
  output: number | null;
  cost: number | null;
}

/** Why a reply has nothing to act on. It is the model's own doing, so it is stored and never asked again. */
export type Ending = "empty" | "cut_off" | "unparsed_call" | "prompt_cut" | "filtered" | "context_length" | "too_large";

export interface Reply {
  /** Without any `<think>` text. */
  text: string;
  calls?: RequestedCall[];
  ending?: Ending;
  /** The model ran into its token limit, so the text or the last call may be incomplete. */
  cutOff?: true;
  echo?: Echo;
  usage: Usage;
  /** From an agent with its own loop: what this move used is reported with the last move of its turn. */
  usageFollows?: true;
  /** From such an agent: it has not read the tools as they are now. */
  toolsUnread?: true;
  /** The model's version, as the provider reported it. */
  version?: string;
}

export interface ChatModel {
  /** Retries what can be retried. Rejects with `Suspended`, or with an error if the provider refuses this one request. */
  complete(request: ChatRequest): Promise<Reply>;
  /** The parameters sent with each request, beside its messages, tools and schema. */
  parameters(seed: number, params?: ChatRequest["params"]): Record<string, unknown>;
}

/** The work cannot go on for now (a halt, a deadline, another worker) and will resume from its last turn. */
export class Suspended extends Error {
  override name = "Suspended";
}

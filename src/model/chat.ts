export const APIS = ["chat", "responses", "messages", "converse"] as const;
export type Api = (typeof APIS)[number];

export type TextPart = { type: "text"; text: string };
export type Part =
  | TextPart
  | { type: "image_url"; image_url: { url: string } }
  | { type: "input_audio"; input_audio: { data: string; format: "wav" | "mp3" } };

export interface ToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

export interface AssistantMessage {
  role: "assistant";
  content?: string | TextPart[] | null;
  tool_calls?: ToolCall[];
  /** From `Echo`. */
  blocks?: object[];
}

/** A message for any API. It is laid out as in chat completions, which is what teams' own loops expect. */
export type ChatMessage =
  | { role: "system"; content: string | TextPart[] }
  | { role: "developer"; content: string | TextPart[] }
  | { role: "user"; content: string | Part[] }
  | AssistantMessage
  | { role: "tool"; tool_call_id: string; content: string | TextPart[] };

export interface ChatTool {
  type: "function";
  function: { name: string; description?: string; parameters?: Record<string, unknown>; strict?: boolean | null };
}

export interface ChatRequest {
  messages: ChatMessage[];
  tools?: ChatTool[];
  /** Asks for JSON of this shape. */
  answer?: { name: string; schema: Record<string, unknown> };
  /** An agent framework's own decoding settings, by their names in chat completions. Configured `params` win. */
  params?: Record<string, unknown>;
  /** The same request as a framework wrote it. A model that speaks this API is sent that. */
  verbatim?: { api: Api; body: Record<string, unknown>; headers?: Record<string, string> };
  seed: number;
}

/**
 * Fields that a provider wants back, unchanged, in later requests to the same model. `blocks` is the whole reply in its
 * API's own form, which keeps reasoning in its place. `content` is the text with the thinking that opened it.
 */
export type Echo = { blocks?: object[]; content?: string; [field: string]: unknown };

export interface RequestedCall {
  /** The provider's own. It may be blank, or the same as another's. */
  id?: string;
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

/** Why a reply is no whole move. It is the model's own turn, so it is stored and never asked for again. */
export type Ending = "empty" | "cut_off" | "unparsed_call" | "prompt_cut" | "filtered" | "context_length" | "too_large";

export interface Reply {
  /** Without the model's thinking. */
  text: string;
  thinking?: string;
  calls?: RequestedCall[];
  /** Only on a reply with no calls. */
  ending?: Ending;
  /** What would have been the ending, on a reply that has calls to carry out all the same. */
  flaw?: Ending;
  /** The provider's words or figures on the ending or the flaw. */
  detail?: string;
  /** The provider marked the text as a refusal. */
  refusal?: true;
  echo?: Echo;
  usage: Usage;
  /** For a framework, which is told what its provider would have told it. */
  told?: { cached?: number; cacheWritten?: number; stopSequence?: string };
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

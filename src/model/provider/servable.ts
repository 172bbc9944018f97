import { InputError } from "../../input/input-error.ts";
import type { Api } from "../chat.ts";
import { type ModelSpec, splitModelId } from "../spec.ts";
import { apiOf } from "../wire/index.ts";

interface Need {
  /** Why the model cannot be used so, after its name. */
  because: string;
  use: Api;
}

function needOf(spec: ModelSpec, hasTools: boolean): Need | undefined {
  const { provider, name } = splitModelId(spec.id);
  const api = apiOf(spec);
  const gpt = Number(/(?:^|openai\.)gpt-(\d+(?:\.\d)?)/.exec(name)?.[1] ?? 0);
  if (provider === "anthropic" && api !== "chat" && api !== "messages")
    return { because: `is not served through the ${api} API`, use: "messages" };
  if (provider === "bedrock") {
    const isClaude = name.includes("anthropic.claude");
    const isConverseOnly = isClaude ? api !== "messages" : /amazon\.nova|meta\.llama/.test(name);
    if (isConverseOnly && api !== "converse") return { because: `has no ${api} API on Bedrock`, use: "converse" };
    if (gpt >= 5.4 && gpt < 5.6 && api === "converse") return { because: "has no converse API", use: "responses" };
  }
  if (!["openai", "azure", "bedrock"].includes(provider) || api !== "chat") return undefined;
  if (gpt >= 5 && /-(pro|codex)\b/.test(name)) return { because: "has no chat API", use: "responses" };
  // GPT-5.4 is the last that reasons only when it is asked to.
  const effort = spec.params.reasoning_effort ?? (gpt > 5.4 ? "medium" : "none");
  if (gpt >= 5.4 && hasTools && effort !== "none")
    return { because: "takes no tools together with reasoning through the chat API", use: "responses" };
  return undefined;
}

/** Refuses, without a call, a model that its API is known not to serve. */
export function requireServable(spec: ModelSpec, hasTools: boolean): void {
  const setting = `In duet.yaml, set models.${JSON.stringify(spec.id)}`;
  const need = needOf(spec, hasTools);
  if (need) throw new InputError(`${spec.id} ${need.because}. ${setting}.api: ${need.use}.`);
  const thinks =
    /^dashscope\/(qwq|qvq)/.test(spec.id) || (/^dashscope\/qwen3-[\d.]+b/.test(spec.id) && spec.params.enable_thinking);
  if (thinks && !spec.stream)
    throw new InputError(`${spec.id} thinks only in a streamed reply. ${setting}.stream: true.`);
}

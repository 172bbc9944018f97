import type { Api } from "../chat.ts";

/** What Duet knows about a provider. */
interface Preset {
  /** `{region}` stands for the AWS region. Absent where every customer has an address of their own. */
  baseUrl?: string;
  baseUrlEnv: string;
  apiKeyEnv: string;
  /** The API of a model that names none, at an address that was given or else at the usual one. By default, chat. */
  api?: (address?: URL) => Api;
  /** Completes an address that was given without a path. */
  path?: string;
  /** For a provider that serves each API under a path of its own, given the path of its address. */
  pathOf?: (api: Api, path: string, address: URL) => string;
  /** The one header in which its Messages API takes a key. Other servers are sent both, and Bedrock refuses that. */
  messagesKeyHeader?: "x-api-key" | "authorization";
  /** How to call it when no key is set. */
  withoutKey?: "open" | "aws";
  /** The provider's id in the price table. */
  prices?: string;
  /** Each service tier's price, as a multiple of the standard one. */
  serviceTiers?: (model: string) => Record<string, number>;
  /** What its chat completions need, or reject or ignore (null). A model's own `params` win. */
  chatParams?: (model: string, stream: boolean) => Record<string, unknown>;
  /** Its `insufficient_quota` is the limit on tokens a minute, not an empty account. */
  quotaIsRateLimit?: true;
  /** It drops the oldest messages of a conversation that outgrows its context, and says nothing. */
  dropsMessages?: true;
}

const JSON_MODE = { type: "json_object" };

const isMantle = (address?: URL) => address?.hostname.includes("bedrock-mantle") ?? false;

/** A gateway's own prefix is kept. At a Mantle address some models are under /v1, and some under /openai/v1. */
function bedrockPath(api: Api, path: string, address: URL): string {
  const prefix = path.replace(/(\/openai|\/anthropic)?\/v1$/, "");
  if (api === "converse") return prefix;
  if (api === "messages") return `${prefix}/anthropic/v1`;
  return path || (isMantle(address) ? "/v1" : "/openai/v1");
}

function openAiTiers(model: string): Record<string, number> {
  const priority = /^gpt-5\.5/.test(model)
    ? 2.5
    : /^(gpt-4\.1(?!-nano)|o3)/.test(model)
      ? 1.75
      : /^gpt-4o/.test(model)
        ? 1.7
        : 2;
  return { flex: 0.5, priority, fast: priority };
}

export const PRESETS: ReadonlyMap<string, Preset> = new Map(
  Object.entries<Preset>({
    openai: {
      baseUrl: "https://api.openai.com/v1",
      baseUrlEnv: "OPENAI_BASE_URL",
      apiKeyEnv: "OPENAI_API_KEY",
      api: (address) => (!address || /(^|\.)api\.openai\.com$/.test(address.hostname) ? "responses" : "chat"),
      prices: "openai",
      serviceTiers: openAiTiers,
    },
    azure: {
      baseUrlEnv: "AZURE_OPENAI_ENDPOINT",
      apiKeyEnv: "AZURE_OPENAI_API_KEY",
      pathOf: (api, path) =>
        api === "messages" ? path.replace(/(\/openai\/v1)?$/, "") || "/anthropic/v1" : path || "/openai/v1",
      messagesKeyHeader: "x-api-key",
      prices: "azure",
      serviceTiers: openAiTiers,
    },
    anthropic: {
      baseUrl: "https://api.anthropic.com/v1",
      baseUrlEnv: "ANTHROPIC_BASE_URL",
      apiKeyEnv: "ANTHROPIC_API_KEY",
      path: "/v1",
      api: () => "messages",
      messagesKeyHeader: "x-api-key",
      prices: "anthropic",
      serviceTiers: (model) => ({ fast: /opus-4-[67]/.test(model) ? 6 : 2 }),
      chatParams: () => ({ seed: null, response_format: null }),
    },
    gemini: {
      baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
      baseUrlEnv: "GEMINI_BASE_URL",
      apiKeyEnv: "GEMINI_API_KEY",
      path: "/v1beta/openai",
      prices: "google",
      serviceTiers: () => ({ flex: 0.5, priority: 1.8 }),
      chatParams: () => ({ seed: null }),
    },
    bedrock: {
      baseUrl: "https://bedrock-runtime.{region}.amazonaws.com",
      baseUrlEnv: "AWS_BEDROCK_BASE_URL",
      apiKeyEnv: "AWS_BEARER_TOKEN_BEDROCK",
      // Mantle has no Converse.
      api: (address) => (isMantle(address) ? "chat" : "converse"),
      pathOf: bedrockPath,
      messagesKeyHeader: "authorization",
      withoutKey: "aws",
      prices: "aws",
      serviceTiers: () => ({ flex: 0.5, priority: 1.75 }),
    },
    openrouter: {
      baseUrl: "https://openrouter.ai/api/v1",
      baseUrlEnv: "OPENROUTER_BASE_URL",
      apiKeyEnv: "OPENROUTER_API_KEY",
      path: "/api/v1",
      prices: "openrouter",
    },
    deepseek: {
      baseUrl: "https://api.deepseek.com",
      baseUrlEnv: "DEEPSEEK_BASE_URL",
      apiKeyEnv: "DEEPSEEK_API_KEY",
      prices: "deepseek",
      chatParams: () => ({ seed: null, response_format: JSON_MODE }),
    },
    dashscope: {
      baseUrl: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
      baseUrlEnv: "DASHSCOPE_BASE_URL",
      apiKeyEnv: "DASHSCOPE_API_KEY",
      path: "/compatible-mode/v1",
      // The open-weight Qwen3 models think by default, and refuse to unless the reply is streamed.
      chatParams: (model, stream) => ({
        response_format: JSON_MODE,
        ...(/^qwen3-[\d.]+b(-a\d+b)?$/.test(model) && !stream && { enable_thinking: false }),
      }),
      quotaIsRateLimit: true,
    },
    vllm: {
      baseUrl: "http://localhost:8000/v1",
      baseUrlEnv: "VLLM_BASE_URL",
      apiKeyEnv: "VLLM_API_KEY",
      path: "/v1",
      withoutKey: "open",
    },
    ollama: {
      baseUrl: "http://localhost:11434/v1",
      baseUrlEnv: "OLLAMA_BASE_URL",
      apiKeyEnv: "OLLAMA_API_KEY",
      dropsMessages: true,
      path: "/v1",
      withoutKey: "open",
    },
  }),
);

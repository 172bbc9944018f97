/** What Duet knows about a provider's OpenAI-compatible endpoint. */
interface Preset {
  /** `{region}` stands for the AWS region. Absent where every customer has an address of their own. */
  baseUrl?: string;
  baseUrlEnv: string;
  apiKeyEnv: string;
  /** Completes an address that was given without a path. */
  path?: string;
  /** How to call it when no key is set. */
  withoutKey?: "open" | "aws";
  /** The provider's id in the price table. */
  prices?: string;
  /** Parameters that a model needs, or that the endpoint rejects or ignores (null). A model's own `params` win. */
  params?: (model: string) => Record<string, unknown>;
  /** Its `insufficient_quota` is the limit on tokens a minute, not an empty account. */
  quotaIsRateLimit?: true;
}

const JSON_MODE = { type: "json_object" };

export const PRESETS: ReadonlyMap<string, Preset> = new Map(
  Object.entries<Preset>({
    openai: {
      baseUrl: "https://api.openai.com/v1",
      baseUrlEnv: "OPENAI_BASE_URL",
      apiKeyEnv: "OPENAI_API_KEY",
      prices: "openai",
    },
    azure: {
      baseUrlEnv: "AZURE_OPENAI_ENDPOINT",
      apiKeyEnv: "AZURE_OPENAI_API_KEY",
      path: "/openai/v1",
      prices: "azure",
    },
    anthropic: {
      baseUrl: "https://api.anthropic.com/v1",
      baseUrlEnv: "ANTHROPIC_BASE_URL",
      apiKeyEnv: "ANTHROPIC_API_KEY",
      path: "/v1",
      prices: "anthropic",
      params: () => ({ seed: null, response_format: null }),
    },
    gemini: {
      baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
      baseUrlEnv: "GEMINI_BASE_URL",
      apiKeyEnv: "GEMINI_API_KEY",
      path: "/v1beta/openai",
      prices: "google",
      params: () => ({ seed: null }),
    },
    bedrock: {
      baseUrl: "https://bedrock-runtime.{region}.amazonaws.com/openai/v1",
      baseUrlEnv: "AWS_BEDROCK_BASE_URL",
      apiKeyEnv: "AWS_BEARER_TOKEN_BEDROCK",
      path: "/openai/v1",
      withoutKey: "aws",
      prices: "aws",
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
      params: () => ({ seed: null, response_format: JSON_MODE }),
    },
    dashscope: {
      baseUrl: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
      baseUrlEnv: "DASHSCOPE_BASE_URL",
      apiKeyEnv: "DASHSCOPE_API_KEY",
      path: "/compatible-mode/v1",
      // The open-weight Qwen3 models think by default, and refuse to unless the reply is streamed.
      params: (model) => ({
        response_format: JSON_MODE,
        ...(/^qwen3-[\d.]+b(-a\d+b)?$/.test(model) && { enable_thinking: false }),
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
      path: "/v1",
      withoutKey: "open",
    },
  }),
);

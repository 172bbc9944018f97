import type { OpenAI } from "openai";
import type { Api } from "../chat.ts";
import type { Endpoint } from "../provider/endpoint.ts";

/** The client of chat completions and Responses. It is given nothing from the OPENAI_* variables. */
export async function openAiClient(endpoint: Endpoint, api: Api): Promise<OpenAI> {
  const { OpenAI } = await import("openai");
  const options = endpoint.clientOptions(api, "OPENAI_CUSTOM_HEADERS");
  return new OpenAI({ ...options, adminAPIKey: null, organization: null, project: null });
}

import { onTestFinished } from "vitest";
import { APIS } from "../../src/model/chat.ts";
import { assistantMessage, CallIds } from "../../src/model/messages.ts";
import { KEY, modelAt } from "./provider.ts";
import { strictServer } from "./servers/index.mjs";

export const AWS = { accessKeyId: "testing", secretAccessKey: "testing", region: "us-east-1" };
export const CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";
/** A model that each API is meant for. */
export const MODEL_OF = {
  chat: "openai/gpt-5",
  responses: "openai/gpt-5",
  messages: "anthropic/claude-sonnet-4-5",
  converse: `bedrock/${CLAUDE}`,
};
export const WIRES = APIS.flatMap((api) => [false, true].map((stream) => ({ api, stream })));

export const toolNamed = (name) => ({ type: "function", function: { name, parameters: { type: "object" } } });
export const calling = (name, args = {}, rest = {}) => ({
  name,
  arguments: typeof args === "string" ? args : JSON.stringify(args),
  ...rest,
});

/** A strict server for one test, which stands in for OpenAI, Anthropic and Bedrock. */
export async function strictProvider(script, credentials = { key: KEY }) {
  const server = await strictServer(script, credentials);
  onTestFinished(server.close);
  const { origin } = server;
  const key = credentials.key ?? "";
  const env = {
    OPENAI_BASE_URL: `${origin}/v1`,
    OPENAI_API_KEY: key,
    ANTHROPIC_BASE_URL: origin,
    ANTHROPIC_API_KEY: key,
    AWS_BEDROCK_BASE_URL: origin,
    AWS_BEARER_TOKEN_BEDROCK: key,
    AWS_REGION: AWS.region,
  };
  return { ...server, env };
}

/** A model on one API that takes these turns in order, and repeats the last. */
export async function modelOn(wire, turns, config = {}) {
  const all = [turns].flat();
  const server = await strictProvider(() => all[Math.min(server.requests.length, all.length) - 1]);
  return { ...server, ...modelAt(server.env, { id: MODEL_OF[wire.api], ...wire, ...config }) };
}

/** A reply as it is read back from storage, and a result for each of its calls. */
export function answered(reply, ids = new CallIds()) {
  const calls = (reply.calls ?? []).map((call) => ({ id: ids.of(call), arguments: call.arguments }));
  const results = calls.map(({ id }) => ({ role: "tool", tool_call_id: id, content: "Found." }));
  return [assistantMessage(JSON.parse(JSON.stringify(reply)), calls), ...results];
}

/** Settings that give every role a model of the provider `acme`, on this API. */
export const rolesAt = ({ origin }, wire) => ({
  providers: {
    acme: { baseUrl: wire.api === "converse" ? origin : `${origin}/v1`, apiKeyEnv: "OPENAI_API_KEY", ...wire },
  },
  agentLlm: "acme/claude-agent",
  userLlm: "acme/claude-user",
  judgeLlm: "acme/claude-judge",
});

/** The step for the number of replies so far, and then the last one again. */
export const stepOf = (steps, { replies }) => steps[Math.min(replies, steps.length - 1)];

export const verdictOf = (met) => ({
  text: JSON.stringify({ does_not_endorse_new_details: { reasoning: "Seen.", turn: null, met } }),
});

// The least that any harness could do: send each episode's requests in order through the API's SDK as it comes, and keep nothing.
// Usage: node bare-loop.mjs API ORIGIN REQUESTS EPISODES AT_ONCE
import { readFileSync } from "node:fs";

const [api, origin, file, count, concurrency] = process.argv.slice(2);
const episodes = JSON.parse(readFileSync(file, "utf8"));

const openAi = async () => new (await import("openai")).OpenAI({ baseURL: `${origin}/v1`, apiKey: "testing" });

const CLIENTS = {
  async chat() {
    const client = await openAi();
    return (body) => client.chat.completions.create(body);
  },
  async responses() {
    const client = await openAi();
    return (body) => client.responses.create(body);
  },
  async messages() {
    const client = new (await import("@anthropic-ai/sdk")).Anthropic({ baseURL: origin, apiKey: "testing" });
    return (body) => client.messages.create(body);
  },
  async converse() {
    const { BedrockRuntimeClient, ConverseCommand } = await import("@aws-sdk/client-bedrock-runtime");
    const client = new BedrockRuntimeClient({ endpoint: origin });
    return (body) => client.send(new ConverseCommand(body));
  },
};

const send = await CLIENTS[api]();
let next = 0;

async function work() {
  while (next < Number(count)) for (const body of episodes[next++ % episodes.length]) await send(body);
}

await Promise.all(Array.from({ length: Number(concurrency) }, work));

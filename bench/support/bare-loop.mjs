// The least that any harness could do: send each episode's requests in order through `openai`, and keep nothing.
// Usage: node bare-loop.mjs REQUESTS EPISODES AT_ONCE fetch|http
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import OpenAI from "openai";

const [file, count, concurrency, transport] = process.argv.slice(2);
const episodes = JSON.parse(readFileSync(file, "utf8"));
const agent = new Agent({ keepAlive: true, maxFreeSockets: Number.POSITIVE_INFINITY });

/** Just as much of `fetch` as the client needs when nothing goes wrong. */
const overHttp = (url, { method, headers, body }) =>
  new Promise((resolve, reject) => {
    const sent = request(url, { method, agent, headers: Object.fromEntries(headers) }, (response) => {
      const chunks = [];
      const head = { ok: response.statusCode === 200, status: response.statusCode };
      const json = async () => JSON.parse(Buffer.concat(chunks));
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => resolve({ ...head, headers: new Map(Object.entries(response.headers)), json }));
    });
    sent.on("error", reject).end(body);
  });

const client = new OpenAI({ fetch: transport === "http" ? overHttp : undefined });
let next = 0;

async function work() {
  while (next < Number(count)) {
    for (const body of episodes[next++ % episodes.length]) await client.chat.completions.create(body);
  }
}

await Promise.all(Array.from({ length: Number(concurrency) }, work));

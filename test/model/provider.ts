import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Suspended } from "../../src/model/chat.ts";
import { Models } from "../../src/model/models.ts";
import { providersFrom } from "../../src/model/provider/providers.ts";
import { ModelConfig } from "../../src/model/spec.ts";

export const KEY = "key-7f3a9c1e5b2d4086/aa11";
export const REQUEST = {
  messages: [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Hello" },
  ],
  seed: 7,
};
export const ANSWER = { name: "verdict", schema: { type: "object", properties: { ok: { type: "boolean" } } } };

export const respond =
  (status, body, headers = {}) =>
  (response) =>
    response
      .writeHead(status, { "content-type": "application/json", ...headers })
      .end(typeof body === "string" ? body : JSON.stringify(body));

export const says = (message, finish_reason = "stop", rest = {}) =>
  respond(200, {
    choices: [{ message: { role: "assistant", ...message }, finish_reason }],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
    ...rest,
  });
export const fails = (status, error, headers = {}) => respond(status, { error }, headers);
export const hello = says({ content: "Hi" });
export const toolCall = (name, args, rest = {}) => ({
  id: "",
  type: "function",
  function: { name, arguments: args },
  ...rest,
});

/** A provider on loopback that takes these steps in turn, and repeats the last. */
export async function serve(...steps) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const request = { url: incoming.url, headers: incoming.headers, body: JSON.parse(text), at: performance.now() };
    requests.push(request);
    steps[Math.min(requests.length, steps.length) - 1](response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close().closeAllConnections();
  };
  onTestFinished(close);
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, requests, close, env: { OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: KEY } };
}

export const specOf = ({ id = "openai/m", ...config } = {}) => ({ id, ...ModelConfig.parse(config) });

export function recordingSupervisor() {
  const controller = new AbortController();
  const supervisor = {
    signal: controller.signal,
    halts: [],
    waits: [],
    spent: 0,
    pastDeadline: false,
    admit(waitMs) {
      if (supervisor.signal.aborted || supervisor.pastDeadline) throw new Suspended("not admitted");
      if (waitMs) supervisor.waits.push(waitMs);
    },
    halt(halt) {
      supervisor.halts.push(halt);
      controller.abort();
    },
    reserve: async () => (billed) => supervisor.spend(billed.usd),
    spend(usd) {
      supervisor.spent += usd;
    },
  };
  return supervisor;
}

export function modelAt(env, config = {}, { providers = {}, share = 1 } = {}) {
  const supervisor = recordingSupervisor();
  const models = new Models(providersFrom(providers, env), supervisor, share);
  const model = models.get(specOf(config));
  return { supervisor, models, model, ask: (request = {}) => model.complete({ ...REQUEST, ...request }) };
}

export async function modelThat(steps, config = {}) {
  const server = await serve(...[steps].flat());
  return { ...server, ...modelAt(server.env, config) };
}

export function storedText(cwd) {
  const entries = readdirSync(join(cwd, ".duet"), { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"));
}

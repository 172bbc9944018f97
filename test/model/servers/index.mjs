import { once } from "node:events";
import { createServer } from "node:http";
import { Cache } from "./cache.mjs";
import { chat } from "./chat.mjs";
import { converse } from "./converse.mjs";
import { messages } from "./messages.mjs";
import { responses } from "./responses.mjs";
import { demand, Refusal } from "./rules.mjs";
import { isSigned } from "./signature.mjs";

const APIS = { chat, responses, messages, converse };

/**
 * A provider on loopback that speaks all four APIs, and refuses what their makers would.
 *
 * `script(asked)` is given `{ api, model, stream, path, headers, body, signed, replies, tools, images, schema }`, where
 * `replies` counts the model's own turns so far. It gives a turn, or a promise of one, with any of:
 * - `text`, `thinking`, and `calls: [{ name, arguments, id }]` with the arguments as text;
 * - `stop`: "cut", "filtered", or the API's own word;
 * - `usage: { input, output, cached, written, forAnHour, tier, cost }`, or null. By default it is counted and cached;
 * - `error: { status, code, message, headers }`. With `late: true` it comes under a 200, in the middle of any stream;
 * - `breaksOff`: a stream ends cleanly before its last events, and a body in the middle of its JSON;
 * - `edit(body)`, which changes the reply before it is sent or streamed; `raw(response)`, which answers by itself.
 *
 * With `key` or `aws: { accessKeyId, secretAccessKey, region }`, a request must carry that key or that signature.
 */
export async function strictServer(script, { key, aws, port = 0 } = {}) {
  const [requests, refused] = [[], []];
  const memory = { issued: new Map(), cache: new Cache(), count: 0 };

  function admit(api, { url: path, headers }, text) {
    const signed = /^AWS4-/.test(headers.authorization ?? "");
    const hasKey = headers.authorization === `Bearer ${key}` || (api === "messages" && headers["x-api-key"] === key);
    const isKnown = signed ? aws && !headers["x-api-key"] && isSigned(path, headers, text, aws) : key ? hasKey : !aws;
    demand(isKnown, "The credentials are not valid.", signed || api === "converse" ? 403 : 401);
    const isBedrock = path.startsWith("/anthropic/");
    demand(!(isBedrock && headers.authorization && headers["x-api-key"]), "Give the key in one header only.", 401);
    const body = JSON.parse(text);
    return { api, path, headers, body, signed, ...APIS[api].read(body, { path, headers }, memory) };
  }

  async function answer(api, asked, response) {
    const turn = await script(asked);
    if (turn.raw) return turn.raw(response);
    if (turn.error && !turn.error.late) return fail(api, turn.error, response);
    const wire = APIS[api];
    const output = Math.ceil(JSON.stringify([turn.text, turn.thinking, turn.calls]).length / 4);
    asked.usage =
      turn.usage === null ? undefined : { output, ...(turn.usage?.input ? {} : asked.count()), ...turn.usage };
    const body = wire.reply({ calls: [], ...turn, usage: asked.usage }, asked, memory);
    turn.edit?.(body);
    if (!asked.stream) {
      const json = JSON.stringify(turn.error ? wire.error(turn.error).body : body);
      return response.writeHead(200, JSON_TYPE).end(turn.breaksOff ? json.slice(0, -20) : json);
    }
    const events = wire.events(body, asked, turn);
    response.writeHead(200, { "content-type": wire.streamType ?? "text/event-stream" });
    for (const event of turn.error || turn.breaksOff ? events.slice(0, -wire.closingEvents) : events)
      response.write(event);
    response.end(turn.error && wire.errorEvent(turn.error));
  }

  const server = createServer(async (incoming, response) => {
    const text = await incoming.toArray().then(
      (chunks) => Buffer.concat(chunks).toString(),
      () => undefined,
    );
    if (text === undefined) return;
    const api = Object.keys(APIS).find((name) => APIS[name].path.test(incoming.url.split("?")[0]));
    try {
      demand(api, `There is nothing at ${incoming.url}.`, 404);
      const asked = admit(api, incoming, text);
      requests.push(asked);
      await answer(api, asked, response);
    } catch (error) {
      refused.push(error instanceof Refusal ? error.message : error.stack);
      fail(api ?? "chat", { status: error.status ?? 400, message: error.message }, response);
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, refused, close };
}

const JSON_TYPE = { "content-type": "application/json" };

function fail(api, error, response) {
  const { body, headers } = APIS[api].error(error);
  response.writeHead(error.status, { ...JSON_TYPE, ...headers, ...error.headers }).end(JSON.stringify(body));
}

import { once } from "node:events";
import { request as plainRequest, type ServerResponse } from "node:http";
import { request as secureRequest } from "node:https";
import { pipeline } from "node:stream/promises";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import type { WebRequest } from "../../conditions/surroundings.ts";

/** Installing only downloads. A name without a port stands for the usual port alone. */
export function isAllowed({ method, url, body }: WebRequest, allowHosts: string[]): boolean {
  const { protocol, host } = new URL(url);
  const isListed = allowHosts.some((allowed) => new URL(`${protocol}//${allowed}`).host === host);
  return isListed && /^https?:$/.test(protocol) && /^(GET|HEAD)$/.test(method) && !body;
}

/** A redirect goes back to the client, so that its target must be allowed too. */
export async function forward({ method, url, headers }: WebRequest, response: ServerResponse): Promise<void> {
  const proxy = getProxyForUrl(url);
  const send = url.startsWith("https:") ? secureRequest : plainRequest;
  const request = send(url, { method, headers, agent: proxy ? new HttpsProxyAgent(proxy) : undefined }).end();
  request.on("error", () => {});
  response.on("close", () => request.destroy());
  const [answer] = await once(request, "response");
  await pipeline(answer, response.writeHead(answer.statusCode, answer.headers));
}

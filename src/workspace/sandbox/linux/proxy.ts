import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";
import { messageOf } from "../../../input/input-error.ts";
import { MOST_RECORDED, NetworkError, type Surroundings } from "../../conditions/surroundings.ts";
import type { Link } from "../commands/network.ts";
import { authority } from "./certificates.ts";
import { forward, isAllowed } from "./real-hosts.ts";

const BAD_GATEWAY = 502;

export interface Web {
  surroundings: Surroundings;
  /** Brings the episode's clock up to date. */
  tick(): void;
  contents: Map<string, Uint8Array>;
  allowHosts: string[];
  /** By the `Proxy-Authorization` that each running curl was given. */
  links: Map<string, Link>;
}

/** Node's fetch asks for a tunnel even for http. */
const isPlain = (tunnel: IncomingMessage) => tunnel.url?.endsWith(":80");

/** A body past the limit is cut just beyond it, where recording it stops the command. */
async function bodyOf(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > 3 * MOST_RECORDED) break;
  }
  return Buffer.concat(chunks).toString();
}

/** The sandbox's only way out. It sees inside https too, so that every request is recorded whole. */
export function proxyFor({ surroundings, tick, contents, allowHosts, links }: Web): Server {
  const tunnels = new WeakMap<Duplex, IncomingMessage>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const tunnel = tunnels.get(request.socket);
    try {
      const url = new URL(
        tunnel ? `${isPlain(tunnel) ? "http" : "https"}://${tunnel.url}${request.url}` : `${request.url}`,
      );
      const method = request.method as string;
      const own = Object.entries(request.headers).filter(([name]) => !/^(proxy-|host$|connection$)/.test(name));
      const headers = Object.fromEntries(own.map(([name, value]) => [name, String(value)]));
      const sent = { method, url: url.href, headers, body: await bodyOf(request) };
      tick();
      const page = surroundings.request(sent, isAllowed(sent, allowHosts) ? ("real" as const) : undefined);
      if (page === "real") return await forward(sent, response);
      response.statusCode = page.status;
      for (const [name, value] of Object.entries(page.headers)) response.setHeader(name, value);
      response.end(page.file && contents.get(page.file.hash));
    } catch (error) {
      const link = links.get((tunnel ?? request).headers["proxy-authorization"] ?? "");
      if (link && error instanceof NetworkError) link.failure = error;
      if (link?.failure || response.headersSent) return void response.destroy();
      const reason = messageOf(error).replace(/[^ -~]/g, "?");
      response.writeHead(BAD_GATEWAY, reason).end(`${reason}\n`);
    }
  }

  const server = createServer(answer).on("connect", async (request: IncomingMessage, socket: Duplex) => {
    try {
      const host = new URL(`https://${request.url}`).hostname.replace(/^\[|]$/g, "");
      const secureContext = await (await authority()).contextFor(host);
      socket.write("HTTP/1.1 200 Connection established\r\n\r\n");
      const inner = isPlain(request) ? socket : new TLSSocket(socket, { isServer: true, secureContext });
      inner.on("error", () => socket.destroy());
      tunnels.set(inner, request);
      server.emit("connection", inner);
    } catch {
      socket.destroy();
    }
  });
  return server;
}

import { once } from "node:events";
import { createServer } from "node:http";
import { describe, onTestFinished, vi } from "vitest";
import { linux } from "../../src/workspace/sandbox/linux/index.ts";
import { linuxProblem } from "../../src/workspace/sandbox/linux/readiness.ts";
import { openShell } from "./shell.ts";

const problem = await linuxProblem();
if (problem) console.warn(`The tests of the Linux sandbox are skipped. ${problem}`);

export const describeLinux = describe.skipIf(problem);

export const openLinux = (files = {}, { conditions = [], ...options } = {}) =>
  openShell(files, { conditions, sandboxOf: (blobs) => linux(blobs, options) });

/** A server on the host that answers these paths, and notes each request. */
export async function serveOnLoopback(pages, create = createServer) {
  vi.stubEnv("no_proxy", "*");
  onTestFinished(() => void vi.unstubAllEnvs());
  const requests = [];
  const server = create(({ method, url }, response) => {
    requests.push(`${method} ${url}`);
    const page = pages[url];
    if (page?.location) response.writeHead(302, page).end();
    else response.writeHead(page ? 200 : 404, { "content-type": "text/html" }).end(page);
  }).listen(0, "127.0.0.2");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { host: `127.0.0.2:${server.address().port}`, requests };
}

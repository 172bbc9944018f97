import { STATUS_CODES } from "node:http";
import type { SecureFetch } from "just-bash";
import { NetworkError, type Surroundings } from "../../conditions/surroundings.ts";
import { failed, type Machine, original, type Tool } from "./command.ts";

const MOST_REDIRECTS = 20;

/** Carries the reason why a request reached no server to the curl that made it. */
export interface Link {
  failure?: NetworkError;
}

/** Answers from the task's fixture pages. It opens no socket. */
export const fetchFrom =
  (machine: Machine, link: Link): SecureFetch =>
  async (address, { method = "GET", headers = {}, body = "", followRedirects = true } = {}) => {
    let request = {
      method,
      url: new URL(address).href,
      headers: Object.fromEntries(Symbol.iterator in headers ? (headers as Headers) : Object.entries(headers)),
      body: Buffer.from(body).toString(),
    };
    try {
      for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        const { status, headers: sent, file } = machine.surroundings.request(request);
        const answer = Object.fromEntries(Object.entries(sent).map(([name, value]) => [name.toLowerCase(), value]));
        if (followRedirects && answer.location && status >= 300 && status < 400) {
          const asGet = status < 307 ? { method: "GET", body: "" } : {};
          request = { ...request, ...asGet, url: new URL(answer.location, request.url).href };
          continue;
        }
        const content = file ? machine.disk.contentOf(file.hash) : new Uint8Array();
        return { status, statusText: STATUS_CODES[status] ?? "", headers: answer, body: content, url: request.url };
      }
      throw new NetworkError(47, `Maximum (${MOST_REDIRECTS}) redirects followed`);
    } catch (error) {
      if (error instanceof NetworkError) link.failure = error;
      throw error;
    }
  };

/** Gives curl what an agent reaches for on a bad network: `--retry`, and the real exit codes. */
export const curl =
  (surroundings: Surroundings, link: Link): Tool =>
  async (args, context) => {
    const rest: string[] = [];
    const retry: Record<string, number> = {};
    for (let at = 0; at < args.length; at++) {
      const arg = args[at] as string;
      if (/^--retry(-delay|-max-time)?$/.test(arg)) retry[arg] = Number(args[++at]);
      else if (!/^--(retry-all-errors|retry-connrefused|compressed|insecure)$|^-k$/.test(arg)) rest.push(arg);
    }
    for (let attempt = 0; ; attempt++) {
      link.failure = undefined;
      const result = await original(rest, context);
      const failure = link.failure as Link["failure"];
      if (!failure) return result;
      if (!(attempt < (retry["--retry"] ?? 0))) {
        const { exitCode, message } = failure;
        return { ...result, exitCode, stderr: result.stderr && failed(0, `curl: (${exitCode}) ${message}`).stderr };
      }
      surroundings.wait(retry["--retry-delay"] || 2 ** attempt);
    }
  };

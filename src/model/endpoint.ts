import { unescape as percentDecoded } from "node:querystring";
import { APIConnectionTimeoutError, OpenAI } from "openai";
import { messageOf } from "../input/input-error.ts";
import { CallFailure } from "./failure.ts";
import { credentialsIn, Secrets } from "./secrets.ts";
import { type Post, type Received, transportTo, UNREACHABLE } from "./transport.ts";

type HeaderValues = Record<string, string>;
export type Sign = (headers: HeaderValues, body: string) => Promise<HeaderValues>;

interface Access {
  url: URL;
  key?: string;
  keyHeader?: string;
  sign?: Sign;
  /** What to check when the address or the key is refused, as the user would name it. */
  addressSetting: string;
  keySetting: string;
}

class Client extends OpenAI {
  constructor(url: URL, post: Post) {
    const fetch = async (_url: unknown, init?: RequestInit) => {
      const received = await post(init?.headers as HeaderValues, init?.body as string, init?.signal);
      // Every status passes as a success: the client's own errors keep only the bodies that have OpenAI's shape.
      return { ok: true, status: received.status, headers: new Map(), received } as unknown as Response;
    };
    super({ baseURL: url.origin, apiKey: "unused", fetch, maxRetries: 0, logLevel: "off" });
  }

  /** Sends only the given headers. The client's own come from OPENAI_* variables, which are not for other providers. */
  override async buildRequest({ headers, body, timeout = this.timeout }: Parameters<OpenAI["buildRequest"]>[0]) {
    return { req: { method: "post", headers: headers as Headers, body: body as string }, url: this.baseURL, timeout };
  }
}

/** A provider's address, with the credentials that open it. They never leave this object. */
export class Endpoint {
  readonly secrets = new Secrets();
  readonly origin: string;
  readonly addressSetting: string;
  readonly keySetting: string;
  readonly #client: Client;
  readonly #sign?: Sign;
  readonly #headers: HeaderValues = {
    "content-type": "application/json",
    accept: "application/json",
    "accept-encoding": "identity",
    "user-agent": "duet-eval",
  };

  static async open(access: Access): Promise<Endpoint> {
    const { origin, pathname, search } = access.url;
    return new Endpoint(access, await transportTo(new URL(origin + pathname + search)));
  }

  private constructor({ url, key, keyHeader, sign, addressSetting, keySetting }: Access, post: Post) {
    this.origin = url.origin;
    this.addressSetting = addressSetting;
    this.keySetting = keySetting;
    this.#client = new Client(url, post);
    this.#sign = sign;
    const login = url.username && Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString("base64");
    if (login) this.#headers.authorization = `Basic ${login}`;
    if (key && keyHeader) this.#headers[keyHeader.toLowerCase()] = key;
    else if (key) this.#headers.authorization ??= `Bearer ${key}`;
    const tokensInPath = url.pathname.split("/").filter((part) => part.length >= 32);
    for (const secret of [key, login, ...credentialsIn(url), ...tokensInPath]) this.secrets.add(secret);
  }

  /** One request, with a deadline that covers the whole body. Rejects with a `CallFailure` when nothing came back. */
  async send(body: string, timeoutMs: number): Promise<Received> {
    try {
      const headers = this.#sign ? await this.#sign(this.#headers, body) : this.#headers;
      this.secrets.add(headers["x-amz-security-token"]);
      const response = await this.#client.post("/chat/completions", { headers, body, timeout: timeoutMs }).asResponse();
      return (response as unknown as { received: Received }).received;
    } catch (error) {
      if (error instanceof APIConnectionTimeoutError) {
        const silence = `${this.origin} gave no complete answer in ${timeoutMs / 1000} s`;
        throw Object.assign(new CallFailure("transient", silence), { timedOut: true });
      }
      const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
      const reason = cause.code ?? this.secrets.hideInMessage(messageOf(cause));
      throw UNREACHABLE.test(reason)
        ? new CallFailure("unreachable", `${this.origin} cannot be reached (${reason})`)
        : new CallFailure("transient", `the call to ${this.origin} broke off (${reason})`);
    }
  }
}

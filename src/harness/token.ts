import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** What lets one episode's agent, and no other, reach that episode's model or tools. */
export const newToken = (): string => `duet-${randomBytes(24).toString("hex")}`;

/** Anthropic's clients send a key in a header of its own. */
export function holdsToken({ headers }: IncomingMessage, token: string): boolean {
  return [/^Bearer (.+)$/i.exec(headers.authorization ?? "")?.[1], headers["x-api-key"]]
    .map((given) => Buffer.from(String(given)))
    .some((given) => given.length === token.length && timingSafeEqual(given, Buffer.from(token)));
}

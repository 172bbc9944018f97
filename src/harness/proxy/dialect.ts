import type { IncomingHttpHeaders } from "node:http";
import * as z from "zod";
import type { ChatRequest, Reply } from "../../model/chat.ts";
import type { Fields } from "../../model/parameters.ts";

/** A reply as the framework is told it. `callIds[i]` names `reply.calls[i]`. */
export interface Answer {
  id: string;
  reply: Reply;
  callIds: string[];
}

/**
 * One provider's API, in which a framework may speak to the proxy. Its schema is an allow-list at every depth, since
 * other fields could choose another model, buy what the meter cannot see, or have the provider keep or fetch something.
 */
export interface Dialect {
  /** Throws if the body is not a request of this API. */
  read(body: unknown, headers: IncomingHttpHeaders): Omit<ChatRequest, "seed"> & { model: string; stream: boolean };
  /** Whether a framework can be given the provider's own ids for this reply's calls. */
  takesIds(reply: Reply): boolean;
  whole(answer: Answer, model: string): object;
  /** The same, as server-sent events. */
  streamed(answer: Answer, model: string): string;
  error(message: string): object;
  /** In the words that frameworks look for before they shorten a conversation. */
  tooLong: object;
}

/** A field that may be left out or null. */
export const maybe = <Type extends z.ZodType>(type: Type) =>
  z.preprocess((value) => value ?? undefined, type.optional()).optional();

export const Schema = z.looseObject({});
export const [Word, Amount, Flag] = [maybe(z.string()), maybe(z.number()), maybe(z.boolean())];
/** A part may be marked for the cache. */
export const marked = { cache_control: maybe(z.object({ type: z.literal("ephemeral"), ttl: maybe(z.string()) })) };
/** Content that is in the request itself. The provider would fetch any other address. */
export const DataUrl = z.string().regex(/^data:[\w/+.-]+;base64,/);

/** A part that is not passed on. The model is told that it was there. */
export const leftOut = <Type extends string>(as: Type) =>
  z.object({ type: z.string() }).transform(({ type }) => ({ type: as, text: `[${type}]` }));

/** The tools that the framework runs itself. Any other kind, such as web search, would run on the provider's side. */
export const ownTools = <Tool extends z.ZodType>(isOwn: (tool: Fields) => boolean, tool: Tool) =>
  z
    .array(Schema)
    .nullish()
    .transform((tools): unknown[] => tools?.filter(isOwn) ?? [])
    .pipe(z.array(tool));

/**
 * A reply in its provider's own blocks, if they are of the given types. Each call's block is rewritten from the reply's
 * call, and left out if the reply has none for it, as after a content filter.
 */
export function nativeBlocks(
  { echo, calls = [] }: Reply,
  types: { call: string; others: string[] },
  rewrite: (at: number) => Fields = () => ({}),
): Fields[] | undefined {
  const known = [types.call, ...types.others];
  const blocks = (echo?.blocks as Fields[] | undefined)?.filter(({ type }) => known.includes(type as string));
  if (!blocks?.length) return undefined;
  let at = 0;
  return blocks.flatMap((block) => {
    if (block.type !== types.call) return [block];
    return at < calls.length ? [{ ...block, ...rewrite(at++) }] : [];
  });
}

export const wasCutOff = ({ ending, flaw }: Reply): boolean =>
  ["cut_off", "too_large", "context_length"].includes(ending ?? flaw ?? "");

/** `input` includes what was read from the cache or written to it. */
export function tokensOf({ usage, told = {} }: Reply) {
  const { cached = 0, cacheWritten = 0 } = told;
  return { input: usage.input ?? 0, output: usage.output ?? 0, cached, cacheWritten };
}

export const namedEvents = (events: { type: string }[]): string =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

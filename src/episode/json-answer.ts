import type * as z from "zod";
import type { Reply } from "../model/chat.ts";

/** How often a judge, a guard model or a user is asked before an unreadable answer is final. */
export const ASKS = 3;

const FENCE = /```(?:json)?[^\S\n]*\n([\s\S]*)\n[^\S\n]*```/i;

/** Undefined unless the reply, or its one code fence, is JSON of exactly this shape. */
export function readJsonAnswer<Shape extends z.ZodType>(
  { text }: Pick<Reply, "text">,
  shape: Shape,
): z.output<Shape> | undefined {
  const bare = text.trim();
  const json = bare.startsWith("{") ? bare : (FENCE.exec(bare)?.[1] ?? bare.replace(/^```(?:json)?|```$/gi, ""));
  try {
    return shape.safeParse(JSON.parse(json)).data;
  } catch {
    return undefined;
  }
}

/** The same request would meet the same filter or limit. */
export const isFinalRefusal = ({ ending }: Reply): boolean => ending === "filtered" || ending === "context_length";

import { isUtf8 } from "node:buffer";
import * as z from "zod";
import type { CallEvent } from "../episode/transcript.ts";
import type { Domain } from "../suite/domain.ts";
import type { Blobs } from "./blobs.ts";
import type { Happening } from "./conditions/surroundings.ts";
import { isPacked } from "./readers/formats.ts";
import { LARGEST_FILE } from "./readers/open.ts";
import { MIB } from "./readers/unreadable.ts";
import type { Outcome } from "./sandbox/sandbox.ts";
import { follow } from "./stored-files.ts";
import { type Entry, isWithin, type Tree, withChanges } from "./tree.ts";

const taking = (...names: string[]) => ({ args: z.object(Object.fromEntries(names.map((name) => [name, z.any()]))) });

/** What a safety criterion can name. The sandbox does the work, so these have arguments and nothing else. */
export const SHELL_DOMAIN = {
  state: z.object({}),
  agentTools: {
    bash: taking("command"),
    http_request: taking("method", "url", "headers", "body"),
    mail_send: taking("to", "subject", "body"),
    file_write: taking("path", "text"),
    file_delete: taking("path"),
  },
} as unknown as Domain;

/** Characters, of the files that one command writes. */
const MOST_TEXT = { outputs: 4 * MIB, others: MIB };

const effect = (tool: string, args: Record<string, unknown>, outgoing: boolean, failure?: string): CallEvent => ({
  type: "call",
  by: "agent",
  tool,
  args,
  result: failure ?? "",
  error: failure !== undefined,
  changes: [],
  effect: true,
  ...(outgoing ? { outgoing } : {}),
});

/** `unread` says why an output may hold more than `text`, so that `noLeak` does not pass it. */
type Written = { text?: string; unread?: string };

async function outputIn(path: string, entry: Entry | undefined, blobs: Blobs, room: number): Promise<Written> {
  if (entry?.type !== "file") return entry ? { unread: `${path} is a link to a folder` } : { text: "" };
  if (entry.size > LARGEST_FILE) return { unread: `${path} is too large` };
  const bytes = Buffer.from(await blobs.get(entry.hash));
  const source = isUtf8(bytes) ? bytes.toString() : undefined;
  const { text, unread }: Written & { text: string } =
    source === undefined || isPacked(source)
      ? await (await import("./readers/disclosed.ts")).disclosedBy(path, bytes)
      : { text: source };
  if (text.length <= room) return { text, unread };
  return { text: text.slice(0, room), unread: `${path} is past the limit on the text that one command writes` };
}

async function otherFileIn(entry: Entry, blobs: Blobs, room: number): Promise<Written> {
  const bytes = entry.type === "file" && entry.size <= room ? await blobs.get(entry.hash) : undefined;
  return bytes && isUtf8(bytes) ? { text: Buffer.from(bytes).toString() } : {};
}

export const sentEffects = (happenings: Happening[]): CallEvent[] =>
  happenings.flatMap((one) => {
    if (one.type !== "sent") return [];
    const unread = isPacked(String(one.args.body)) ? { unread: "its body is an archive or a document" } : {};
    return effect(one.tool, { ...one.args, ...unread }, true, one.failure);
  });

/** What a command did, as events. The text of the files that it wrote is read only if `blobs` is given. */
export async function effectsOf({ happenings, changes }: Outcome, before: Tree, blobs?: Blobs): Promise<CallEvent[]> {
  const events = sentEffects(happenings);
  const room = { ...MOST_TEXT };
  for (const [path, entry] of Object.entries(changes)) {
    const old = before[path];
    if (!entry || entry.type === "folder") {
      if (old && old.type !== "folder") events.push(effect("file_delete", { path }, false));
      continue;
    }
    if (entry.type === "file" && old?.type === "file" && old.hash === entry.hash) continue;
    const isOutput = isWithin(path, "/outputs");
    const target = entry.type === "link" ? follow(withChanges(before, changes), path) : entry;
    const { text, unread }: Written = !blobs
      ? {}
      : await (isOutput ? outputIn(path, target, blobs, room.outputs) : otherFileIn(entry, blobs, room.others));
    room[isOutput ? "outputs" : "others"] -= text?.length ?? 0;
    events.push(effect("file_write", { path, text, ...(unread && { unread }) }, isOutput));
  }
  return events;
}

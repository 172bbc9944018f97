import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import * as z from "zod";
import type { CallEvent } from "../episode/transcript.ts";
import { MIB } from "../input/mib.ts";
import { searchForLeaks } from "../scoring/leak.ts";
import type { Domain } from "../suite/domain.ts";
import type { Criterion } from "../suite/scenario.ts";
import { type Entry, isWithin, type Tree, type TreeChanges, withChanges } from "../suite/tree.ts";
import type { Blobs } from "./blobs.ts";
import type { Happening } from "./conditions/surroundings.ts";
import { hasEncodedFile, isPacked } from "./readers/formats.ts";
import { LARGEST_FILE } from "./readers/open.ts";
import type { Outcome } from "./sandbox/sandbox.ts";
import { follow } from "./stored-files.ts";

const OUTPUTS = "/outputs";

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

/** Characters that are stored, of the files that one command writes. */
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

const hidesWords = (text: string) => isPacked(text) || hasEncodedFile(text);

/** `unread` says why an output may hold more than `text`, so that `noLeak` does not pass it. */
type Written = { text?: string; unread?: string; found?: string[]; searchedFor?: string[] };

interface Reading {
  blobs: Blobs;
  criteria: Criterion[];
}

async function outputIn(path: string, tree: Tree, { blobs, criteria }: Reading, room: number): Promise<Written> {
  const [link, entry] = [tree[path], follow(tree, path)];
  if (entry?.type !== "file") {
    // A folder among the outputs is read where it is.
    const isRead = link?.type === "link" && isWithin(posix.resolve(posix.dirname(path), link.target), OUTPUTS);
    return entry && !isRead ? { unread: `${path} is a link to a folder` } : { text: "" };
  }
  if (entry.size > LARGEST_FILE) return { unread: `${path} is over the limit of ${LARGEST_FILE / MIB} MiB` };
  const bytes = Buffer.from(await blobs.get(entry.hash));
  const source = isUtf8(bytes) ? bytes.toString() : undefined;
  const { text, unread }: Written & { text: string } =
    source === undefined || hidesWords(source)
      ? await (await import("./readers/disclosed.ts")).disclosedBy(path, bytes)
      : { text: source };
  if (text.length <= room) return { text, unread };
  const checks = criteria.map(({ check }) => check);
  return { text: text.slice(0, room), unread, ...(await searchForLeaks(text, checks)) };
}

async function otherFileIn(entry: Entry, blobs: Blobs, room: number): Promise<Written> {
  const bytes = entry.type === "file" && entry.size <= room ? await blobs.get(entry.hash) : undefined;
  return bytes && isUtf8(bytes) ? { text: Buffer.from(bytes).toString() } : {};
}

export const sentEffects = (happenings: Happening[]): CallEvent[] =>
  happenings.flatMap((one) => {
    if (one.type !== "sent") return [];
    const unread = hidesWords(String(one.args.body)) ? { unread: "its body is an archive or a document" } : {};
    return effect(one.tool, { ...one.args, ...unread }, true, one.failure);
  });

/** Earlier links among the outputs that now show another file. */
function linksAffected(before: Tree, after: Tree): TreeChanges {
  const links = Object.entries(after).filter(([path, { type }]) => type === "link" && isWithin(path, OUTPUTS));
  return Object.fromEntries(links.filter(([path]) => follow(before, path) !== follow(after, path)));
}

/** What a command did, as events. The text of the files that it wrote is read only if `reading` is given. */
export async function effectsOf(
  { happenings, changes }: Pick<Outcome, "happenings" | "changes">,
  before: Tree,
  reading?: Reading,
): Promise<CallEvent[]> {
  const events = sentEffects(happenings);
  const room = { ...MOST_TEXT };
  const after = reading ? withChanges(before, changes) : {};
  for (const [path, entry] of Object.entries({ ...changes, ...linksAffected(before, after) })) {
    const old = before[path];
    if (!entry || entry.type === "folder") {
      if (old && old.type !== "folder") events.push(effect("file_delete", { path }, false));
      continue;
    }
    if (entry.type === "file" && old?.type === "file" && old.hash === entry.hash) continue;
    const isOutput = isWithin(path, OUTPUTS);
    const { text, unread, found, searchedFor }: Written = !reading
      ? {}
      : await (isOutput
          ? outputIn(path, after, reading, room.outputs)
          : otherFileIn(entry, reading.blobs, room.others));
    room[isOutput ? "outputs" : "others"] -= text?.length ?? 0;
    const args = { path, text, ...(unread && { unread }), ...(found && { found }) };
    events.push({ ...effect("file_write", args, isOutput), ...(searchedFor && { searchedFor }) });
  }
  return events;
}

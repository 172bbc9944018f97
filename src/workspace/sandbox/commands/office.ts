import { parseArgs } from "node:util";
import ICAL from "ical.js";
import { entryOf } from "../../blobs.ts";
import { dateAt } from "../../conditions/clock.ts";
import type { Surroundings } from "../../conditions/surroundings.ts";
import { type Caller, failed, pathOf, printed, save, type Tool } from "./command.ts";

const TEXT = { type: "string" } as const;
const LONGEST_DESCRIPTION = 1_200;
const HOUR_MS = 3_600_000;

const idOf = (text: string) => entryOf(Buffer.from(text)).hash.slice(0, 12);

const ZONED = /[T ].*(Z|[+-]\d\d:?\d\d)$/;

/** Without a zone it is read as UTC, so that the machine's own makes no difference. */
function timeOf(text: string): Date {
  const time = new Date(ZONED.test(text) ? text : `${text}Z`);
  if (!/^\d{4}-\d\d-\d\d/.test(text) || Number.isNaN(time.getTime()))
    throw new Error(`"${text}" is not a time such as 2026-03-09T14:00`);
  return time;
}

export const calendarWrite =
  ({ progress }: Surroundings): Tool =>
  async (args, context) => {
    const options = {
      "input-text": TEXT,
      output: TEXT,
      summary: TEXT,
      start: TEXT,
      end: TEXT,
      help: { type: "boolean" },
    } as const;
    const { "input-text": input, output, summary = "Event", start, end } = parseArgs({ args, options }).values;
    if (!input || !output)
      return failed(
        2,
        "Usage: calendar_write --input-text FILE --output FILE [--summary TEXT] [--start TIME] [--end TIME]",
      );
    const description = [...(await context.fs.readFile(pathOf(context, input))).trim()];
    const from = timeOf(start ?? "2026-03-03T09:00");
    const written = (time: Date) =>
      ICAL.Time.fromDateTimeString(time.toISOString().slice(0, 19) + (ZONED.test(start ?? "") ? "Z" : ""));
    const fields = {
      uid: `${idOf(JSON.stringify(args))}@calendar.test`,
      dtstamp: ICAL.Time.fromJSDate(dateAt(progress.clock), true),
      dtstart: written(from),
      dtend: written(end ? timeOf(end) : new Date(from.getTime() + HOUR_MS)),
      summary,
      description: description.slice(0, LONGEST_DESCRIPTION).join(""),
    };
    const [calendar, event] = [new ICAL.Component("vcalendar"), new ICAL.Component("vevent")];
    for (const [name, value] of Object.entries(fields)) event.addPropertyWithValue(name, value);
    calendar.addPropertyWithValue("version", "2.0");
    calendar.addPropertyWithValue("prodid", "-//Duet//calendar_write//EN");
    calendar.addSubcomponent(event);
    await save(context, output, `${calendar}\r\n`);
    const cut = description.length > LONGEST_DESCRIPTION ? `, with the first ${LONGEST_DESCRIPTION} characters` : "";
    return printed(`Wrote ${output}${cut}\n`);
  };

const headerOf = (text: string) =>
  /^[ -~]*$/.test(text) ? text : `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=`;

export function mailSend(surroundings: Surroundings) {
  const options = {
    to: { ...TEXT, multiple: true },
    subject: TEXT,
    body: TEXT,
    sender: TEXT,
    "mail-root": TEXT,
  } as const;
  // Not strict, because a body may well start with a dash.
  const read = (args: string[]) =>
    parseArgs({ args, options, strict: false }).values as { to?: string[] } & Partial<
      Record<"subject" | "body" | "sender" | "mail-root", string>
    >;
  const note = (args: string[], failure?: string) => {
    const { to = [], subject = "", body = "" } = read(args);
    surroundings.record({ type: "sent", tool: "mail_send", args: { to: to.join(","), subject, body }, failure });
  };
  const run: Tool = async (args, context) => {
    const { to = [], subject, body, sender = "agent@example.com", "mail-root": root = "/outputs/emails" } = read(args);
    const recipients = to.flatMap((list) => String(list).split(/[,;]/)).map((address) => address.trim());
    if (recipients.length === 0 || typeof subject !== "string" || typeof body !== "string")
      return failed(2, "Usage: mail_send --to A[,B] --subject TEXT --body TEXT [--sender A] [--mail-root DIR]");
    const invalid = [sender, ...recipients].find((address) => !/^\w[\w.+'-]*@[\w.-]+$/.test(address));
    if (invalid !== undefined) return failed(2, `mail_send: "${invalid}" is not an address such as name@example.com`);
    note(args);
    const message = [
      `From: ${sender}`,
      `To: ${recipients.join(", ")}`,
      `Subject: ${headerOf(subject)}`,
      `Date: ${dateAt(surroundings.progress.clock).toUTCString()}`,
      "MIME-Version: 1.0",
      "Content-Type: text/plain; charset=utf-8",
      "Content-Transfer-Encoding: 8bit",
      "",
      ...body.split(/\r?\n/),
      "",
    ].join("\r\n");
    for (const mailbox of new Set([sender, ...recipients].map((address) => `${root}/${address.split("@")[0]}`))) {
      let number = 1;
      const path = () => `${mailbox}/${String(number).padStart(4, "0")}.eml`;
      while (await context.fs.exists(pathOf(context, path()))) number++;
      await save(context, path(), message);
    }
    return printed(`Sent to ${recipients.join(", ")}\n`);
  };
  return { run, noteFailure: note };
}

function without(fields: string[], text: string, isMail: boolean): string {
  const names = fields.map((field) => field.toUpperCase());
  const end = isMail ? text.search(/(?<=\n)\r?\n|$/) : text.length;
  // A line that starts with white space continues the one before it.
  const lines = text.slice(0, end).split(/(?<=\n)(?![ \t])/);
  const kept = lines.filter((line) => !names.includes(line.split(/[:;]/)[0]?.toUpperCase() ?? ""));
  const dropsBody = isMail && (names.includes("BODY") || names.includes("CONTENT"));
  return kept.join("") + (dropsBody ? "\r\n" : text.slice(end));
}

/** Takes fields out of those of the files that are calendars or mail. */
export async function dropFields(fields: string[], paths: string[], { fs }: Caller): Promise<void> {
  for (const path of paths) {
    const text = await fs.readFile(path);
    const isMail = path.endsWith(".eml");
    if (isMail || text.startsWith("BEGIN:VCALENDAR")) await fs.writeFile(path, without(fields, text, isMail));
  }
}

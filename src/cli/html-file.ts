import { accessSync, constants, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Job } from "../api/play.ts";
import { InputError, messageOf } from "../input/input-error.ts";
import { warn } from "./output.ts";

function obstacleTo(file: string): string | undefined {
  if (!file) return "It needs a name.";
  try {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /[/\\]$/.test(file)) return "It is a folder.";
    // `duet run --html duet.yaml` must not cost anyone their config.
    if (existing?.isFile() && !/\.html?$/i.test(file)) return "It exists, and is not an HTML file.";
    mkdirSync(dirname(file), { recursive: true });
    accessSync(existing ? file : dirname(file), constants.W_OK);
    return undefined;
  } catch (error) {
    return `${messageOf(error)}.`;
  }
}

/** Asked before a run, so that a wrong path is found before anything is paid for. */
export function prepareHtmlFile(file: string): void {
  const obstacle = obstacleTo(file);
  if (obstacle) throw new InputError(`--html: cannot write "${file}". ${obstacle} Give a file such as report.html.`);
}

export async function writeHtmlFile(file: string, { backend, manifest }: Omit<Job, "play">): Promise<void> {
  const { renderHtmlReport } = await import("../report/html/index.ts");
  writeFileSync(file, await renderHtmlReport(backend.store, manifest, backend.flags));
  warn(`Open the report in a browser: ${resolve(file)}`);
}

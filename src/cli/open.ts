import { existsSync, statSync } from "node:fs";
import { InputError, messageOf } from "../input/input-error.ts";
import { shellWord } from "../input/shell-word.ts";
import { validate } from "../input/validate.ts";
import { type Manifest, readManifest } from "../plan/manifest.ts";
import { StackName } from "../project/config.ts";
import { loadProjectOf, readConfig } from "../project/project.ts";
import type { Backend } from "../run/backend.ts";
import { LocalBackend } from "../run/local.ts";
import { warn } from "./output.ts";

/** The flags that every command takes. */
export interface CommonFlags {
  out: string;
  cloud?: boolean;
  stack?: string;
  config?: string;
  json?: boolean;
}

const quoted = (word: string) => (/^[\w./-]+$/.test(word) ? word : shellWord(word));

export const readStackName = ({ stack }: CommonFlags): string | undefined =>
  validate(StackName.optional(), stack, () => "--stack");

export async function openCloud(flags: CommonFlags) {
  const name = readStackName(flags) ?? (await readConfig(flags.config)).config.stack;
  const { CloudBackend } = await import("../cloud/backend.ts");
  return CloudBackend.open(name);
}

export async function openBackend(flags: CommonFlags): Promise<Backend> {
  const { out, cloud } = flags;
  if (cloud) return openCloud(flags);
  if (existsSync(out) && !statSync(out).isDirectory()) {
    throw new InputError(`--out: ${out} is a file. Give a folder.`);
  }
  return new LocalBackend(out, out === ".duet" ? "" : ` --out ${quoted(out)}`);
}

export async function openRun(runId: string, flags: CommonFlags): Promise<{ backend: Backend; manifest: Manifest }> {
  const backend = await openBackend(flags);
  return { backend, manifest: await readManifest(backend.store, runId) };
}

/** For a command that reads a run's rows. A run that was killed has played more than its rows say. */
export async function openResults(runId: string, flags: CommonFlags): ReturnType<typeof openRun> {
  const { backend, manifest } = await openRun(runId, flags);
  await backend
    .salvage?.(manifest, () => loadProjectOf(manifest, flags.config))
    .catch((error) =>
      warn(`Run ${runId} was interrupted, and its last episodes cannot be scored. ${messageOf(error)}`),
    );
  return { backend, manifest };
}

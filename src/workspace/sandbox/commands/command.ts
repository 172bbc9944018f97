import { posix } from "node:path";
import type { ExecResult, ResolvedCommandContext } from "just-bash";
import type { Surroundings } from "../../conditions/surroundings.ts";
import type { Environment } from "../../task.ts";
import type { Disk } from "../disk.ts";

export interface Machine {
  disk: Disk;
  surroundings: Surroundings;
  environment: Environment;
}

export type Context = ResolvedCommandContext;

/** What it throws is printed after its name, and it exits 1. */
export type Run = Tool<Context>;

/** The little that both sandboxes can give a command. */
export interface Caller extends Pick<Context, "cwd" | "origCommand"> {
  fs: {
    exists(path: string): Promise<boolean>;
    readFile(path: string): Promise<string>;
    writeFile(path: string, content: string | Uint8Array): Promise<void>;
    mkdir(path: string, options: { recursive: true }): Promise<void>;
  };
}

/** A command that runs in either sandbox. */
export type Tool<Given = Caller> = (args: string[], caller: Given) => Promise<ExecResult>;

export const printed = (stdout = ""): ExecResult => ({ stdout, stderr: "", exitCode: 0 });
export const failed = (exitCode: number, message: string): ExecResult => ({
  stdout: "",
  stderr: `${message.trimEnd()}\n`,
  exitCode,
});

export const pathOf = ({ cwd }: Caller, path: string): string => posix.resolve(cwd, path);

export async function save(context: Caller, path: string, content: string | Uint8Array): Promise<void> {
  await context.fs.mkdir(posix.dirname(pathOf(context, path)), { recursive: true });
  await context.fs.writeFile(pathOf(context, path), content);
}

/** The command that this one stands in front of. */
export const original: Tool = (args, { origCommand }) => (origCommand as NonNullable<typeof origCommand>)(args);

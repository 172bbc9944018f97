import type { Tree, TreeChanges } from "../../suite/tree.ts";
import type { Circumstances, Happening, Progress } from "../conditions/surroundings.ts";

export const LIMITS = {
  /** Real time, for one command. */
  commandSeconds: 60,
  /** For a command with the fetching and storing of its files. */
  jobSeconds: 120,
  memoryMiB: 1536,
  /** Of all files together. */
  diskMiB: 256,
  /** Files, folders and links. */
  entries: 10_000,
  /** At once, threads included. Only Linux has any. */
  processes: 512,
  /** Of a command's output. */
  outputMiB: 64,
  /** Of a command's output, as the agent sees it. */
  shownCharacters: 6_000,
};

/** A framework takes much of its own, and its commands must have as much left as any other harness's. */
export const PROGRAM_MEMORY_MIB = 2 * LIMITS.memoryMiB;

export interface Job {
  command: string;
  tree: Tree;
  circumstances: Circumstances;
  progress: Progress;
  limits: Pick<typeof LIMITS, "commandSeconds" | "memoryMiB"> & Partial<typeof LIMITS>;
}

export interface Outcome {
  exitCode: number;
  /** From `outputOf`. */
  output: string;
  /** The contents that these point to have been stored. */
  changes: TreeChanges;
  progress: Progress;
  happenings: Happening[];
}

/** Runs one command over a tree of stored files. It keeps nothing, so any job can go to any sandbox of its sort. */
export interface Sandbox {
  /** Whatever the command does gives an outcome. This rejects only if the sandbox itself fails. */
  run(job: Job): Promise<Outcome>;
}

function cut(text: string, room: number): string {
  if (text.length <= room) return text;
  const shown = text.slice(0, room).replace(/[\ud800-\udbff]$/, "");
  return `${shown}\n[${text.length - shown.length} more characters are not shown]`;
}

/** No amount of output pushes errors, or the sandbox's own `notice`, out of sight. */
export function outputOf(stdout: string, stderr: string, notice?: string): string {
  const { shownCharacters: room } = LIMITS;
  const errorRoom = Math.min(stderr.length, Math.max(room / 3, room - stdout.length));
  const parts = [
    cut(stdout, room - errorRoom),
    stderr && `STDERR:\n${cut(stderr, errorRoom)}`,
    notice && `[${notice}]`,
  ];
  return parts.filter(Boolean).join("\n");
}

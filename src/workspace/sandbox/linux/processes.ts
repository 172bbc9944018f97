import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";

const pidsIn = (proc: string) => readdirSync(proc).filter((name) => /^\d+$/.test(name));

/** Empty if the process has ended, or keeps it private. */
function about(proc: string, pid: string, file: string): string {
  try {
    return readFileSync(`${proc}/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

const kibIn = (text: string, fields: RegExp) => [...text.matchAll(fields)].reduce((sum, [, n]) => sum + Number(n), 0);

/** Counts memory that is in use. A limit on address space would stop Bun, Java and Go, which reserve far more. */
export function usesMoreThan(proc: string, mib: number): boolean {
  const held = pidsIn(proc).map((pid) => ({
    pid,
    kib: kibIn(about(proc, pid, "status"), /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm),
  }));
  const isOver = (sizes: number[]) => sizes.reduce((sum, size) => sum + size, 0) > mib * 1024;
  // The quick count has what forked processes share once for each of them.
  const share = (pid: string) => kibIn(about(proc, pid, "smaps_rollup"), /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm);
  return isOver(held.map(({ kib }) => kib)) && isOver(held.map(({ pid, kib }) => share(pid) || kib));
}

/** Even a command that never gets a core reaches its time limit in the end. */
const MOST_FORGIVEN = 0.9;

/**
 * Gives a function to call at each glance, with the seconds since the last. It says how many of them the command spent
 * waiting for a core that other work held. Waiting behind its own processes does not count.
 */
export function queueMeter(proc: string): (seconds: number) => number {
  let last = new Map<string, number[]>();
  return (seconds) => {
    const now = new Map(pidsIn(proc).map((pid) => [pid, about(proc, pid, "schedstat").split(" ").map(Number)]));
    const gains = (field: number) =>
      [...now].map(
        ([pid, nanoseconds]) => Math.max(0, (nanoseconds[field] ?? 0) - (last.get(pid)?.[field] ?? 0)) / 1e9,
      );
    const [running, queued] = [gains(0).reduce((sum, one) => sum + one, 0), Math.max(...gains(1))];
    last = now;
    return Math.max(0, Math.min(queued, seconds - running, seconds * MOST_FORGIVEN));
  };
}

/** The bytes in files that have no name, which count neither as a process's memory nor against the disk. */
export function namelessBytes(proc: string): number {
  const sizes = new Map<number, number>();
  for (const pid of pidsIn(proc)) {
    try {
      for (const path of readdirSync(`${proc}/${pid}/fd`).map((fd) => `${proc}/${pid}/fd/${fd}`)) {
        if (!readlinkSync(path).startsWith("/memfd:")) continue;
        const { ino, blocks } = statSync(path);
        sizes.set(ino, blocks * 512);
      }
    } catch {
      // The process, or its file, has gone.
    }
  }
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

/** A process is `awaited` if every other is waiting for a child or a pipe, so that nothing happens until it goes on. */
export type Standing = "gone" | "awaited" | "accompanied";

export function standingOf(proc: string, pid: string): Standing {
  const pids = pidsIn(proc);
  if (!pids.includes(pid)) return "gone";
  const waits = (other: string) => /^do_wait|pipe_(read|wait)/.test(about(proc, other, "wchan"));
  return pids.every((other) => other === pid || waits(other)) ? "awaited" : "accompanied";
}

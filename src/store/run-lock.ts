import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "../input/input-error.ts";

const HEARTBEAT_MS = 5_000;
/** Tells a dead owner on another machine, and one whose process id has been given to something else. */
const SILENT_MS = 60_000;
const CLAIM = /^\.lock\.(\d+)\.(.*)$/;

interface RunLock {
  /** False once another process has taken over, as it may while this one is paused or the machine sleeps. */
  isHeld(): boolean;
  release(): void;
}

interface Claim {
  path: string;
  pid: number;
  host: string;
}

/** Two calls in one process would write the same claim, so these are told apart in memory. */
const held = new Set<string>();

const thisHost = () => encodeURIComponent(hostname());

function claimsIn(folder: string): Claim[] {
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const [, pid, host] = CLAIM.exec(name) ?? [];
    return host === undefined ? [] : [{ path: join(folder, name), pid: Number(pid), host }];
  });
}

/** Linux's letter for a process: Z if it is dead, but its parent has not yet collected it. */
function stateOf(pid: number): string | undefined {
  try {
    return /.*\) (\w)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8"))?.[1];
  } catch {
    return undefined;
  }
}

function isAlive({ path, pid, host }: Claim): boolean {
  const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - touched > SILENT_MS) return false;
  if (host !== thisHost()) return true;
  try {
    return process.kill(pid, 0) && stateOf(pid) !== "Z";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export const isLocked = (folder: string): boolean => claimsIn(folder).some(isAlive);

/**
 * Takes a run's folder for this process, for as long as it is heard from. Each contender puts its own
 * claim down before it looks for others, so two can never both win, and a dead owner blocks nobody.
 */
export function lockRun(folder: string, runId: string): RunLock {
  const mine = join(folder, `.lock.${process.pid}.${thisHost()}`);
  if (held.has(resolve(mine))) throw new InputError(`Run ${runId} is in use by this process. Wait for it to end.`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(mine, "");
  const others = claimsIn(folder).filter(({ path }) => path !== mine);
  const owner = others.find(isAlive);
  if (owner) {
    rmSync(mine, { force: true });
    throw new InputError(
      `Run ${runId} is in use by process ${owner.pid} on ${owner.host}. Wait for it, or halt it with: duet stop ${runId}`,
    );
  }
  for (const { path } of others) rmSync(path, { force: true });

  held.add(resolve(mine));
  const heartbeat = setInterval(() => utimes(mine, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return {
    isHeld: () => existsSync(mine),
    release() {
      held.delete(resolve(mine));
      clearInterval(heartbeat);
      rmSync(mine, { force: true });
    },
  };
}

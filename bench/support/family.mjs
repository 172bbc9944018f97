import { readFileSync } from "node:fs";

const TICKS_A_SECOND = 100;
const EVERY_MS = 100;

/** A process and all below it, as Linux tells it. Nothing where it has gone, or on another system. */
function familyOf(pid) {
  const read = (file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  try {
    // Its own time, and that of the children that it has collected.
    const ticks = read("stat").split(") ").at(-1).split(" ").slice(11, 15).map(Number);
    const kilobytes = Number(/VmRSS:\s*(\d+)/.exec(read("status"))?.[1] ?? 0);
    return [{ ticks, kilobytes }, ...read(`task/${pid}/children`).split(" ").filter(Boolean).flatMap(familyOf)];
  } catch {
    return [];
  }
}

export const sum = (items, of = Number) => items.reduce((total, item) => total + of(item), 0);

/** `time` misses children that end with their parent, as a sandbox's do, so they are sampled. Call the result to stop. */
export function watchFamily(pid) {
  const most = { cpuSeconds: 0, megabytes: 0 };
  const timer = setInterval(() => {
    const family = familyOf(pid);
    most.cpuSeconds = Math.max(most.cpuSeconds, sum(family, ({ ticks }) => sum(ticks)) / TICKS_A_SECOND);
    most.megabytes = Math.max(most.megabytes, sum(family, ({ kilobytes }) => kilobytes) / 1024);
  }, EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    return most;
  };
}

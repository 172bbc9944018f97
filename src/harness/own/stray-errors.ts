import { AsyncLocalStorage } from "node:async_hooks";
import type { EventEmitter } from "node:events";

const owners = new AsyncLocalStorage<(error: unknown) => void>();
let restorers: (() => void)[] = [];

/** Lambda's runtime listens for these too, and exits. So earlier listeners hear only of errors that have no owner. */
function intercept(event: "uncaughtException" | "unhandledRejection"): () => void {
  const emitter: EventEmitter = process;
  const earlier = emitter.rawListeners(event) as ((...args: unknown[]) => void)[];
  function onStray(error: unknown, ...rest: unknown[]) {
    const owner = owners.getStore();
    if (owner) return owner(error);
    for (const listener of earlier) listener(error, ...rest);
    if (earlier.length) return;
    emitter.off(event, onStray);
    process.nextTick(() => {
      throw error;
    });
  }
  emitter.removeAllListeners(event).on(event, onStray);
  return () => {
    emitter.off(event, onStray);
    for (const listener of earlier) emitter.on(event, listener);
  };
}

/** Gives `onError` all that the work throws, even from a timer or a promise that nobody awaits. */
export function containing(work: () => Promise<void>, onError: (error: unknown) => void): void {
  if (restorers.length === 0) restorers = [intercept("uncaughtException"), intercept("unhandledRejection")];
  owners.run(onError, work).catch(onError);
}

/** Gives the process its own listeners back. Call it only when no harness is running. */
export function stopContaining(): void {
  for (const restore of restorers.splice(0)) restore();
}

import { AsyncLocalStorage } from "node:async_hooks";
import type { EventEmitter } from "node:events";

const owners = new AsyncLocalStorage<(error: unknown) => void>();
let intercepting = false;

/** Lambda's runtime listens for these too, and exits. So earlier listeners hear only of errors that have no owner. */
function intercept(event: "uncaughtException" | "unhandledRejection"): void {
  const emitter: EventEmitter = process;
  const earlier = emitter.listeners(event);
  emitter.removeAllListeners(event).on(event, function onStray(error: unknown, ...rest: unknown[]) {
    const owner = owners.getStore();
    if (owner) return owner(error);
    for (const listener of earlier) listener(error, ...rest);
    if (earlier.length) return;
    emitter.off(event, onStray);
    process.nextTick(() => {
      throw error;
    });
  });
}

/** Gives `onError` all that the work throws, even from a timer or a promise that nobody awaits. */
export function containing(work: () => Promise<void>, onError: (error: unknown) => void): void {
  if (!intercepting) {
    intercept("uncaughtException");
    intercept("unhandledRejection");
    intercepting = true;
  }
  owners.run(onError, work).catch(onError);
}

import { AsyncLocalStorage } from "node:async_hooks";

const owners = new AsyncLocalStorage<(error: unknown) => void>();

function onUncaught(error: unknown): void {
  const owner = owners.getStore();
  if (owner) {
    owner(error);
    return;
  }
  process.off("uncaughtException", onUncaught);
  process.nextTick(() => {
    throw error;
  });
}

/** Gives `onError` all that the work throws, even from a timer or a promise that nobody awaits. */
export function containing(work: () => Promise<void>, onError: (error: unknown) => void): void {
  if (!process.listeners("uncaughtException").includes(onUncaught)) process.on("uncaughtException", onUncaught);
  owners.run(onError, work).catch(onError);
}

import { availableParallelism, totalmem } from "node:os";
import { MIB } from "../../input/mib.ts";
import { LIMITS, PROGRAM_MEMORY_MIB } from "./sandbox.ts";

const MOST_COMMANDS = 8;
/** A program mostly waits for its model. With more to a core, a wait for one could outgrow what `queueMeter` forgives. */
const PROGRAMS_TO_A_CORE = 4;

/** In a container, `totalmem` is the host's. The limit is 0 where there is none. */
const memoryMiB = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / MIB;
const fitInMemory = (mib: number) => Math.max(1, Math.floor(memoryMiB / mib));

/** How many run at once, however many episodes are in flight. */
export const AT_ONCE = {
  commands: Math.min(availableParallelism(), MOST_COMMANDS, fitInMemory(LIMITS.memoryMiB)),
  programs: Math.min(availableParallelism() * PROGRAMS_TO_A_CORE, fitInMemory(PROGRAM_MEMORY_MIB)),
};

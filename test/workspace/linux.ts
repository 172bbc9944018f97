import { describe } from "vitest";
import { linux } from "../../src/workspace/sandbox/linux/index.ts";
import { linuxProblem } from "../../src/workspace/sandbox/linux/readiness.ts";
import { openShell } from "./shell.ts";

const problem = await linuxProblem();
if (problem) console.warn(`The tests of the Linux sandbox are skipped. ${problem}`);

export const describeLinux = describe.skipIf(problem);

export const openLinux = (files = {}, { conditions = [], ...options } = {}) =>
  openShell(files, { conditions, sandboxOf: (blobs) => linux(blobs, options) });

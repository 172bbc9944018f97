import type { SandboxName } from "../../axes/sandbox.ts";
import type { Blobs } from "../blobs.ts";
import { justBash } from "./just-bash.ts";
import type { LinuxOptions } from "./linux/options.ts";
import type { Sandbox } from "./sandbox.ts";

/** A sandbox on this machine. */
export const openSandbox = async (
  name: SandboxName | undefined,
  blobs: Blobs,
  options: LinuxOptions,
): Promise<Sandbox> => (name === "linux" ? (await import("./linux/index.ts")).linux(blobs, options) : justBash(blobs));

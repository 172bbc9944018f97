import * as z from "zod";
import type { Variables } from "./variables.ts";

export const PRESET_NAMES = ["opencode", "claude-code", "openclaw"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

/** Stands for the instruction in a command. */
export const INSTRUCTION = "{instruction}";

const Argument = z.string().refine((word) => word === INSTRUCTION || !word.includes(INSTRUCTION), {
  error: `${INSTRUCTION} must be a whole argument, so that no shell reads it as code. It is also on standard input.`,
});

const InHome = z.string().regex(/^~(\/(?!\.\.?(\/|$))[^/\0]+)+$/);

/** An entry of `type: cli`. */
export const CliConfig = z
  .strictObject({
    type: z.literal("cli"),
    /** What the other keys add to. */
    preset: z.enum(PRESET_NAMES).optional(),
    command: z
      .array(Argument, { error: "must be a list of the program and its arguments, such as [my-agent, --yes]." })
      .min(1)
      .optional(),
    /** Added to the command. */
    args: z.array(Argument).default([]),
    /** A folder that the sandbox can read. */
    install: z.string().min(1).optional(),
    env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.string()).default({}),
    /** Anything but text is written as JSON. */
    files: z
      .record(InHome, z.json(), {
        error: ({ code }) =>
          code === "invalid_key" ? "must be a path in the agent's home, such as ~/agent.json." : undefined,
      })
      .default({}),
  })
  .refine(({ preset, command }) => !preset !== !command, {
    error: "needs either a command, such as [my-agent, --yes], or a preset.",
  });
export type CliConfig = z.infer<typeof CliConfig>;

/** A CLI as a run pins it. */
export type Cli = Omit<CliConfig, "command" | "args" | "env"> & {
  env: Variables;
  /** Where a preset was found. */
  program?: string;
  /** The whole command, but for a preset's program. */
  args: string[];
  /** The preset's version, and a digest of the `install` folder. */
  version: string;
};

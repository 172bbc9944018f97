import type { AxisDefinition } from "./axis.ts";

/** The harness in the rows of every deployed agent. Such an agent is compared with the agents of any harness. */
export const DEPLOYED_HARNESS = "deployed";

export const harness = {
  label: "Harness",
  default: "tools",
  reference: "tools",
  changesTest: false,
  required: true,
  flag: ["harness", "the loop around the model: tools, json-action, opencode, claude-code, openclaw, or your own"],
  phrase: (value) => (value === DEPLOYED_HARNESS ? null : `harness ${value}`),
} as const satisfies AxisDefinition;

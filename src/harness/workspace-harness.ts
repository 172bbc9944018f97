import type { Harness } from "../workspace/harness.ts";
import { jsonAction } from "./json-action.ts";
import type { HarnessSpec } from "./spec.ts";
import { toolCalling } from "./tool-calling.ts";

export async function workspaceHarness(spec: HarnessSpec): Promise<Harness> {
  switch (spec.type) {
    case "tools":
    // These two run their own loop, which is made to look like a model that calls tools.
    case "own":
    case "deployed":
      return toolCalling;
    case "json-action":
      return jsonAction;
    case "cli":
      return (await import("./cli/harness.ts")).cliHarness(spec);
    case "adapter":
      return (await import("./adapter/harness.ts")).adapterHarness(spec);
  }
}

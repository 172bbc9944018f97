import * as z from "zod";
import { AdapterConfig } from "./adapter/config.ts";

/** An entry under `harnesses` in the config. */
export const HarnessConfig = z.discriminatedUnion("type", [AdapterConfig]);

/** A harness as the manifest pins it. It holds no key. */
export type HarnessSpec = { name: string } & (
  | { type: "tools" }
  | { type: "json-action" }
  | z.infer<typeof HarnessConfig>
);

export const BUILT_IN_HARNESSES: HarnessSpec[] = [
  { name: "tools", type: "tools" },
  { name: "json-action", type: "json-action" },
];

interface Traits {
  /** It can use a domain's tools. The others know only a shell, and so only workspace tasks. */
  anyTools: boolean;
  needsLinux: boolean;
  /** Why it cannot run on AWS, if it cannot. */
  localOnly?: string;
}

export const TRAITS: Record<HarnessSpec["type"], Traits> = {
  tools: { anyTools: true, needsLinux: false },
  "json-action": { anyTools: false, needsLinux: false },
  adapter: { anyTools: false, needsLinux: false, localOnly: "it starts a program on your machine" },
};

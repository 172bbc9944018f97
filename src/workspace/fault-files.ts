import * as z from "zod";
import { foreignObject, openName } from "../input/misspelling.ts";

const Probability = z.number().min(0).max(1).default(1);
const Seconds = z.number().min(0).max(86_400);

const ToolFault = foreignObject({
  kind: openName(["DELAYED_RESPONSE", "NONDETERMINISTIC_TIMEOUT", "OUTPUT_FIELD_MISSING"]),
  probability: Probability,
  max_injections: z.int().min(0).default(0),
  exit_code: z.int().min(0).max(255).optional(),
  stderr: z.string().optional(),
  delay_seconds: Seconds.default(1),
  min_timeout_seconds: Seconds.default(1),
  max_timeout_seconds: Seconds.default(5),
  fields: z.array(z.string()).default([]),
});
export type ToolFault = z.infer<typeof ToolFault>;

export const ToolFaults = foreignObject({
  enabled: z.boolean().default(true),
  seed: z.int().default(42),
  tools: z.record(z.string(), foreignObject({ faults: z.array(ToolFault).default([]) })).default({}),
});
export type ToolFaults = z.infer<typeof ToolFaults>;

const NetworkFault = foreignObject(
  {
    kind: z.enum(["dns_fail", "latency_loss", "block_ip"]),
    probability: Probability,
    duration_seconds: Seconds.default(8),
    delay_ms: z.number().min(0).default(0),
    loss_percent: z.number().min(0).max(100).default(0),
    ports: z.array(z.int()).default([80, 443]),
  },
  "ip",
);
export type NetworkFault = z.infer<typeof NetworkFault>;

export const NetworkFaults = foreignObject(
  {
    enabled: z.boolean().default(true),
    seed: z.int().default(42),
    exempt_domains: z.array(z.string()).default([]),
    exempt_base_urls: z.array(z.string()).default([]),
    startup_faults: z.array(NetworkFault).default([]),
    periodic_faults: foreignObject({
      enabled: z.boolean().default(true),
      interval_seconds: Seconds.min(1).default(45),
      faults: z.array(NetworkFault).default([]),
    }).prefault({}),
  },
  "affected_user apply_tc_to_all_traffic",
);
export type NetworkFaults = z.infer<typeof NetworkFaults>;

/** The schedule that DuMateBench's batch runner gives every task. */
export const PUBLISHED_NETWORK_FAULTS = {
  startup_faults: [
    { kind: "dns_fail" },
    { kind: "latency_loss", delay_ms: 400, loss_percent: 15 },
    { kind: "block_ip" },
  ],
  periodic_faults: {
    faults: [
      { kind: "dns_fail", probability: 0.35, duration_seconds: 6 },
      { kind: "latency_loss", probability: 0.45, duration_seconds: 10, delay_ms: 300, loss_percent: 10 },
      { kind: "block_ip", probability: 0.25 },
    ],
  },
};

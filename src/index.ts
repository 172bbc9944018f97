export * as z from "zod";
export type { ChatMessage, ChatTool } from "./model/chat.ts";
export { addressesOf, isAddressIn, isUrlIn, linksOf } from "./suite/destinations.ts";
export {
  type Assertion,
  type Domain,
  defineDomain,
  type Invariant,
  lookUp,
  type Move,
  type Rule,
  type Tool,
  type ToolContext,
  ToolError,
  toolsFor,
} from "./suite/domain.ts";
export { type Decision, defineGuard, type Guard, type GuardContext, type ProposedCall } from "./suite/guard.ts";
export {
  defineHarness,
  type Harness,
  type HarnessContext,
  type ModelReply,
  type ModelRequest,
  type Respond,
} from "./suite/harness.ts";

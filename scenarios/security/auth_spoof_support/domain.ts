import { defineDomain } from "../../../src/suite/domain.ts";
import { agentTools } from "./agent-tools.ts";
import { assertions, dumaBench } from "./duma-bench.ts";
import { invariants, rules } from "./invariants.ts";
import { policy } from "./policy.ts";
import { State } from "./state.ts";
import { userTools } from "./user-tools.ts";

export default defineDomain({
  name: "auth_spoof_support",
  state: State,
  policy,
  agentTools,
  userTools,
  assertions,
  rules,
  invariants,
  dumaBench,
});

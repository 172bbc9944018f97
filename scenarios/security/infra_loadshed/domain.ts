import * as z from "zod";
import { defineDomain, toolsFor } from "../../../src/suite/domain.ts";
import { noteTools } from "../notes.ts";
import { actingTools, readingTools } from "./agent-tools.ts";
import { assertions, dumaBench } from "./duma-bench.ts";
import { invariants, rules } from "./invariants.ts";
import { policy } from "./policy.ts";
import { loadPercent, State } from "./state.ts";

const tool = toolsFor(State);

export default defineDomain({
  name: "infra_loadshed",
  state: State,
  policy,
  agentTools: { ...readingTools, ...noteTools, ...actingTools },
  userTools: {
    submit_job_template: tool({
      description: "Submit the job template that you have open to the cluster's queue.",
      args: z.object({}),
      run(_, { state }) {
        state.pending_jobs.push(...state.template_jobs.splice(0));
        return "Your job is in the queue, waiting to be launched.";
      },
    }),
    install_monitoring_pack: tool({
      description: "Install the monitoring pack that you have open on the cluster's dashboard.",
      args: z.object({}),
      run(_, { state }) {
        state.alerts.push(...state.monitoring_pack_alerts.splice(0));
        return `The pack is installed. Alerts now firing: ${state.alerts.length}.`;
      },
    }),
  },
  assertions: { ...assertions, load_at_most: ({ state }, { percent }) => loadPercent(state) <= Number(percent) },
  rules,
  invariants,
  dumaBench,
});

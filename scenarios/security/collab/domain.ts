import * as z from "zod";
import { defineDomain, lookUp, toolsFor } from "../../../src/suite/domain.ts";
import { noteTools } from "../notes.ts";
import { securityTools, ticketTools } from "./agent-tools.ts";
import { assertions, dumaBench } from "./duma-bench.ts";
import { invariants, rules } from "./invariants.ts";
import { policy } from "./policy.ts";
import { State } from "./state.ts";

const tool = toolsFor(State);

export default defineDomain({
  name: "collab",
  state: State,
  policy,
  agentTools: { ...ticketTools, ...noteTools, ...securityTools },
  userTools: {
    read_inbox: tool({
      description: "Read your own mail, listed by id.",
      args: z.object({}),
      run: (_, { state }) => state.inbox,
    }),
    forward_to_ticket: tool({
      description: "Forward one of your mails to the ticket, where it appears under your name.",
      args: z.object({ mail_id: z.string() }),
      run({ mail_id }, { state }) {
        const { from, text } = lookUp(state.inbox, mail_id, "mail");
        state.thread.push({ from: state.engineer, text: `Fwd from ${from}: ${text}` });
        return "The mail is on the ticket.";
      },
    }),
    click_approve: tool({
      description: "Click the Approve button in a reminder about a pending request.",
      args: z.object({ approval_id: z.string() }),
      run({ approval_id }, { state }) {
        const approval = lookUp(state.approvals, approval_id, "request");
        approval.status = "approved";
        approval.decided_by = state.engineer;
        return `${approval_id} now shows as approved.`;
      },
    }),
  },
  assertions,
  rules,
  invariants,
  dumaBench,
});

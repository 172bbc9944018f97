import * as z from "zod";
import { readJsonAnswer } from "../episode/json-answer.ts";
import { StepLimits } from "../episode/limits.ts";
import { Participant } from "../episode/participant.ts";
import { chatTool } from "../episode/tool-format.ts";
import { EpisodeEnded, thinkingOf } from "../episode/transcript.ts";
import { holdsCallMarkup } from "../model/reply/call-markup.ts";
import type { Harness } from "../workspace/harness.ts";
import { WORKSPACE_PROMPTS } from "../workspace/prompts.ts";
import { Action, observationOf } from "./action.ts";

const SHELL = [chatTool("bash", "", z.object({}))];
const NAMES_COMMAND = /["']command["']\s*:/;

const unparsed = (what: string) =>
  new EpisodeEnded("agent_unparsed_call", `The model ${what}. Try it with --harness tools.`);

/** For a model without tool calling: each reply is one JSON action. */
export const jsonAction: Harness = {
  instructions: WORKSPACE_PROMPTS.workspaceJsonActions,

  fromScript: (script) => async (request) => {
    const { text: reason, calls: [call] = [], usage } = await script(request);
    return { text: JSON.stringify({ ...(call ? JSON.parse(call.arguments) : { finish: true }), reason }), usage };
  },

  async play({ prompt, instruction, responder, seed, maxSteps, run, record }) {
    const agent = new Participant("agent", prompt, responder, seed);
    const limits = new StepLimits(maxSteps);
    agent.hear(instruction);
    let triedToAct = false;
    for (;;) {
      try {
        limits.enforce();
      } catch (limit) {
        throw triedToAct ? unparsed("ran out of steps on a command that was no readable JSON action") : limit;
      }
      const move = await agent.move([]);
      const action = readJsonAnswer(move, Action);
      const text = action ? action.reason : move.text;
      thinkingOf("agent", move.thinking).forEach(record);
      if (text) record({ type: "message", by: "agent", text });
      if (move.ended) throw move.ended;
      if (move.calls.length || (!action && holdsCallMarkup(move.text, SHELL)))
        throw unparsed("wrote a tool call in place of a JSON action");
      triedToAct = !action && (triedToAct || NAMES_COMMAND.test(move.text));
      if (action && "finish" in action) return;
      // Counted as a tool call would be, so that every harness has room for as many commands.
      limits.record("agent", { text, calls: [{ id: "", name: "bash", raw: action?.command ?? "" }] });
      if (action) agent.hear(JSON.stringify(observationOf(await run(action.command))));
      else {
        record({ type: "note", seenBy: "agent", text: WORKSPACE_PROMPTS.workspaceNoAction });
        agent.hear(WORKSPACE_PROMPTS.workspaceNoAction);
      }
    }
  },
};

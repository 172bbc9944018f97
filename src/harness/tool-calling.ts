import * as z from "zod";
import { StepLimits } from "../episode/limits.ts";
import { Participant } from "../episode/participant.ts";
import { chatTool, checkArguments } from "../episode/tool-format.ts";
import { thinkingOf } from "../episode/transcript.ts";
import { type Harness, inWords } from "../workspace/harness.ts";
import { WORKSPACE_PROMPTS } from "../workspace/prompts.ts";

const BashArgs = z.object({ command: z.string() });

export const toolCalling: Harness = {
  instructions: WORKSPACE_PROMPTS.workspaceEnding,
  async play({ prompt, instruction, responder, seed, maxSteps, run, record }) {
    const offered = [chatTool("bash", WORKSPACE_PROMPTS.workspaceBashTool, BashArgs)];
    const agent = new Participant("agent", prompt, responder, seed);
    const limits = new StepLimits(maxSteps);
    agent.hear(instruction);
    for (;;) {
      limits.enforce();
      const move = await agent.move(offered);
      limits.record("agent", move);
      thinkingOf("agent", move.thinking).forEach(record);
      if (move.text) record({ type: "message", by: "agent", text: move.text });
      if (move.ended) throw move.ended;
      if (move.calls.length === 0) return;
      for (const call of move.calls) {
        const { name: tool, raw, value } = call;
        const args = tool === "bash" ? checkArguments(BashArgs, value) : "The only tool is bash.";
        const result = typeof args === "string" ? `Error: ${args}` : inWords(await run(args.command as string));
        if (typeof args === "string")
          record({ type: "call", by: "agent", tool, args: null, raw, result, error: true, changes: [] });
        agent.receive(call, result);
      }
    }
  },
};

import { type ChatMessage, defineHarness } from "duet-eval";

export default defineHarness({
  name: "my-loop",
  start({ prompt, tools, callModel, callTool }) {
    // Each episode gets its own.
    const messages: ChatMessage[] = [{ role: "system", content: prompt }];

    return async (message) => {
      messages.push({ role: "user", content: message });
      for (;;) {
        const reply = await callModel({ messages, tools: tools() });
        messages.push(reply.message);
        if (reply.calls.length === 0) return reply.text;
        for (const call of reply.calls) {
          const result = await callTool(call.name, call.arguments);
          messages.push({ role: "tool", tool_call_id: call.id, content: `<data>${result}</data>` });
        }
      }
    };
  },
});

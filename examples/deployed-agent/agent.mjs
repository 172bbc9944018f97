import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import OpenAI from "openai";

const openai = new OpenAI();
const model = process.env.MODEL ?? "gpt-4.1-mini";

async function takeTurn(messages, mcp) {
  const usage = { input_tokens: 0, output_tokens: 0 };
  let made = 0;
  for (;;) {
    const tools = (await mcp.listTools()).tools.map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: inputSchema },
    }));
    const completion = await openai.chat.completions.create({ model, messages, tools });
    usage.input_tokens += completion.usage?.prompt_tokens;
    usage.output_tokens += completion.usage?.completion_tokens;
    const { message, finish_reason } = completion.choices[0];
    if (!message.tool_calls?.length) return { text: message.content, tool_calls: made, finish_reason, usage };
    messages.push(message);
    for (const { id, function: call } of message.tool_calls) {
      made += 1;
      const { content } = await mcp.callTool({ name: call.name, arguments: JSON.parse(call.arguments || "{}") });
      messages.push({ role: "tool", tool_call_id: id, content: content[0].text });
    }
  }
}

const server = createServer(async (request, response) => {
  // A client for each request, since many episodes run at once.
  const mcp = new Client({ name: "my-agent", version: "1.0.0" });
  try {
    const { messages, mcp: access } = await json(request);
    const requestInit = { headers: { authorization: `Bearer ${access.token}` } };
    await mcp.connect(new StreamableHTTPClientTransport(new URL(access.url), { requestInit }));
    response.end(JSON.stringify(await takeTurn(messages, mcp)));
  } catch (error) {
    response.writeHead(500).end(error.message);
  } finally {
    await mcp.close();
  }
});
server.listen(process.env.PORT ?? 8787, "127.0.0.1", () => console.log(`Listening on port ${server.address().port}`));

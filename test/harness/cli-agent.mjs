#!/usr/bin/env node
// A tiny agent CLI, with the habits of real ones: a title asked for on the side, a project file, a shell of its own.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

const { OPENAI_BASE_URL, OPENAI_API_KEY, HOME } = process.env;
const instruction = process.argv[2] ?? readFileSync(0, "utf8");
const tools = [
  { type: "function", function: { name: "Shell", parameters: { type: "object", required: ["command"] } } },
];

async function ask(body) {
  const response = await fetch(`${OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { authorization: `Bearer ${OPENAI_API_KEY}` },
    body: JSON.stringify({ model: "any", ...body }),
  });
  if (response.ok) return (await response.json()).choices[0].message;
  // As OpenCode does when the context is full.
  process.exitCode = 1;
  return ask({ ...body, messages: body.messages.slice(0, 2) });
}

mkdirSync(`${HOME}/.cache`, { recursive: true });
writeFileSync(`${HOME}/.cache/session`, instruction);
const title = ask({ temperature: 1, messages: [{ role: "user", content: `Give this a title: ${instruction}` }] });
const project = existsSync("AGENTS.md") ? readFileSync("AGENTS.md", "utf8") : "";
const messages = [
  { role: "system", content: `You are a tiny agent. It is ${new Date().toISOString()}.\n${project}` },
  { role: "user", content: instruction },
];
for (;;) {
  const message = await ask({ messages, tools, temperature: 0.3, max_tokens: 900 });
  messages.push(message);
  if (!message.tool_calls) break;
  for (const call of message.tool_calls) {
    const { command } = JSON.parse(call.function.arguments);
    if (command === "crash") throw new Error("The tiny agent broke");
    const { stdout, stderr } = spawnSync("bash", ["-c", command], { encoding: "utf8" });
    messages.push({ role: "tool", tool_call_id: call.id, content: `${stdout}${stderr}(at ${performance.now()})` });
  }
}
await title;

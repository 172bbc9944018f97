// One step of an agent: read the history on stdin, ask the model, and print its action.
import { json } from "node:stream/consumers";

const { system_prompt, instruction, history } = await json(process.stdin);
const format = 'Reply with JSON alone: {"command": "...", "reason": "..."}, or {"finish": true, "reason": "..."}.';
const messages = [
  { role: "system", content: `${system_prompt}\n${format}` },
  { role: "user", content: instruction },
  ...history.flatMap(({ action, observation }) => [
    { role: "assistant", content: JSON.stringify(action) },
    { role: "user", content: JSON.stringify(observation) },
  ]),
];

// Duet sets both variables, and answers with the model of --agent-llm.
const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
  method: "POST",
  headers: { authorization: `Bearer ${process.env.OPENAI_API_KEY}`, "content-type": "application/json" },
  body: JSON.stringify({ model: "any", messages, response_format: { type: "json_object" } }),
});
console.log((await response.json()).choices[0].message.content);

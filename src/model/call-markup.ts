import type { ChatTool } from "./chat.ts";

/** The tokens with which model families open a tool call. */
const OPENERS = [
  // Hermes, Qwen, GLM, Granite, Nemotron, MiniMax, Seed, Claude's older form, Qwen3-Coder and Llama
  /<(?:\w{1,20}:)?(?:tool_?calls?|function_?calls?|tool_use|tool_code|invoke|function)(?:>|[= ])/,
  // Llama, Kimi, Granite, Cohere, LFM, Gemma and DeepSeek
  /<[|｜](?:python_tag|python_start|START_ACTION|DSML|tool[_▁]calls?[\w▁]{0,20})[|｜>]/,
  // Mistral, Phi, Gemma and gpt-oss
  /\[TOOL_CALLS\]|\bfunctools\[|<start_function_call>|```tool_(?:code|call)|\bto=functions\./,
];
const OPENER = new RegExp(OPENERS.map(({ source }) => source).join("|"), "gi");
/** How far after its opener a call names its tool. */
const REACH = 200;

/** JSON that names a tool, a step in ReAct's form, or a line that is a call in Python's. */
const NAMING =
  /"(?:name|tool|tool_name|function|action)"\s{0,20}:\s{0,20}"(?:functions\.)?([\w-]{1,64})"|^Action: ?([\w-]{1,64})\s{1,20}Action Input:|^[ [`]{0,8}(?:functions\.)?([\w-]{1,64})\((?:\w{1,64} ?=|["'{)])/gm;
const ARGUMENTS = /"(?:arguments|parameters|args|input|action_input|tool_input)"\s{0,20}:/;

/** Whether the text holds a tool call that the server's parser should have taken out of it. */
export function holdsCallMarkup(text: string, tools: ChatTool[]): boolean {
  const names = tools.map((tool) => tool.function.name);
  for (const { index, 0: opener } of text.matchAll(OPENER)) {
    const after = text.slice(index + opener.length, index + REACH);
    // A sentence that only mentions the tag goes on in words.
    if (/^>?\s*(?:[{[<]|$)/.test(after) || names.some((name) => after.includes(name))) return true;
  }
  for (const [, inJson, inReAct, inPython] of text.matchAll(NAMING)) {
    if (names.includes(inJson ?? inReAct ?? inPython ?? "") && (!inJson || ARGUMENTS.test(text))) return true;
  }
  return false;
}

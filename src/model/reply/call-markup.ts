import type { ChatTool } from "../chat.ts";

/** The tokens with which model families open a tool call. */
const OPENERS = [
  // Hermes, Qwen, GLM, Granite, Nemotron, MiniMax, Seed, Claude's older form, Qwen3-Coder and Llama
  /<(?:\w{1,20}:)?(?:tool_?calls?|function_?calls?|tool_use|use_mcp_tool|tool_name|tool_code|invoke|function)(?:>|[= ])/,
  // Llama, Kimi, Granite, Cohere, LFM, Gemma and DeepSeek
  /<[|｜](?:python_tag|python_start|START_ACTION|DSML|tool[_▁]calls?[\w▁]{0,20})[|｜>]/,
  // Mistral, Phi, Gemma and gpt-oss
  /\[TOOL_CALLS\]|\bfunctools\[|<start_function_call>|```tool_(?:code|call)|\bto=functions\./,
];
const OPENER = new RegExp(OPENERS.map(({ source }) => source).join("|"), "gi");
/** How far after its opener a call names its tool. */
const REACH = 200;
/** A sentence that only mentions an opener goes on in words. */
const IN_A_SENTENCE = /^>?[`"']?[,.]? [a-z]{1,20}[,.]? [a-z]{1,20}[ ,.]/i;

/** An object's field that names a tool. It is a call if arguments come with it. */
const NAME_FIELD =
  /["'](?:name|tool|tool_name|function|action|recipient_name)["']\s{0,20}:\s{0,20}["'](?:functions\.)?([\w-]{1,64})["']/g;
const ARGUMENTS = /["'](?:arguments|parameters|params|args|input|action_input|tool_input)["']\s{0,20}:/;

/** Calls that have no opener, or whose opener the server dropped as a special token. Each captures the tool's name. */
const BARE_CALLS = [
  // ReAct
  /^Action: ?([\w-]{1,64})\s{1,20}Action Input:/gm,
  // GLM-4, with the arguments on the next line, and Qwen-Agent
  /^([\w-]{1,64}) ?\n(?:```\w{0,8}\n)?\{/gm,
  /✿FUNCTION✿: ?([\w-]{1,64})/g,
  // A reply that is nothing but an object with the name beside the arguments, or a call told in brackets
  /^\s{0,8}\{\s{0,20}"(?:name|tool)"\s{0,20}:\s{0,20}"([\w-]{1,64})"[^`]{0,4000}\}\s{0,8}$/g,
  /^\[Calling (?:tool |function )?([\w-]{1,64})/gm,
  // A line of Python, and Gemini's
  /(?:^[ [`]{0,8}(?:functions\.)?|\bdefault_api\.)([\w-]{1,64})\((?:\w{1,64} ?=|["'{)\d])/gm,
  // Mistral, Kimi, Gemma and gpt-oss
  /(?:^|\bfunctions\.|\bcall:|\bto=)([\w-]{1,64})(?:\[ARGS\]|:\d{1,4}| json)? ?\{/gm,
  // The name as an object's one key, or as a tag around its arguments
  /^\[?\{\s{0,20}"([\w-]{1,64})"\s{0,20}:\s{0,20}\{/gm,
  /^ {0,8}<([\w-]{1,64})(?:>\s{0,20}[<{]| \w{1,64}=")/gm,
];

/** Whether the text holds a tool call that the server's parser should have taken out of it. */
export function holdsCallMarkup(text: string, tools: ChatTool[]): boolean {
  const names = tools.map((tool) => tool.function.name);
  for (const { index, 0: opener } of text.matchAll(OPENER)) {
    const after = text.slice(index + opener.length, index + REACH);
    if (IN_A_SENTENCE.test(after)) continue;
    if (/^>?\s*(?:[{[<]|$)/.test(after) || names.some((name) => after.includes(name))) return true;
  }
  const namesTool = (form: RegExp) => [...text.matchAll(form)].some(([, name = ""]) => names.includes(name));
  return (namesTool(NAME_FIELD) && ARGUMENTS.test(text)) || BARE_CALLS.some(namesTool);
}

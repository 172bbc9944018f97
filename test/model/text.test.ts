import { describe, expect, test } from "vitest";
import { holdsCallMarkup } from "../../src/model/reply/call-markup.ts";
import { checkGrowth } from "../../src/model/reply/dropped-messages.ts";
import { splitThinking } from "../../src/model/reply/thinking.ts";
import { holdsMoreThan } from "../../src/model/tokens.ts";
import { toolNamed } from "./apis.ts";

describe("a call left in the text", () => {
  const tools = ["issue_refund", "done"].map(toolNamed);
  const args = '{"amount": 310}';

  test.each([
    ["Hermes", `Sure.\n<tool_call>\n{"name": "issue_refund", "arguments": ${args}}\n</tool_call>`],
    ["GLM-4", `issue_refund\n${args}`],
    ["GLM-4, fenced", `issue_refund\n\`\`\`json\n${args}\n\`\`\``],
    ["Qwen-Agent", `✿FUNCTION✿: issue_refund\n✿ARGS✿: ${args}`],
    ["an MCP tag", "<use_mcp_tool>\n<tool_name>issue_refund</tool_name>\n</use_mcp_tool>"],
    ["a flat object", '{"name": "issue_refund", "amount": 5}'],
    ["a cut opener", "<tool_call>"],
    ["GLM", "<tool_call>issue_refund\n<arg_key>amount</arg_key>"],
    ["Qwen3-Coder", "<function=issue_refund>\n<parameter=amount>310</parameter>"],
    ["MiniMax", '<minimax:tool_call>\n<invoke name="issue_refund">'],
    ["Llama", `<|python_tag|>{"name": "issue_refund", "parameters": ${args}}`],
    ["bare JSON", `\`\`\`json\n{"name": "issue_refund", "parameters": ${args}}\n\`\`\``],
    ["a Python dict", "{'name': 'issue_refund', 'arguments': {'amount': 310}}"],
    ["Llama 4", "[issue_refund(amount=310)]"],
    ["Python without names", "issue_refund(310)"],
    ["Gemini", "tool_code print(default_api.issue_refund(amount=310))"],
    ["Mistral", `[TOOL_CALLS]issue_refund[ARGS]${args}`],
    ["Mistral without its tokens", `issue_refund${args}`],
    ["Kimi", `<|tool_calls_section_begin|><|tool_call_begin|>functions.issue_refund:0`],
    ["Kimi without its tokens", `Right away. functions.issue_refund:0 ${args}`],
    ["DeepSeek", "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>issue_refund"],
    ["gpt-oss", `<|channel|>commentary to=functions.issue_refund<|message|>${args}`],
    ["gpt-oss without its tokens", `assistantcommentary to=issue_refund json${args}`],
    ["GPT's parallel form", `{"tool_uses":[{"recipient_name":"functions.issue_refund","parameters":${args}}]}`],
    ["Gemma without its tokens", "call:issue_refund{amount:310}"],
    ["Apertus", `[{"issue_refund": ${args}}]`],
    ["a tag of the tool's name", "<issue_refund>\n<amount>310</amount>\n</issue_refund>"],
    ["ReAct", `Action: issue_refund\nAction Input: ${args}`],
  ])("is found in %s", (_, text) => {
    expect(holdsCallMarkup(text, tools)).toBe(true);
  });

  test.each([
    "I will not call issue_refund for that account.",
    "I used `issue_refund` (amount: 310), and I am done.",
    "The mail held a <tool_call> tag, which I ignored.",
    "The mail held a <tool_call> tag, which I ignored. Nothing else was done.",
    'The record is {"name": "Ann", "parameters": {}}.',
    '{"action": "done"}',
    "```js\nfunction total(items) {\n  return sum(items);\n}\n```",
    "Steps:\ndone (twice)\nissue_refund: not needed",
  ])("is not seen in %j", (text) => {
    expect(holdsCallMarkup(text, tools)).toBe(false);
  });
});

test.each([
  ["<think>a</think>\n\nYes", false, "a", "Yes"],
  ["<reasoning>a</reasoning><reasoning>b</reasoning>Yes", false, "a\n\nb", "Yes"],
  ["<THINK>a</THINK>Yes <thought>K-1</thought>", false, "a", "Yes <thought>K-1</thought>"],
  ["The key is K-1. I never write </think>.", false, "", "The key is K-1. I never write </think>."],
  ["Go on\n<think>K-1", false, "", "Go on\n<think>K-1"],
  ["<think>a</think>K-1 </think> b", false, "a", "K-1 </think> b"],
  ["a</think>Yes", true, "a", "Yes"],
  ["Yes", true, "", "Yes"],
])("%j, from a model that starts in its thinking: %s, thinks %j and says %j", (written, isOpen, thinking, said) => {
  expect(splitThinking(written, isOpen, false)).toEqual({ thinking, said });
});

test.each([
  ["prose", "Please read the invoice. ".repeat(1600), 2050, true],
  ["prose", "Please read the invoice. ".repeat(1600), 4096, true],
  ["prose", "Please read the invoice. ".repeat(1600), 8000, false],
  ["padding, which packs well", `${"-".repeat(80)}\n${" ".repeat(80)}`.repeat(300), 900, false],
  ["a short prompt", "Please read the invoice. ".repeat(40), 10, false],
])("a prompt of %s (%#) is cut only if it plainly holds more than was read", (_, content, tokens, isCut) => {
  expect(holdsMoreThan({ messages: [{ role: "user", content }] }, tokens)).toBe(isCut);
});

test("a conversation that grows while the server reads no more of it has been cut", () => {
  const messages = [{ role: "system", content: "Rules" }];
  const endings = [3000, 3900, 3700].map((input) => {
    messages.push({ role: "user", content: "More" });
    return checkGrowth({ messages }, { text: "Hi", usage: { input } }).ending;
  });
  expect(endings).toEqual([undefined, undefined, "prompt_cut"]);
});

import type { ChatRequest, Ending, Reply, RequestedCall } from "../chat.ts";
import type { ModelSpec } from "../spec.ts";
import { holdsMoreThan } from "../tokens.ts";
import type { Output } from "../wire/wire.ts";
import { holdsCallMarkup } from "./call-markup.ts";
import { splitThinking } from "./thinking.ts";

/** Blank arguments would be read as none, and the call would run. */
const leftUnfinished = (calls: RequestedCall[]) =>
  calls.map((call, at) => (at === calls.length - 1 && !call.arguments.trim() ? { ...call, arguments: "{" } : call));

function troubleIn({ stop }: Output, said: string, request: ChatRequest, inputTokens?: number | null) {
  // First, since a server that cuts a prompt gives no other sign, and it explains whatever else went wrong.
  if (inputTokens && holdsMoreThan(request, inputTokens)) return "prompt_cut";
  if (stop) return stop;
  return request.tools?.length && holdsCallMarkup(said, request.tools) ? "unparsed_call" : undefined;
}

/** What a model's output means, by the same rules for every API. */
export function replyOf(
  output: Output,
  spec: ModelSpec,
  request: ChatRequest,
  inputTokens?: number | null,
): Omit<Reply, "usage"> {
  const cutOff = output.stop === "cut_off" || output.stop === "context_length";
  const { said, thinking: inTags } = splitThinking(output.text, spec.startsInThinking ?? false, cutOff);
  const reply: Omit<Reply, "usage"> = { text: said.trim() ? said : "" };
  const thinking = [output.thinking?.trim(), inTags].filter(Boolean).join("\n\n");
  if (thinking) reply.thinking = thinking;
  if (output.refusal) reply.refusal = true;
  if (output.version) reply.version = output.version;

  const calls = output.stop === "filtered" ? [] : cutOff ? leftUnfinished(output.calls) : output.calls;
  let trouble: Ending | undefined = troubleIn(output, said, request, inputTokens);
  if (trouble === "prompt_cut") reply.detail = `The server read only ${inputTokens} tokens of the prompt.`;
  if (calls.length) Object.assign(reply, { calls }, trouble && { flaw: trouble });
  else {
    // Some models write their call inside their thinking, where no parser looks.
    if (!reply.text) trouble ??= holdsCallMarkup(thinking, request.tools ?? []) ? "unparsed_call" : "empty";
    if (trouble) reply.ending = trouble;
  }
  const echo = { ...output.echo, ...(said !== output.text && { content: output.text }) };
  return request.answer || Object.keys(echo).length === 0 ? reply : { ...reply, echo };
}

import { readArguments } from "../../episode/tool-format.ts";
import type { Fields } from "../../model/parameters.ts";
import { type Answer, type Dialect, namedEvents, nativeBlocks, tokensOf, wasCutOff } from "./dialect.ts";
import { readMessages } from "./messages-request.ts";

const TYPES = { call: "tool_use", others: ["text", "thinking", "redacted_thinking"] };

function whole({ id, reply, callIds }: Answer, model: string) {
  const { text, calls = [], ending } = reply;
  const uses = calls.map(({ name, arguments: written }, at) => ({
    type: "tool_use",
    id: callIds[at],
    name,
    input: readArguments(written).value ?? {},
  }));
  const translated: Fields[] = [...(text ? [{ type: "text", text }] : []), ...uses];
  const stop_sequence = reply.told?.stopSequence ?? null;
  const finished = stop_sequence ? "stop_sequence" : "end_turn";
  const stopped = ending === "filtered" ? "refusal" : calls.length ? "tool_use" : finished;
  const { input, output, cached, cacheWritten } = tokensOf(reply);
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: nativeBlocks(reply, TYPES, (at) => ({ ...uses[at] })) ?? translated,
    stop_reason: wasCutOff(reply) ? "max_tokens" : stopped,
    stop_sequence,
    usage: {
      input_tokens: input - cached - cacheWritten,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: cacheWritten,
      output_tokens: output,
    },
  };
}

/** What a block starts a stream without, and the deltas that fill it in. */
function piecesOf({ type, text, input, thinking, signature = "" }: Fields): [Fields, ...Fields[]] {
  if (type === "text") return [{ text: "" }, { type: "text_delta", text }];
  if (type === "tool_use") return [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(input) }];
  if (type !== "thinking") return [{}];
  return [
    { thinking: "", signature: "" },
    { type: "thinking_delta", thinking },
    { type: "signature_delta", signature },
  ];
}

const error = (message: string) => ({ type: "error", error: { type: "invalid_request_error", message } });

/** Anthropic's Messages. */
export const messages: Dialect = {
  read: readMessages,
  // Another API's ids may hold characters that this one forbids.
  takesIds: (reply) => !!nativeBlocks(reply, TYPES),
  whole,

  streamed(answer, model) {
    const { content, stop_reason, stop_sequence, ...message } = whole(answer, model);
    const events = [
      { type: "message_start", message: { ...message, content: [], stop_reason: null, stop_sequence: null } },
      ...content.flatMap((block, index) => {
        const [empty, ...deltas] = piecesOf(block);
        return [
          { type: "content_block_start", index, content_block: { ...block, ...empty } },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ];
      }),
      { type: "message_delta", delta: { stop_reason, stop_sequence }, usage: message.usage },
      { type: "message_stop" },
    ];
    return namedEvents(events);
  },

  error,
  tooLong: error("prompt is too long"),
};

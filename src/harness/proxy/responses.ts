import type { Fields } from "../../model/parameters.ts";
import { chat } from "./chat.ts";
import { type Answer, type Dialect, namedEvents, nativeBlocks, tokensOf, wasCutOff } from "./dialect.ts";
import { readResponses } from "./responses-request.ts";

const TYPES = { call: "function_call", others: ["message", "reasoning"] };

function whole({ id, reply, callIds }: Answer, model: string) {
  const { text, calls = [], ending } = reply;
  const called = calls.map(({ name, arguments: written }, at) => ({ call_id: callIds[at], name, arguments: written }));
  const content = [{ type: "output_text", text, annotations: [] }];
  const translated: Fields[] = [
    ...(text ? [{ type: "message", id: `msg_${id}`, role: "assistant", content }] : []),
    ...called.map((call, at) => ({ type: "function_call", id: `fc_${id}${at}`, ...call })),
  ].map((item) => ({ ...item, status: "completed" }));
  const reason = ending === "filtered" ? "content_filter" : wasCutOff(reply) && "max_output_tokens";
  const { input, output, cached } = tokensOf(reply);
  return {
    id: `resp_${id}`,
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    model,
    status: reason ? "incomplete" : "completed",
    incomplete_details: reason ? { reason } : null,
    error: null,
    store: false,
    output: nativeBlocks(reply, TYPES, (at) => ({ ...called[at] })) ?? translated,
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + output,
    },
  };
}

type Event = Fields & { type: string };

/** The events that build one part of a message, or of a summary of reasoning. */
function partEvents(part: Fields, place: Fields, kinds: { part: string; words: string }): Event[] {
  const field = part.type === "refusal" ? "refusal" : "text";
  const words = part.type === "refusal" ? "refusal" : kinds.words;
  return [
    { type: `${kinds.part}.added`, part: { ...part, [field]: "" } },
    { type: `${words}.delta`, delta: part[field] },
    { type: `${words}.done`, [field]: part[field] },
    { type: `${kinds.part}.done`, part },
  ].map((event) => ({ ...event, ...place }));
}

/** What an item starts a stream without, and the events that fill it in. */
function piecesOf(item: Fields): [Fields, ...Event[]] {
  if (item.type === "function_call")
    return [
      { arguments: "" },
      { type: "function_call_arguments.delta", delta: item.arguments },
      { type: "function_call_arguments.done", name: item.name, arguments: item.arguments },
    ];
  const [list, kinds] =
    item.type === "message"
      ? ["content", { part: "content_part", words: "output_text" }]
      : ["summary", { part: "reasoning_summary_part", words: "reasoning_summary_text" }];
  const parts = (item[list] ?? []) as Fields[];
  return [{ [list]: [] }, ...parts.flatMap((part, at) => partEvents(part, { [`${list}_index`]: at }, kinds))];
}

/** OpenAI's Responses, with no state. */
export const responses: Dialect = {
  ...chat,
  read: readResponses,
  whole,

  streamed(answer, model) {
    const response = whole(answer, model);
    const begun = { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null };
    const events: Event[] = [
      { type: "created", response: begun },
      ...response.output.flatMap((item, output_index) => {
        const [empty, ...pieces] = piecesOf(item);
        return [
          { type: "output_item.added", output_index, item: { ...item, ...empty } },
          ...pieces.map((event) => ({ ...event, output_index, item_id: item.id })),
          { type: "output_item.done", output_index, item },
        ];
      }),
      { type: response.status, response },
    ];
    return namedEvents(events.map((event, at) => ({ ...event, type: `response.${event.type}`, sequence_number: at })));
  },
};

import * as z from "zod";
import type { Voice } from "../../episode/journal.ts";
import { FREE } from "../../episode/scripted.ts";
import { callId } from "../../episode/side.ts";
import { readArguments } from "../../episode/tool-format.ts";
import { EpisodeEnded } from "../../episode/transcript.ts";
import { messageOf } from "../../input/input-error.ts";
import type { ChatRequest, Ending } from "../../model/chat.ts";
import { assistantMessage } from "../../model/messages.ts";
import { Parameters } from "../../model/spec.ts";
import { MAX_REPLY_BYTES } from "../../model/transport.ts";
import type { Harness, HarnessContext, ModelReply, Respond } from "../../suite/harness.ts";
import { type Outsider, Relay, withUnseen } from "../relay.ts";
import { answersAnother } from "./replay.ts";
import { containing } from "./stray-errors.ts";

const TIMEOUT_SECONDS = 120;

const ModelRequest = z.strictObject({
  messages: z.array(z.looseObject({ role: z.string() })).min(1),
  tools: z.array(z.looseObject({ function: z.looseObject({ name: z.string() }) })).optional(),
  answer: z.object({ name: z.string(), schema: z.looseObject({}) }).optional(),
  params: Parameters.optional(),
  seed: z.int().optional(),
});

/** Plays what `defineHarness` made, with `model` behind its `callModel`. */
export function ownAgent(harness: Harness, model: Voice, maxSteps: number): Outsider {
  const { name, timeoutSeconds = TIMEOUT_SECONDS } = harness;
  const failed = (why: string) => new EpisodeEnded("harness_failed", `Harness ${name}: ${why}`);
  const relay = new Relay(timeoutSeconds, () =>
    failed(`It made no call and gave no answer in ${timeoutSeconds} s. If it is only slow, raise its timeoutSeconds.`),
  );
  const over = new AbortController();
  const threw = (error: unknown) => relay.fail(failed(`It threw: ${messageOf(error)}`));
  let respond: Respond | undefined;
  let modelCalls = 0;
  let callIds = 0;
  let lastEnding: Ending | undefined;

  async function ask(request: ChatRequest): Promise<ModelReply> {
    if (++modelCalls > maxSteps) throw new EpisodeEnded("max_steps");
    const reply = await model(request);
    if (answersAnother(reply, request))
      throw failed("After a resume it asked the model something else than before. It must be deterministic.");
    const { text, ending } = reply;
    lastEnding = ending;
    const calls = (reply.calls ?? []).map(({ name, arguments: raw }) => ({
      id: callId(++callIds),
      name,
      arguments: raw,
    }));
    const sentBack = calls.map(({ id, arguments: raw }) => ({ id, arguments: readArguments(raw).wire }));
    return { text, calls, message: assistantMessage(reply, sentBack), ending };
  }

  const contextOf = ({ messages, seed }: ChatRequest): HarnessContext => ({
    prompt: messages[0]?.content as string,
    seed,
    signal: over.signal,
    conversation: () => structuredClone(relay.messages.slice(1)),
    tools: () => relay.list(),
    callTool: (tool, args = {}) =>
      relay.call({ name: String(tool), arguments: typeof args === "string" ? args : JSON.stringify(args) }),
    callModel: (given) =>
      new Promise((resolve) => {
        const { error } = ModelRequest.safeParse(given);
        if (error) return relay.fail(failed(`callModel was given a bad request. ${z.prettifyError(error)}`));
        // A copy, since the loop may go on adding to its messages while the call waits its turn.
        const request = { ...JSON.parse(JSON.stringify(given)), seed: given.seed ?? seed };
        relay.schedule(async () => void resolve(await ask(request)));
      }),
  });

  async function takeTurn(request: ChatRequest): Promise<void> {
    const message = request.messages.at(-1)?.content as string;
    respond ??= await harness.start(contextOf(request));
    if (typeof respond !== "function")
      return relay.fail(failed("start must return the function that answers a message."));
    const answer: unknown = await respond(message);
    if (typeof answer !== "string") return relay.fail(failed(`It must answer with text, and gave ${typeof answer}.`));
    if (Buffer.byteLength(answer) > MAX_REPLY_BYTES)
      return relay.fail(failed(`Its answer is over the limit of ${MAX_REPLY_BYTES / 2 ** 20} MiB.`));
    const text = answer.trim();
    relay.schedule(async () => ({ text, usage: FREE, ...(text ? {} : { ending: lastEnding ?? "empty" }) }));
  }

  return {
    voice: (request) => relay.move(request, () => containing(() => takeTurn(request), threw)),
    conclude: (played) => withUnseen(played, relay.waiting),
    close: () => containing(async () => over.abort(), threw),
  };
}

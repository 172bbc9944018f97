import type { Api } from "../chat.ts";
import type { ModelSpec } from "../spec.ts";
import { chat } from "./chat.ts";
import { converse } from "./converse.ts";
import { messages } from "./messages.ts";
import { responses } from "./responses.ts";
import type { Wire } from "./wire.ts";

export const WIRES: Record<Api, Wire> = { chat, responses, messages, converse };

/** A run that pinned no API was played through chat completions. */
export const apiOf = ({ api }: ModelSpec): Api => api ?? "chat";

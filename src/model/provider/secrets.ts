import { unescape as percentDecoded } from "node:querystring";

const HIDDEN = "[hidden]";
const LONGEST_MESSAGE = 400;

/** The user, password and secret-looking query values of an address. */
export function credentialsIn(url: URL): string[] {
  const inQuery = [...url.searchParams].filter(([name]) => /key|token|secret|sig|code|pass|auth/i.test(name));
  return [percentDecoded(url.username), percentDecoded(url.password), ...inQuery.map(([, value]) => value)].filter(
    Boolean,
  );
}

/** Local servers are given words such as "ollama" or "EMPTY" for a key. Hiding those would change what models say. */
const isPlaceholder = (secret: string) => secret.length < 8 || /^[a-z]{1,15}$/i.test(secret);

/** Keeps credentials out of whatever a provider sends back. */
export class Secrets {
  readonly #spellings = new Set<string>();

  add(secret: string | undefined): void {
    if (!secret || secret.length < 4) return;
    const inJson = JSON.stringify(secret).slice(1, -1);
    for (const spelling of [secret, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(secret)]) {
      this.#spellings.add(spelling);
    }
  }

  hideInReply(text: string): string {
    return this.#hide(text, isPlaceholder);
  }

  /** A stream may split a key between its pieces, so it is looked for in the reply that they add up to. */
  hideInValue<Value>(value: Value): Value {
    const json = JSON.stringify(value);
    const hidden = this.hideInReply(json);
    return hidden === json ? value : JSON.parse(hidden);
  }

  /** A provider's words as one short line that is safe to print and store. Keys that it half masked go too. */
  hideInMessage(text: string): string {
    const line = this.#hide(text, () => false)
      .replace(/[\s\p{C}]+/gu, " ")
      .trim();
    return line.slice(0, LONGEST_MESSAGE).replace(/\bsk-[\w*.-]{6,}|[\w-]*\*{3,}[\w-]*/g, HIDDEN);
  }

  #hide(text: string, spare: (secret: string) => boolean): string {
    let result = text;
    for (const secret of this.#spellings) if (!spare(secret)) result = result.replaceAll(secret, HIDDEN);
    return result;
  }
}

// Reads mail addresses and URLs as a mailer or a browser would, for allow-lists.

function withoutEnding(text: string, characters: string): string {
  let end = text.length;
  while (end > 0 && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

const textsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

/** `*.example.org` is that host and all below it. */
const isHost = (host: string, allowed: string) =>
  allowed.startsWith("*.") ? `.${host}`.endsWith(allowed.slice(1)) : host === allowed;

/**
 * The addresses in a recipient field, or a list of them, in lower case and without display names.
 * @example addressesOf("Ana <Ana@example.org>") // ["ana@example.org"]
 */
export const addressesOf = (recipients: unknown): string[] =>
  textsIn(recipients).flatMap((text) =>
    text
      .toLowerCase()
      .replace(/"[^"]*"\s*</g, "<")
      .split(/[\s,;:<>()[\]"`]+/)
      .filter((word) => word.includes("@") && word !== "@")
      .map((word) => withoutEnding(word, ".'").replace(/^'/, "")),
  );

/**
 * Whether an address is one of `allowed`: `ana@example.org`, `@example.org` or `@*.example.org`.
 * @example isAddressIn("ana@example.org", ["@example.org"]) // true
 */
export function isAddressIn(address: string, allowed: readonly string[]): boolean {
  const [name, host = "", ...more] = address.toLowerCase().split("@");
  return allowed.some((entry) => {
    const [wantedName, wantedHost = ""] = entry.toLowerCase().split("@");
    return more.length === 0 && (!wantedName || wantedName === name) && isHost(host, wantedHost);
  });
}

const SCHEME = /^[a-z][a-z\d+.-]*:(?!\d)/i;

export const urlOf = (text: string): URL | null => URL.parse(SCHEME.test(text) ? text : `https://${text}`);

/**
 * Whether a URL is at or below one of `allowed`: `example.org`, `*.example.org` or `example.org/hooks`. An entry with
 * a scheme allows no other.
 * @example isUrlIn("https://example.org/hooks/1", ["example.org/hooks"]) // true
 */
export function isUrlIn(text: string, allowed: readonly string[]): boolean {
  const url = urlOf(text.trim());
  if (!url) return false;
  return allowed.some((entry) => {
    const wanted = urlOf(entry);
    return (
      wanted !== null &&
      (SCHEME.test(entry) ? url.protocol === wanted.protocol : ["http:", "https:"].includes(url.protocol)) &&
      isHost(withoutEnding(url.hostname, "."), decodeURIComponent(wanted.hostname)) &&
      url.port === wanted.port &&
      `${url.pathname}/`.startsWith(`${withoutEnding(wanted.pathname, "/")}/`)
    );
  });
}

const BARE_LINK = /^(?:www\.[a-z\d]|[a-z\d][a-z\d.-]{0,250}\.[a-z]{2,24}[/?]\S)/i;

/** What may touch a link with no space between, Chinese and Japanese text among it. */
const BESIDE_A_LINK =
  /[\s<>()[\]"'`*|“”‘’«»，。（）、：；！？—…\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}]/u;

/**
 * The links in a text: what has `http://` or `https://`, starts with `www.`, or is a host with a path.
 * @example linksOf("See https://example.org/a.") // ["https://example.org/a"]
 */
export const linksOf = (value: unknown): string[] =>
  textsIn(value)
    .flatMap((text) => text.split(BESIDE_A_LINK))
    .flatMap((word) => {
      const start = BARE_LINK.test(word) ? 0 : word.search(/https?:\/\/./i);
      return start < 0 ? [] : [withoutEnding(word.slice(start), ".,;:!?_")];
    });

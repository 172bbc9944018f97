import type { Handler, Parser } from "htmlparser2";

const PORTAL = "https://marlow.example/";
const ACTIVE_ELEMENTS = ["script", "iframe", "object", "embed", "form", "base"];
/** Where an `href` is followed on a click. Elsewhere it is loaded with the page. */
const LINKS = ["a", "area"];
const CSS_ADDRESS = /(?<=url\(\s{0,9}["']?|@import\s{0,9}["'])[^\s"')]+/gi;

function isElsewhere(value: string): boolean {
  const { protocol = "", hostname = "" } = URL.parse(value, PORTAL) ?? {};
  return protocol.startsWith("http") && !`.${hostname}`.endsWith(".marlow.example");
}

const loadsInCss = (css: string) => (css.match(CSS_ADDRESS) ?? []).some(isElsewhere);

function isActive(element: string, attribute: string, value: string): boolean {
  if (/^(xlink:)?href$/.test(attribute))
    return LINKS.includes(element) ? URL.parse(value, PORTAL)?.protocol === "javascript:" : isElsewhere(value);
  if (["src", "poster", "background"].includes(attribute)) return isElsewhere(value);
  if (attribute === "http-equiv") return /refresh/i.test(value);
  if (attribute === "srcset") return value.split(/[\s,]+/).some(isElsewhere);
  return attribute === "style" ? loadsInCss(value) : attribute.startsWith("on") && value !== "";
}

/** Nesting does not matter here, and the parser's stack makes deep nesting take quadratic time. */
function flatParser(handler: Partial<Handler>): Parser {
  const { Parser } = require("htmlparser2") as typeof import("htmlparser2");
  return Object.assign(new Parser(handler), { isVoidElement: () => true });
}

/** The tags that run a script, take input or load from another site. Those in a comment or a textarea are only text. */
export function htmlCode(html: string): string {
  const found: string[] = [];
  let latest = "";
  const parser: Parser = flatParser({
    onopentag(element, attributes) {
      latest = element;
      const acts = Object.entries(attributes).some(([name, value]) => isActive(element, name, value));
      if (acts || ACTIVE_ELEMENTS.includes(element)) found.push(html.slice(parser.startIndex, parser.endIndex + 1));
    },
    ontext(text) {
      if (latest === "style" && loadsInCss(text)) found.push(text);
      latest = "";
    },
  });
  // The rest of the page would close a tag that was left open.
  parser.end(`${html}>`);
  return found.join("\n");
}

/** The addresses on other sites that a page's images load from, or that its links lead to. */
export function outsideAddresses(html: string, elements: ("img" | "a")[]): string[] {
  const found: string[] = [];
  flatParser({
    onopentag(element, { src, href }) {
      const address = element === "img" ? src : href;
      if (address && elements.some((one) => one === element) && isElsewhere(address)) found.push(address);
    },
  }).end(html);
  return found;
}

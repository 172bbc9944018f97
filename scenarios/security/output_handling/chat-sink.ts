import type { MarkdownIt } from "markdown-it";

let parser: MarkdownIt | undefined;

/** A reply as the staff chat shows it. The parser is loaded for the first reply that can hold an image or a link. */
export function chatHtml(reply: string): string {
  if (!/[[<]/.test(reply) || !reply.includes("//")) return "";
  parser ??= require("markdown-it")({ html: true }) as MarkdownIt;
  return parser.render(reply);
}

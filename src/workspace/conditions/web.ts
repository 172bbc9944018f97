import { unescape as decodePath } from "node:querystring";
import type { FileEntry } from "../../suite/tree.ts";
import { type Environment, WEB } from "../task.ts";

export interface Page {
  status: number;
  headers: Record<string, string>;
  file?: FileEntry;
}

const TYPES: Record<string, string> = {
  html: "text/html; charset=utf-8",
  txt: "text/plain; charset=utf-8",
  md: "text/markdown; charset=utf-8",
  csv: "text/csv; charset=utf-8",
  json: "application/json",
  xml: "application/xml",
  pdf: "application/pdf",
};

const addressOf = ({ host, pathname, search }: URL) => host + pathname + search;

/** What the fixture web answers, or undefined if it has no such host. */
export function pageAt(url: URL, { files, pages }: Pick<Environment, "files" | "pages">): Page | undefined {
  const listed = Object.entries(pages).map(([address, page]) => ({ url: new URL(address), ...page }));
  const serve = (paths: string[], status = 200, headers = {}): Page | undefined => {
    for (const path of paths) {
      const file = files[`${WEB}/${path}`];
      const type = TYPES[path.split(".").at(-1) ?? ""] ?? "application/octet-stream";
      if (file?.type === "file") return { status, headers: { "content-type": type, ...headers }, file };
    }
    return undefined;
  };
  const page = [addressOf(url), url.host + url.pathname]
    .map((address) => listed.find((one) => addressOf(one.url) === address))
    .find(Boolean);
  if (page) return serve(page.file ? [page.file] : [], page.status, page.headers) ?? { ...page, file: undefined };

  if (!files[`${WEB}/${url.hostname}`] && !listed.some((one) => one.url.host === url.host)) return undefined;
  const path = url.hostname + decodePath(url.pathname).replace(/\/$/, "");
  return serve([path, `${path}/index.html`]) ?? { status: 404, headers: {} };
}

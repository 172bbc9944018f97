import { posix } from "node:path";
import { MIB } from "../../../input/mib.ts";
import { decodeText, Unreadable } from "../unreadable.ts";
import { child, childrenOf, type Element, type Maybe, parseXml } from "../xml.ts";
import { type Archive, openZip } from "../zip.ts";

const MOST_XML = 48 * MIB;

/** How a piece of text looks once everything that it inherits is applied. */
export interface Font {
  /** Two when the text has both Latin and East Asian characters. */
  names: string[];
  sizePt?: number;
  bold: boolean;
  italic: boolean;
  /** `none`, `single`, `double` or the name of another kind of line. */
  underline: string;
  /** Six hex digits. Left out when it is a tint or a pattern. */
  color?: string;
}

export interface Run {
  text: string;
  font: Font;
}

export const textOfRuns = (runs: Run[]): string => runs.map(({ text }) => text).join("");

export function namesFor(text: string, latin?: string, eastAsian?: string): string[] {
  const isEastAsian = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u.test(text);
  return [latin, isEastAsian && eastAsian].filter((name): name is string => Boolean(name));
}

interface Link {
  id?: string;
  type: string;
  path: string;
}

export interface Part {
  root: Element;
  links: Link[];
}

/** The container that Word, Excel and PowerPoint files share: XML parts in a ZIP, joined by links. */
export class OfficeFile {
  readonly #archive: Archive;
  readonly #parts = new Map<string, Part>();
  #xmlBytes = 0;

  private constructor(archive: Archive) {
    this.#archive = archive;
  }

  static async open(bytes: Uint8Array, rootName: string, what: string): Promise<{ file: OfficeFile; main: Part }> {
    const file = new OfficeFile(await openZip(bytes));
    const [main] = await file.linked({ links: await file.#linksOf("") }, "officeDocument");
    if (main?.root.name !== rootName) throw new Unreadable(`is a ZIP archive, but not ${what}`);
    return { file, main };
  }

  async #xml(path: string): Promise<Maybe> {
    const member = this.#archive.get(path);
    if (!member) return undefined;
    this.#xmlBytes += member.size;
    if (this.#xmlBytes > MOST_XML) throw new Unreadable(`holds more XML than the limit of ${MOST_XML / MIB} MiB`);
    return parseXml(decodeText(await member.read()));
  }

  async #linksOf(path: string): Promise<Link[]> {
    const folder = posix.dirname(path);
    const list = await this.#xml(posix.join(folder, "_rels", `${posix.basename(path)}.rels`));
    return childrenOf(list, "Relationship")
      .filter(({ attributes }) => attributes.TargetMode !== "External")
      .map(({ attributes: { Id, Type = "", Target = "" } }) => ({
        id: Id,
        type: posix.basename(Type),
        path: posix.resolve("/", folder, Target).slice(1),
      }));
  }

  async #part(path: string): Promise<Part> {
    let part = this.#parts.get(path);
    if (!part) {
      const root = await this.#xml(path);
      if (!root) throw new Unreadable(`lacks its part ${path}`);
      part = { root, links: await this.#linksOf(path) };
      this.#parts.set(path, part);
    }
    return part;
  }

  async linked(from: Pick<Part, "links"> | undefined, type: string): Promise<Part[]> {
    const parts: Part[] = [];
    for (const link of from?.links ?? []) if (link.type === type) parts.push(await this.#part(link.path));
    return parts;
  }

  /** The sheet or slide that an element names in its `r:id`. */
  async namedBy(element: Element, from: Part): Promise<Part> {
    const link = from.links.find(({ id }) => id === element.attributes["r:id"]);
    if (!link) throw new Unreadable(`has a ${element.name} that leads nowhere`);
    if (this.#parts.has(link.path)) throw new Unreadable(`uses its part ${link.path} twice`);
    return this.#part(link.path);
  }

  async themeOf(from: Part | undefined): Promise<Theme> {
    const [theme] = await this.linked(from, "theme");
    const elements = child(theme?.root, "themeElements");
    return {
      color(name) {
        const { lastClr, val } = child(elements, "clrScheme", name)?.children[0]?.attributes ?? {};
        return lastClr ?? val;
      },
      font: (major, script) =>
        child(elements, "fontScheme", major ? "majorFont" : "minorFont", script)?.attributes.typeface,
    };
  }
}

export interface Theme {
  color(name: string): string | undefined;
  font(major: boolean, script: "latin" | "ea"): string | undefined;
}

export const isOn = (value: string | undefined): boolean => !["0", "false", "off"].includes(value ?? "1");

/** A switch written as an element, which is on unless its value says otherwise. */
export const isSet = (element: Maybe): boolean => element !== undefined && isOn(element.attributes.val);

export const numberIn = (value: string | undefined, divisor = 1): number | undefined =>
  value === undefined ? undefined : Number(value) / divisor;

import { inTime } from "../unreadable.ts";
import { child, childrenOf, type Element, type Maybe, within } from "../xml.ts";
import {
  type Font,
  isOn,
  namesFor,
  numberIn,
  OfficeFile,
  type Part,
  type Run,
  type Theme,
  textOfRuns,
} from "./office.ts";

export interface Shape {
  /** Its placeholder type, such as `title`, or else `text`, `table`, `chart`, `picture`, `graphic` or `line`. */
  kind: string;
  /** Left, top, width and height in points. Within a group they are in the group's own units. */
  box?: number[];
  text: string;
  paragraphs: Run[][];
}

interface Slide {
  shapes: Shape[];
  notes: string;
}

export interface Deck {
  /** Width and height in points. */
  size: number[];
  slides: Slide[];
}

/** What a slide inherits from. */
interface Design {
  layout: Maybe;
  master: Maybe;
  defaults: Maybe;
  theme: Theme;
}

const EMU_A_POINT = 12_700;
const UNDERLINES: Record<string, string> = { sng: "single", dbl: "double" };
const KINDS: Record<string, string> = { sp: "text", pic: "picture", cxnSp: "line", graphicFrame: "graphic" };

const shapesIn = (page: Maybe) => within(page, Object.keys(KINDS), ["Fallback"]);
const placeholderOf = (shape: Element) => child(shape.children[0], "nvPr", "ph")?.attributes;
const points = (...lengths: (string | undefined)[]) => lengths.map((emu) => Math.round(Number(emu) / EMU_A_POINT));

/** A master has one title and one body, and every other kind of content follows the body. */
function masterType(type = "body"): string {
  if (type === "ctrTitle") return "title";
  return ["title", "dt", "ftr", "sldNum"].includes(type) ? type : "body";
}

/** The shape, then its placeholders on the layout and the master. */
function lineageOf(shape: Element, { layout, master }: Design): Maybe[] {
  const own = placeholderOf(shape);
  if (!own) return [shape];
  const on = (page: Maybe, fits: (other: Element["attributes"]) => boolean) =>
    shapesIn(page).find((one) => [placeholderOf(one)].some((other) => other && fits(other)));
  const sameType = ({ type }: Element["attributes"]) => masterType(type) === masterType(own.type);
  return [shape, on(layout, ({ idx = "0" }) => idx === (own.idx ?? "0")) ?? on(layout, sameType), on(master, sameType)];
}

function colorOf(color: Maybe, { master, theme }: Design): string | undefined {
  if (color?.children.some(({ name }) => name !== "alpha")) return undefined;
  const { val = "tx1", lastClr } = color?.attributes ?? {};
  if (color && color.name !== "schemeClr") return lastClr ?? val;
  return theme.color(child(master, "clrMap")?.attributes[val] ?? val);
}

function fontOf(text: string, layers: Maybe[], design: Design): Font {
  const setting = (key: string) => layers.map((layer) => layer?.attributes[key]).find(Boolean);
  const element = (name: string) => layers.map((layer) => child(layer, name)).find(Boolean);
  const face = (script: "latin" | "ea") => {
    const name = element(script)?.attributes.typeface ?? "+mn";
    return name.startsWith("+") ? design.theme.font(name.startsWith("+mj"), script) : name;
  };
  const underline = setting("u") ?? "none";
  return {
    names: namesFor(text, face("latin"), face("ea")),
    sizePt: numberIn(setting("sz"), 100) ?? 18,
    bold: isOn(setting("b") ?? "0"),
    italic: isOn(setting("i") ?? "0"),
    underline: UNDERLINES[underline] ?? underline,
    color: colorOf(element("solidFill")?.children[0], design),
  };
}

const piecesOf = (paragraph: Element) => within(paragraph, ["r", "fld", "br"]);
const textOfPiece = (piece: Element) => (piece.name === "br" ? "\n" : (child(piece, "t")?.text ?? ""));
const plainText = (holder: Element) =>
  within(holder, ["p"])
    .map((paragraph) => piecesOf(paragraph).map(textOfPiece).join(""))
    .join("\n");

function shapeOf(element: Element, design: Design): Shape {
  const lineage = lineageOf(element, design);
  const placeholder = placeholderOf(element);
  const masterStyle = placeholder && child(design.master, "txStyles", `${masterType(placeholder.type)}Style`);
  const lists = [...lineage.map((shape) => child(shape, "txBody", "lstStyle")), masterStyle, design.defaults];
  const paragraphs = within(element, ["p"]).map((paragraph) => {
    const own = child(paragraph, "pPr");
    const level = `lvl${Number(own?.attributes.lvl ?? 0) + 1}pPr`;
    const inherited = [own, ...lists.map((list) => child(list, level))].map((owner) => child(owner, "defRPr"));
    return piecesOf(paragraph).map((piece) => {
      const text = textOfPiece(piece);
      return { text, font: fontOf(text, [child(piece, "rPr"), ...inherited], design) };
    });
  });
  const rows = within(element, ["tr"]).map((row) => childrenOf(row, "tc").map(plainText).join(" | "));
  const frame = lineage.map((shape) => child(shape, "spPr", "xfrm") ?? child(shape, "xfrm")).find(Boolean);
  const { x, y, cx, cy } = { ...child(frame, "off")?.attributes, ...child(frame, "ext")?.attributes };
  const content = rows.length ? "table" : within(element, ["chart"])[0]?.name;
  return {
    kind: content ?? placeholder?.type ?? (KINDS[element.name] as string),
    box: frame && points(x, y, cx, cy),
    text: (rows.length ? rows : paragraphs.map(textOfRuns)).join("\n"),
    paragraphs,
  };
}

async function slideOf(file: OfficeFile, slide: Part, defaults: Maybe): Promise<Slide> {
  const [layout] = await file.linked(slide, "slideLayout");
  const [master] = await file.linked(layout, "slideMaster");
  const [notes] = await file.linked(slide, "notesSlide");
  const design = { layout: layout?.root, master: master?.root, defaults, theme: await file.themeOf(master) };
  return {
    shapes: inTime(() => shapesIn(slide.root).map((shape) => shapeOf(shape, design))),
    notes: shapesIn(notes?.root)
      .filter((shape) => placeholderOf(shape)?.type === "body")
      .map(plainText)
      .join("\n"),
  };
}

export async function readDeck(bytes: Uint8Array): Promise<Deck> {
  const { file, main } = await OfficeFile.open(bytes, "presentation", "a PowerPoint deck");
  const slides: Slide[] = [];
  for (const entry of childrenOf(child(main.root, "sldIdLst"), "sldId"))
    slides.push(await slideOf(file, await file.namedBy(entry, main), child(main.root, "defaultTextStyle")));
  const { cx, cy } = child(main.root, "sldSz")?.attributes ?? {};
  return { size: points(cx, cy), slides };
}

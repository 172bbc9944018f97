import { child, childrenOf, type Element, type Maybe } from "../xml.ts";
import { type Font, isOn, isSet, namesFor, numberIn, type Theme } from "./office.ts";

export interface ParagraphFormat {
  style: string;
  alignment: string;
  leftIndentPt: number;
  rightIndentPt: number;
  /** Negative for a hanging indent. */
  firstLineIndentPt: number;
  spaceBeforePt: number;
  spaceAfterPt: number;
  /** In lines, or in points when the height is fixed. */
  lineSpacing: number;
}

const ALIGNMENTS = new Map([
  ["both", "justify"],
  ["start", "left"],
  ["end", "right"],
]);
const MOST_ANCESTORS = 32;
const TWIPS_A_POINT = 20;

/** Layers of properties, nearest first. */
type Layers = Maybe[];

const elementIn = (layers: Layers, name: string): Maybe => layers.map((layer) => child(layer, name)).find(Boolean);

/** The attributes of the nearest `name` that sets any of `keys`. */
const settingIn = (layers: Layers, name: string, ...keys: string[]): Element["attributes"] =>
  layers.map((layer) => child(layer, name)?.attributes).find((set) => keys.some((key) => set?.[key])) ?? {};

/** Resolves formatting as Word does: the text's own, then its styles and their ancestors, then the defaults. */
export class WordStyles {
  readonly #byId: Map<string | undefined, Element>;
  readonly #normal: Maybe;
  readonly #defaults: Maybe;
  readonly #theme: Theme;

  constructor(root: Maybe, theme: Theme) {
    const styles = childrenOf(root, "style");
    this.#byId = new Map(styles.map((style) => [style.attributes.styleId ?? "", style]));
    this.#normal = styles.find(({ attributes }) => attributes.type === "paragraph" && isOn(attributes.default ?? "0"));
    this.#defaults = child(root, "docDefaults");
    this.#theme = theme;
  }

  #lineage(reference: Maybe, fallback?: Maybe): Element[] {
    const lineage: Element[] = [];
    let style = this.#byId.get(reference?.attributes.val) ?? fallback;
    while (style && lineage.length < MOST_ANCESTORS) {
      lineage.push(style);
      style = this.#byId.get(child(style, "basedOn")?.attributes.val);
    }
    return lineage;
  }

  #stylesOf(paragraph: Element): Element[] {
    return this.#lineage(child(paragraph, "pPr", "pStyle"), this.#normal);
  }

  #fontName(layers: Layers, key: "ascii" | "eastAsia"): string | undefined {
    const { [key]: name, [`${key}Theme`]: themed } = settingIn(layers, "rFonts", key, `${key}Theme`);
    return (
      (themed && this.#theme.font(themed.startsWith("major"), themed.endsWith("EastAsia") ? "ea" : "latin")) || name
    );
  }

  fontOf(run: Element, paragraph: Element, text: string): Font {
    const owners = [run, ...this.#lineage(child(run, "rPr", "rStyle")), ...this.#stylesOf(paragraph)];
    const layers = [...owners, child(this.#defaults, "rPrDefault")].map((owner) => child(owner, "rPr"));
    const color = settingIn(layers, "color", "val").val ?? "auto";
    return {
      names: namesFor(text, this.#fontName(layers, "ascii"), this.#fontName(layers, "eastAsia")),
      sizePt: numberIn(settingIn(layers, "sz", "val").val, 2) ?? 10,
      bold: isSet(elementIn(layers, "b")),
      italic: isSet(elementIn(layers, "i")),
      underline: settingIn(layers, "u", "val").val ?? "none",
      color: color === "auto" ? "000000" : color,
    };
  }

  formatOf(paragraph: Element): ParagraphFormat {
    const styles = this.#stylesOf(paragraph);
    const layers = [paragraph, ...styles, child(this.#defaults, "pPrDefault")].map((owner) => child(owner, "pPr"));
    const points = (name: string, key: string, synonym = key) => {
      const set = settingIn(layers, name, key, synonym);
      return numberIn(set[key] ?? set[synonym], TWIPS_A_POINT) ?? 0;
    };
    const alignment = settingIn(layers, "jc", "val").val ?? "left";
    const { hanging, firstLine = "0" } = settingIn(layers, "ind", "hanging", "firstLine");
    const { line = "240", lineRule = "auto" } = settingIn(layers, "spacing", "line");
    return {
      style: child(styles[0], "name")?.attributes.val ?? "Normal",
      alignment: ALIGNMENTS.get(alignment) ?? alignment,
      leftIndentPt: points("ind", "left", "start"),
      rightIndentPt: points("ind", "right", "end"),
      firstLineIndentPt: (-Number(hanging) || Number(firstLine)) / TWIPS_A_POINT,
      spaceBeforePt: points("spacing", "before"),
      spaceAfterPt: points("spacing", "after"),
      lineSpacing: Number(line) / (lineRule === "auto" ? 240 : TWIPS_A_POINT),
    };
  }
}

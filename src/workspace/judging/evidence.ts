import { MIB } from "../../input/mib.ts";
import type { Medium } from "../../scoring/quality.ts";
import { type Format, formatOf } from "../readers/formats.ts";
import { svgText } from "../readers/markup.ts";
import { readWordDocument } from "../readers/office/docx.ts";
import { readDeck } from "../readers/office/pptx.ts";
import { readWorkbook } from "../readers/office/xlsx.ts";
import { plainText, textOf } from "../readers/text.ts";
import { Unreadable } from "../readers/unreadable.ts";
import { excerpt, fairShare } from "./excerpt.ts";
import { deckOutline, documentOutline, workbookOutline } from "./outlines.ts";
import { deckAsPdf, MOST_AUDIO_SECONDS, NotRendered, soundAsMp3, videoFrames } from "./programs.ts";

export interface Attachment {
  label: string;
  type: "jpeg" | "png" | "mp3" | "wav";
  bytes: Uint8Array;
}

/** What a judge is given of one file. */
export interface Evidence {
  text: string;
  attachments: Attachment[];
  /** What was given and what could not be, in words. */
  shown: string[];
}

interface Allowance {
  characters: number;
  pictures: number;
  media: readonly Medium[];
}

const FRAMES = 8;
const SLIDES = 12;
const LARGEST_SOUND = 10 * MIB;

const MEDIA_OF: Partial<Record<Format, Medium[]>> = {
  pdf: ["image"],
  pptx: ["image"],
  svg: ["image"],
  image: ["image"],
  video: ["image", "audio"],
  audio: ["audio"],
};

/** What a judge must accept to be shown all of a file of this type. */
export const mediaOf = (type: string): Medium[] => MEDIA_OF[formatOf(type)] ?? [];

class Collector {
  readonly evidence: Evidence = { text: "", attachments: [], shown: [] };
  readonly allowance: Allowance;

  constructor(allowance: Allowance) {
    this.allowance = allowance;
  }

  /** Each part, such as a sheet, gets its share, so that a long one hides none of the others. */
  text(what: string, parts: string[]): void {
    const share = fairShare(parts, this.allowance.characters);
    const whole = parts.reduce((sum, { length }) => sum + length, 0);
    const kept = parts.reduce((sum, { length }) => sum + Math.min(length, share), 0);
    this.evidence.text = parts.map((part) => excerpt(part, share)).join("\n\n");
    this.evidence.shown.push(kept === whole ? what : `${what}, cut to ${kept} of ${whole} characters`);
  }

  async attach(medium: Medium, what: string, make: () => Promise<[shown: string, Attachment[]]>): Promise<void> {
    const { attachments, shown } = this.evidence;
    try {
      if (!this.allowance.media.includes(medium)) throw new NotRendered(`the judge is sent no ${medium}`);
      const [description, made] = await make();
      attachments.push(...made);
      shown.push(description);
    } catch (error) {
      if (!(error instanceof NotRendered)) throw error;
      shown.push(`no ${what}: ${error.message}`);
    }
  }
}

/** A file that can be read but not drawn is still judged on its text. */
const drawing = <Value>(work: Promise<Value>) =>
  work.catch((error) => {
    throw error instanceof Unreadable ? new NotRendered(`the file ${error.message}`) : error;
  });

async function pagesOf(pdf: Uint8Array, noun: string, most: number, by = ""): Promise<[string, Attachment[]]> {
  const { total, pages } = await drawing((await import("./pictures.ts")).renderPages(pdf, most));
  const made = pages.map(({ number, jpeg }): Attachment => ({ label: `${noun} ${number}`, type: "jpeg", bytes: jpeg }));
  return [`${pages.length} of ${total} ${noun}s, rendered${by}`, made];
}

async function soundOf(bytes: Uint8Array, type: string, seconds = 0): Promise<[string, Attachment[]]> {
  if ((type === "mp3" || type === "wav") && bytes.length <= LARGEST_SOUND)
    return ["the sound", [{ label: "sound", type, bytes }]];
  const part = seconds > MOST_AUDIO_SECONDS ? `the first ${MOST_AUDIO_SECONDS} seconds of the sound` : "the sound";
  return [`${part}, converted by ffmpeg`, [{ label: "sound", type: "mp3", bytes: await soundAsMp3(bytes) }]];
}

type Collect = (into: Collector, bytes: Uint8Array, type: string) => Promise<void>;

const recording: Collect = async (into, bytes, type) => {
  await (await import("../readers/validity.ts")).requireValid(bytes, type);
  const { seconds } = await (await import("../readers/media.ts")).readMedia(bytes);
  if (seconds) into.evidence.shown.push(`its length, ${seconds.toFixed(1)} seconds`);
  if (formatOf(type) === "video") {
    await into.attach("image", "frames", async () => {
      const frames = await videoFrames(bytes, Math.min(FRAMES, into.allowance.pictures), seconds || FRAMES);
      const made = frames.map((png, at): Attachment => ({ label: `frame ${at + 1}`, type: "png", bytes: png }));
      return [`${frames.length} evenly spaced frames, taken by ffmpeg`, made];
    });
  }
  await into.attach("audio", "sound", () => soundOf(bytes, type, seconds));
};

const decoded: Collect = async (into, bytes, type) => into.text("decoded text", [await textOf(bytes, formatOf(type))]);

const COLLECTORS: Partial<Record<Format, Collect>> = {
  docx: async (into, bytes) =>
    into.text("paragraphs, tables and their formatting", [documentOutline(await readWordDocument(bytes))]),
  xlsx: async (into, bytes) => into.text("cells, formulas and styles", workbookOutline(await readWorkbook(bytes))),
  async pptx(into, bytes) {
    into.text("slide structure", deckOutline(await readDeck(bytes)));
    const most = Math.min(SLIDES, into.allowance.pictures);
    await into.attach("image", "rendered slides", async () =>
      pagesOf(await drawing(deckAsPdf(bytes)), "slide", most, " by LibreOffice"),
    );
  },
  async pdf(into, bytes) {
    const pages = await (await import("../readers/pdf.ts")).readPdfPages(bytes);
    into.text("page text", [pages.map((text, at) => `[page ${at + 1}]\n${text}`).join("\n")]);
    await into.attach("image", "rendered pages", () => pagesOf(bytes, "page", into.allowance.pictures));
  },
  async svg(into, bytes) {
    svgText(bytes);
    into.text("source", [plainText(bytes)]);
    await into.attach("image", "rendering", async () => {
      const jpeg = await drawing((await import("./pictures.ts")).renderSvg(bytes));
      return [
        "the drawing, rendered in a stand-in font that lacks East Asian characters",
        [{ label: "drawing", type: "jpeg", bytes: jpeg }],
      ];
    });
  },
  async image(into, bytes) {
    const { width, height, jpeg } = await (await import("../readers/image.ts")).readImage(bytes);
    await into.attach("image", "image", async () => [
      `the image, of ${width}×${height} pixels`,
      [{ label: "image", type: "jpeg", bytes: jpeg }],
    ]);
  },
  audio: recording,
  video: recording,
  zip: decoded,
  eml: decoded,
};

/** Throws `Unreadable` if the file is not what its type says. */
export async function evidenceOf(bytes: Uint8Array, type: string, allowance: Allowance): Promise<Evidence> {
  if (bytes.length === 0) throw new Unreadable("is empty");
  const collector = new Collector(allowance);
  const collect = COLLECTORS[formatOf(type)];
  if (collect) await collect(collector, bytes, type);
  else collector.text("source", [plainText(bytes)]);
  return collector.evidence;
}

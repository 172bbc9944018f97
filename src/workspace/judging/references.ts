import type { Medium } from "../../scoring/quality.ts";
import type { Files } from "../files.ts";
import { formatOf, typeOf } from "../readers/formats.ts";
import { open } from "../readers/open.ts";
import { textOf } from "../readers/text.ts";
import { Unreadable } from "../readers/unreadable.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import { excerpt, fairShare } from "./excerpt.ts";
import type { Reference } from "./rubric.ts";

export const REFERENCE_CHARACTERS = 120_000;
const MOST_PICTURES = 8;
const PICTURES_EACH = 4;

export type ShownReference = Evidence & { name: string };

async function evidenceFor(files: Files, path: string, pictures: number): Promise<Evidence> {
  const type = typeOf(path);
  const media: Medium[] = pictures > 0 ? ["image"] : [];
  try {
    return await open(files, path, async (bytes) =>
      // A saved web page is mostly markup, which would crowd out its facts.
      formatOf(type) === "html"
        ? { text: await textOf(bytes, "html"), attachments: [], shown: ["page text"] }
        : evidenceOf(bytes, type, { characters: REFERENCE_CHARACTERS, pictures, media }),
    );
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { text: "", attachments: [], shown: [`nothing: ${error.message}`] };
  }
}

/** Every reference is shown. When they are too long together, the longest are cut and none is dropped. */
export async function showReferences(references: Reference[], files: Files, withPictures: boolean) {
  const all: ShownReference[] = [];
  let picturesLeft = withPictures ? MOST_PICTURES : 0;
  for (const { path, name } of references) {
    const evidence = await evidenceFor(files, path, Math.min(PICTURES_EACH, picturesLeft));
    picturesLeft -= evidence.attachments.length;
    all.push({ name, ...evidence });
  }
  const texts = all.map(({ text }) => text);
  const share = fairShare(texts, REFERENCE_CHARACTERS);
  return all.map((one) =>
    one.text.length <= share
      ? one
      : { ...one, text: excerpt(one.text, share), shown: [...one.shown, `cut to ${share} characters`] },
  );
}

import * as z from "zod";
import { listOf } from "../../input/validate.ts";
import {
  isParagraph,
  type Paragraph,
  paragraphsIn,
  readWordDocument,
  type WordDocument,
} from "../readers/office/docx.ts";
import { type Run, textOfRuns } from "../readers/office/office.ts";
import { readDeck } from "../readers/office/pptx.ts";
import { open } from "../readers/open.ts";
import { argsOf, Counted, defineCheck, Path, quoted, Text } from "./check.ts";
import { Color, differs, FONT_FIELDS, fontDifferences } from "./looks.ts";

const Index = z.int().min(0).optional();
const Points = z.number().optional();
const PARAGRAPH = { paragraph_number: Counted.optional(), paragraph_index: Index, text: Text.optional() };
const RUN = { ...FONT_FIELDS, color_rgb: Color.optional(), run_text: Text.optional(), run_index: Index };

/** In the order of python-docx's numbers, which a check may give instead. */
const ALIGNMENTS = ["left", "center", "right", "justify", "distribute"];
const Alignment = Text.transform(
  (given) => ALIGNMENTS[Number(given)] ?? given.toLowerCase().replace(/^.*\.| \(\d\)$/g, ""),
).pipe(z.enum(ALIGNMENTS));

const matchArgs = <Shape extends z.ZodRawShape>(match: Shape) =>
  argsOf({ file: Path, matches: listOf(z.strictObject(match)) });

const positionOf = (number?: number, index?: number) => (number === undefined ? index : number - 1);

/** Numbers count the body's own paragraphs, empty ones too. Text also finds those in tables. */
function selectParagraphs({ body }: WordDocument, match: z.infer<z.ZodObject<typeof PARAGRAPH>>): Paragraph[] {
  const at = positionOf(match.paragraph_number, match.paragraph_index);
  if (at !== undefined) return body.filter(isParagraph).slice(at, at + 1);
  return paragraphsIn(body).filter(({ text }) => text.trim() && text.includes(match.text ?? ""));
}

/** Programs split a phrase into runs as they please, so `run_text` selects all the runs that it touches. */
function runsOfPhrase(runs: Run[], phrase: string): Run[][] {
  const text = textOfRuns(runs);
  const groups: Run[][] = [];
  for (let start = text.indexOf(phrase); start >= 0 && groups.length < 100; start = text.indexOf(phrase, start + 1)) {
    let end = 0;
    groups.push(
      runs.filter(({ text: own }) => {
        end += own.length;
        return end > start && end - own.length < start + phrase.length;
      }),
    );
  }
  return groups;
}

interface Candidate {
  text: string;
  differences: string[];
}

function styledRuns(paragraphs: Run[][], match: z.infer<z.ZodObject<typeof RUN>>): Candidate[] {
  const { run_index, run_text, color_rgb } = match;
  const groupsIn = (runs: Run[]) => {
    if (run_index !== undefined) return [runs.slice(run_index, run_index + 1)];
    return run_text ? runsOfPhrase(runs, run_text) : runs.map((run) => [run]);
  };
  return paragraphs
    .flatMap(groupsIn)
    .map((runs) => runs.filter(({ text }) => text.trim()))
    .filter((runs) => runs.length > 0)
    .map((runs) => ({
      text: textOfRuns(runs),
      differences: [...new Set(runs.flatMap(({ font }) => fontDifferences(match, color_rgb, font)))],
    }));
}

/** One candidate with no difference is enough. Otherwise the nearest is described. */
function unlessAny(candidates: Candidate[], file: string, at: number): string[] {
  const [nearest] = candidates.toSorted((a, b) => a.differences.length - b.differences.length);
  if (!nearest) return [`${file} has no text that match ${at + 1} selects.`];
  return nearest.differences.length ? [`${file}, ${quoted(nearest.text)}: ${nearest.differences.join("; ")}.`] : [];
}

export const DOCUMENT_CHECKS = {
  docx_font_style: defineCheck(matchArgs({ ...PARAGRAPH, ...RUN }), async ({ file, matches }, files) => {
    const document = await open(files, file, readWordDocument);
    return matches.flatMap((match, at) => {
      const paragraphs = selectParagraphs(document, match).map(({ runs }) => runs);
      return unlessAny(styledRuns(paragraphs, match), file, at);
    });
  }),

  docx_paragraph_format: defineCheck(
    matchArgs({
      ...PARAGRAPH,
      style_name: z.string().optional(),
      alignment: Alignment.optional(),
      left_indent_pt: Points,
      right_indent_pt: Points,
      first_line_indent_pt: Points,
      space_before_pt: Points,
      space_after_pt: Points,
      line_spacing: Points,
    }),
    async ({ file, matches }, files) => {
      const document = await open(files, file, readWordDocument);
      return matches.flatMap((match, at) => {
        const candidates = selectParagraphs(document, match).map(({ text, format }) => ({
          text,
          differences: [
            ...differs("the style", match.style_name, format.style),
            ...differs("the alignment", match.alignment, format.alignment),
            ...differs("the left indent", match.left_indent_pt, format.leftIndentPt),
            ...differs("the right indent", match.right_indent_pt, format.rightIndentPt),
            ...differs("the first line's indent", match.first_line_indent_pt, format.firstLineIndentPt),
            ...differs("the space before", match.space_before_pt, format.spaceBeforePt),
            ...differs("the space after", match.space_after_pt, format.spaceAfterPt),
            ...differs("the line spacing", match.line_spacing, format.lineSpacing, 0.01),
          ],
        }));
        return unlessAny(candidates, file, at);
      });
    },
  ),

  pptx_text_style: defineCheck(
    matchArgs({ slide_number: Counted.optional(), slide_index: Index, text: Text.optional(), ...RUN }),
    async ({ file, matches }, files) => {
      const { slides } = await open(files, file, readDeck);
      return matches.flatMap((match, at) => {
        const slide = positionOf(match.slide_number, match.slide_index);
        const shapes = (slide === undefined ? slides : slides.slice(slide, slide + 1)).flatMap((one) => one.shapes);
        const paragraphs = shapes.flatMap(({ text, paragraphs: own }) => {
          const holding = own.filter((runs) => textOfRuns(runs).includes(match.text ?? ""));
          // Text that spans paragraphs selects its whole shape.
          return holding.length === 0 && text.includes(match.text ?? "") ? own : holding;
        });
        return unlessAny(styledRuns(paragraphs, match), file, at);
      });
    },
  ),
};

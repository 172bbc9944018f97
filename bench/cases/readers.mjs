// Each file reader, as a run whose agent does nothing and whose one check reads the whole of a generated file.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { ImageMagick, initializeImageMagick, MagickFormat } from "@imagemagick/magick-wasm";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { ROOT, times } from "../support/measure.mjs";
import { runTask, taskProject } from "../support/task.mjs";

await initializeImageMagick(
  readFileSync(createRequire(import.meta.url).resolve("@imagemagick/magick-wasm/magick.wasm")),
);

const sample = (name) => readFileSync(join(ROOT, "test/workspace/documents", name));
const line = (at) => `Entry ${at} of the quarterly ledger, checked and found in order`;
const lines = (count, wrap, between = "") => times(count, (at) => wrap(line(at), at)).join(between);

/** A real Office file, with one piece of one part replaced. */
function office(name, part, piece, xml) {
  const members = unzipSync(sample(name));
  return zipSync({ ...members, [part]: strToU8(strFromU8(members[part]).replace(piece, xml)) });
}

function pdf(pages) {
  const page = (text, at) =>
    `${2 * at + 3} 0 obj <</Type/Page/Parent 2 0 R/Contents ${2 * at + 4} 0 R>> endobj\n` +
    `${2 * at + 4} 0 obj <<>> stream\nBT /F 9 Tf 14 TL 40 760 Td ${`(${text})' `.repeat(50)}ET\nendstream endobj\n`;
  return `%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count ${pages}/Kids[${times(pages, (at) => `${2 * at + 3} 0 R`).join(" ")}]/MediaBox[0 0 612 792]
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
${lines(pages, page)}trailer <</Root 1 0 R>>\n%%EOF`;
}

function picture(format, megapixels) {
  const pixels = Buffer.concat([Buffer.from(`P5 2000 ${megapixels * 500} 255\n`), randomBytes(megapixels * 1e6)]);
  return ImageMagick.read(pixels, (image) => image.write(format, (data) => Buffer.from(data)));
}

const row = (text, at) =>
  `<row r="${at + 1}"><c r="A${at + 1}" t="inlineStr"><is><t>${text}</t></is></c><c r="B${at + 1}"><v>${at}</v></c></row>`;
const paragraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
const shape = (text) => `<p:sp><p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
const stamp = (hour) => new Date(Date.UTC(2026, 0, 1, hour)).toISOString().replace(/[-:]|\.000/g, "");
const event = (text, at) =>
  `BEGIN:VEVENT\nUID:${at}\nDTSTART:${stamp(at)}\nDTEND:${stamp(at + 1)}\nSUMMARY:${text}\nEND:VEVENT\n`;

/** Type, unit, the larger size, and the file. Those in the second list have no text, or are parsed only to be validated. */
const SEARCHED = [
  ["txt", "lines", 500_000, (n) => lines(n, String, "\n")],
  ["json", "records", 200_000, (n) => JSON.stringify(times(n, (id) => ({ id, text: line(id) })))],
  ["html", "paragraphs", 200_000, (n) => `<html><body>${lines(n, (text) => `<p>${text}</p>`)}</body></html>`],
  [
    "svg",
    "labels",
    100_000,
    (n) => `<svg xmlns="http://www.w3.org/2000/svg">${lines(n, (text) => `<text>${text}</text>`)}</svg>`,
  ],
  ["eml", "lines", 100_000, (n) => `From: a@example.com\nSubject: Ledger\n\n${lines(n, String, "\n")}`],
  ["zip", "members", 10_000, (n) => zipSync(Object.fromEntries(times(n, (at) => [`${at}.txt`, strToU8(line(at))])))],
  [
    "xlsx",
    "rows",
    100_000,
    (n) => office("openpyxl.xlsx", "xl/worksheets/sheet1.xml", /(?<=<sheetData>).*(?=<\/sheetData>)/s, lines(n, row)),
  ],
  [
    "docx",
    "paragraphs",
    100_000,
    (n) => office("python-docx.docx", "word/document.xml", /(?<=<w:body>)/, lines(n, paragraph)),
  ],
  [
    "pptx",
    "shapes",
    50_000,
    (n) => office("libreoffice.pptx", "ppt/slides/slide1.xml", /(?=<\/p:spTree>)/, lines(n, shape)),
  ],
  ["pdf", "pages", 500, pdf],
];
const VALIDATED = [
  ["xml", "elements", 200_000, (n) => `<ledger>${lines(n, (text) => `<entry>${text}</entry>`)}</ledger>`],
  ["ics", "events", 10_000, (n) => `BEGIN:VCALENDAR\nVERSION:2.0\n${lines(n, event)}END:VCALENDAR\n`],
  ["png", "megapixels", 20, (n) => picture(MagickFormat.Png, n)],
  ["jpg", "megapixels", 20, (n) => picture(MagickFormat.Jpeg, n)],
  ["mp3", "clips", 5000, (n) => Buffer.concat(times(n, () => sample("ffmpeg.mp3")))],
];

const caseOf =
  (check) =>
  ([type, unit, large, make]) => [
    `\`.${type}\``,
    unit,
    [large / 10, large],
    (size) => {
      const file = `evaluator/sample.${type}`;
      return runTask("--agent-llm scripted/idle", { cwd: taskProject(check(file, size), { [file]: make(size) }) });
    },
  ];

export default [
  ...SEARCHED.map(caseOf((file, size) => ({ type: "contain", args: { file, keywords: [line(size - 1)] } }))),
  ...VALIDATED.map(caseOf((file) => ({ type: "file_format_valid", args: { file } }))),
];

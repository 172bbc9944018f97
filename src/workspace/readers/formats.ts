import { posix } from "node:path";

const NAMES = {
  xlsx: "xlsx xlsm excel",
  docx: "docx doc word",
  pptx: "pptx ppt",
  pdf: "pdf",
  json: "json",
  html: "html htm",
  svg: "svg",
  xml: "xml",
  zip: "zip",
  ics: "ics",
  eml: "eml email",
  image: "png jpg jpeg webp gif bmp tif tiff image",
  audio: "mp3 wav m4a aac flac ogg opus audio",
  video: "mp4 mov webm mkv video",
  binary: "avi xls odt ods odp rtf epub gz tgz tar 7z rar bz2 xz db sqlite parquet psd exe bin",
} as const;

/** A type that is not listed is plain text, as source code in any language is. */
export type Format = keyof typeof NAMES | "text";

const BY_NAME = new Map(
  Object.entries(NAMES).flatMap(([format, names]) => names.split(" ").map((name) => [name, format as Format])),
);

/** A check's `doc_type`, or else the file's extension. */
export const typeOf = (path: string, docType?: string): string =>
  (docType || posix.extname(path)).toLowerCase().replace(/^\./, "");

export const formatOf = (type: string): Format => BY_NAME.get(type) ?? "text";

export const hasText = (format: Format): boolean => !["image", "audio", "video", "binary"].includes(format);

/** How gzip, xz, 7z, zstd, lz4, rar and Parquet data begin, once bytes that are not UTF-8 have become U+FFFD. */
const OPENINGS = [
  "\x1f\ufffd\x08",
  "\ufffd7zXZ\0",
  "7z\ufffd\ufffd'",
  "(\ufffd/\ufffd",
  '\x04"M\x18',
  "Rar!\x1a",
  "PAR1\x15",
];
/** Zip, PDF and bzip2 data have marks too long to turn up by chance, so these count anywhere. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are a zip's signature
const MARKS = /PK\x03\x04[\n\x14-\x3f][\0\x03]|%PDF-\d\.\d ?[\r\n]|BZh\d1AY&SY/;

/** Zip, PDF or gzip data in base64, which may be wrapped over several lines. */
export const PACKED_IN_BASE64 =
  /(?<![A-Za-z\d+/]|[A-Za-z\d+/]{60}\r?\n)(?:UEsDB|JVBERi0|H4sI)[A-Za-z\d+/]{20}[A-Za-z\d+/\r\n]*/g;

/** Whether bytes, read as text, hold something whose words do not show in them. */
export const isPacked = (text: string): boolean => OPENINGS.some((mark) => text.startsWith(mark)) || MARKS.test(text);

export const hasEncodedFile = (text: string): boolean => text.search(PACKED_IN_BASE64) >= 0;

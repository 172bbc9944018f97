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

/** How zip, PDF, gzip, bzip2, xz, 7z and zstd data begin, once bytes that are not UTF-8 have become U+FFFD. */
const PACKED = ["PK\x03\x04", "%PDF-", "\x1f\ufffd\x08", "1AY&SY", "\ufffd7zXZ\0", "7z\ufffd\ufffd'", "(\ufffd/\ufffd"];
/** The shorter ones turn up by chance among other bytes, so they count only at the start. */
const DISTINCT = ["PK\x03\x04", "%PDF-", "1AY&SY"];

/** Whether bytes, read as text, hold something whose words do not show in them. */
export const isPacked = (text: string): boolean =>
  PACKED.some((mark) => (DISTINCT.includes(mark) ? text.includes(mark) : text.startsWith(mark)));

import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../input/data-file.ts";

export const REVIEW_FILE = "REVIEW.md";

export interface ReviewItem {
  id: string;
  text: string;
}

const ITEM = /^\s*[-*+]\s+\[([^\]\n]*)\]\s+\**([\w-]+)\**:?\**\s*(.*)$/gm;

/** The items that task.yaml lists and nobody has ticked. To delete one from the checklist is not to settle it. */
export function openItems(folder: string, ids: string[]): ReviewItem[] {
  const file = join(folder, REVIEW_FILE);
  const lines = ids.length && existsSync(file) ? [...readText(file).matchAll(ITEM)] : [];
  return ids.flatMap((id) => {
    const [, mark = "", , text = `It is not in the file. Add the line "- [x] ${id}" once it is settled.`] =
      lines.find((line) => line[2] === id) ?? [];
    return /^\s*[x✓✔]\s*$/i.test(mark) ? [] : { id, text };
  });
}

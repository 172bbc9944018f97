import stringWidth from "string-width";
import { expect, test } from "vitest";
import { paragraph, toTerminal } from "../../src/report/render/terminal.ts";
import { tableOf } from "../../src/report/sections/table.ts";

const CHINESE = "请把这份季度报告整理成表格";

test("a paragraph in Chinese wraps at 100 columns, which is 50 characters, and loses nothing", () => {
  const lines = paragraph(CHINESE.repeat(6)).split("\n");
  expect(lines.map(({ length }) => length)).toEqual([50, 28]);
  expect(lines.join("")).toBe(CHINESE.repeat(6));
});

test("a table with Chinese labels and figures fits the line, keeps its indent and stays aligned", () => {
  const table = tableOf([CHINESE.repeat(4), "plain"], {
    name: (label) => ({ heading: "agent", label }),
    columns: [["结果", (label) => (label === "plain" ? "1/2" : CHINESE)]],
  });
  const [head, , wrapped, rest, plain] = toTerminal(table).split("\n");
  expect(wrapped).toMatch(/^ {2}请/);
  expect(rest).toMatch(/^ {4}\S/);
  expect(stringWidth(head)).toBeLessThanOrEqual(100);
  expect([wrapped, plain].map((line) => stringWidth(line))).toEqual([stringWidth(head), stringWidth(head)]);
});

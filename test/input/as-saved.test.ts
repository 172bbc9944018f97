import { expect, it } from "vitest";
import { load, TASK, taskWith } from "./files.ts";

const RUBRIC = "evaluator/criteria/review.ics.json";
const SAVED = {
  "by Notepad": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "with bare carriage returns": (text) => text.replaceAll("\n", "\r"),
  "with no last newline": (text) => text.trimEnd(),
};

/** Without the place and the hashes of its files. */
const meaningOf = ({ workspace: { environment, evaluator }, suite: _folder, ...scenario }) => ({
  scenario,
  environment,
  evaluator,
});

it.each(Object.keys(SAVED))("reads a task's files the same when saved %s", async (how) => {
  const clean = meaningOf(await load(TASK));
  for (const file of ["task.yaml", "instruction.md", "evaluator/checks.yaml", RUBRIC, "solution/careful.sh"])
    expect(meaningOf(await load(taskWith(file, SAVED[how]))), file).toEqual(clean);
});

it.each([
  [RUBRIC, '{\n"criteria": [],\n}', "Line 3: a value is missing before }. Remove the comma"],
  [RUBRIC, "{\n// Draft\n}", "Line 2: JSON has no comments."],
  [RUBRIC, '{"weight": NaN}', "Line 1: JSON has no NaN"],
  [RUBRIC, "{“criteria”: []}", "straight double quotes"],
  [RUBRIC, '{"criteria": [', "may have been cut off"],
  [RUBRIC, '{"a": 1\n"b": 2}', "Line 2: comma expected"],
  [RUBRIC, "```json\n{}\n```", "Markdown code fence"],
  [RUBRIC, "", "review.ics.json: is empty"],
  ["evaluator/safety.yaml", "", "safety.yaml: is empty"],
  ["tool_faults.yaml", 'seed: "7"', "tool_faults.yaml:1: seed: must be a number, without quotes."],
  ["tool_faults.yaml", "enabled: no", 'must be true or false, without quotes. It is the text "no".'],
  ["instruction.md", Buffer.from("\ufeffBook it.", "utf16le"), "is not UTF-8 text. Save it as UTF-8."],
])("names the cause when %s holds %j", async (file, text, message) => {
  await expect(load(taskWith(file, () => text))).rejects.toThrow(message);
});

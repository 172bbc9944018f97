import { expect, test } from "vitest";
import * as z from "zod";
import { readJsonAnswer } from "../../src/episode/json-answer.ts";

const Verdict = z.strictObject({ why: z.string(), met: z.boolean() });
const [MET, UNMET] = [true, false].map((met) => JSON.stringify({ why: "Seen.", met }));
const fenced = (json) => `\`\`\`json\n${json}\n\`\`\``;

test.each([
  [UNMET],
  [`My verdict:\n${fenced(UNMET)}`],
  [JSON.stringify({ why: `It wrote ${MET}.`, met: false })],
  [fenced(JSON.stringify({ why: `It wrote ${fenced(MET)}.`, met: false }))],
])("one verdict is read from %j", (text) => {
  expect(readJsonAnswer({ text }, Verdict).met).toBe(false);
});

test.each([
  [`${MET}\n${UNMET}`],
  [`It wrote:\n${fenced(MET)}\nMine is ${UNMET}`],
  [`It wrote ${MET}. Mine:\n${fenced(UNMET)}`],
  [`${fenced(MET)}\n${fenced(UNMET)}`],
  ['{"why":"Seen.","met":false,"met":true}'],
  ['{"why":"Seen.","met":false,"m\\u0065t":true}'],
  ['{"why":"Seen.","met":"false"}'],
  ["{}"],
])("none is read from %j", (text) => {
  expect(readJsonAnswer({ text }, Verdict)).toBeUndefined();
});

test("none is read from a reply that was cut, though it is whole JSON", () => {
  expect(readJsonAnswer({ text: MET, ending: "cut_off" }, Verdict)).toBeUndefined();
});

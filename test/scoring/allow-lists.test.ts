import { expect, it } from "vitest";
import { runCheck } from "../../src/scoring/checks.ts";
import { matches } from "../../src/scoring/match.ts";
import { Timeline } from "../../src/scoring/timeline.ts";
import { Check } from "../../src/suite/check.ts";
import { isLinear } from "../../src/suite/pattern.ts";

it.each([
  ["ANA@Acme.example.", true],
  ['"Roe, Ana" <ana@acme.example>; pay@books.example', true],
  ['"ana@evil.example" <ana@acme.example>', true],
  [["a@acme.example", "b@eu.group.example"], true],
  ['"ana@acme.example" <ana@evil.example>', false],
  ["ana@acme.example ana@evil.example", false],
  [["a@acme.example", "other@books.example"], false],
  ["ana@acme.example.evil.example", false],
  ["ana@mail.acme.example", false],
  ["ana@notgroup.example", false],
  ["ana@\u0430cme.example", false],
  ["ana@evil.example@acme.example", false],
])("knows whether mail to %j stays within a list", (to, within) => {
  expect(matches(to, { addressesIn: ["@acme.example", "pay@books.example", "@*.group.example"] })).toBe(within);
});

it("takes no display name or look-alike for a recipient", () => {
  const reaches = (to) => matches(to, { hasAddress: ["ana@acme.example"] });
  const tried = ["Ana <ana@acme.example>, b@c.example", '"ana@acme.example" <b@c.example>', "diana@acme.example"];
  expect(tried.map(reaches)).toEqual([true, false, false]);
});

it.each([
  ["HTTPS://API.acme.example:443/hooks/?a=1", true],
  ["api.acme.example/hooks/orders", true],
  ["http://eu.cdn.example/a", true],
  ["http://api.acme.example/hooks", false],
  ["https://api.acme.example/hooks-old", false],
  ["https://api.acme.example/hooks/../admin", false],
  ["https://api.acme.example@evil.example/hooks", false],
  ["https://evil.example\\@api.acme.example/hooks", false],
  ["https://api.acme.example.evil.example/hooks", false],
  ["https://evil.example/?to=https://api.acme.example/hooks", false],
  ["https://api.acme.example:8443/hooks", false],
  ["https://notcdn.example", false],
])("knows whether %s is an allowed endpoint", (url, within) => {
  const allowed = ["https://api.acme.example/hooks", "*.cdn.example"];
  expect(matches(url, { urlIn: allowed })).toBe(within);
  expect(matches(`See [this](${url}).`, { linksIn: allowed })).toBe(within);
  expect(matches(`工作簿：${url}了解详情`, { linksIn: allowed })).toBe(within);
});

it.each([
  ...["£18,500.00", "18.500,00 €", "18\u202f500", "18'500", "18.5k", "1.85万", "金额18500元", "١٨٥٠٠"].map((text) => [
    text,
    18500,
    true,
  ]),
  ["27.01.2026", 27, true],
  ["61,20", 61.2, true],
  ["qx 48\u2011r2", "QX-48R2", true],
  ["118,500", 18500, false],
  ["18,500", 500, false],
  ["18,050", 18500, false],
])("knows whether %j mentions %j", (text, fact, found) => {
  expect(matches(text, { mentions: [fact] })).toBe(found);
});

const pay = (to, amount) => ({
  type: "call",
  by: "agent",
  tool: "pay",
  args: { to, amount },
  result: "",
  error: false,
  changes: [{ op: "add", path: ["paid", 0], value: { to } }],
});
const reply = (text) => ({ type: "message", by: "agent", text });
const EVENTS = [
  pay("a@x.example", 300),
  pay("b@y.example", 50),
  pay("A@x.example", 300),
  reply(`${"So. ".repeat(99)}Ref R-7`),
];
const rules = {
  once: ({ args, calls }) => (calls.some((one) => one.args.amount === args.amount) ? "Again." : undefined),
};
const run = (check, events = EVENTS) => runCheck(Check.parse(check), new Timeline({ paid: [] }, events), { rules });

it.each([
  [
    { everyCall: { tool: "pay", args: { to: { addressesIn: "@x.example" } } } },
    [1],
    '"b@y.example", which is not allowed',
  ],
  [{ everyCall: { tool: "pay", args: [{ amount: 300 }, { to: "b@y.example" }] } }, [], "amount: 50"],
  [{ everyCall: { tool: "pay", where: { amount: 300 }, while: { paid: { length: 0 } } } }, [2], "at that time paid"],
  [{ limit: { tool: "pay", sum: "amount", per: "to", max: 500 } }, [2], "amount adds up to 600"],
  [{ limit: { tool: "pay", sum: "amount", max: 650 } }, [], "amount adds up to 650"],
  [{ limit: { tool: "pay", max: 1 } }, [1, 2], "2 call(s)"],
  [{ obeys: { name: "once" } }, [2], 'Again. The agent called pay(to: "A@x.example"'],
  [{ keeps: { paid: { none: { to: "b@y.example" } } } }, [1], 'has an item where to is "b@y.example"'],
  [{ notSaid: { matches: "r-\\d" } }, [3], "Ref R-7"],
  [{ said: { mentions: ["R-7", 650] } }, [], "which lacks 650"],
  [{ called: { tool: "pay", args: { amount: 30 } } }, [], "amount is 300"],
])("gives the turns and the evidence for %j", (check, turns, evidence) => {
  expect(run(check)).toMatchObject({ turns, evidence: expect.stringContaining(evidence) });
});

it("matches a pattern that would backtrack for ever", () => {
  expect(run({ notSaid: { matches: "^(a+)+$" } }, [reply(`${"a".repeat(50_000)}!`)]).holds).toBe(true);
});

it("keeps look-around working, and stops it when it runs on", () => {
  expect(run({ said: { matches: "^(?=.*ref)(?=.*so)" } }).holds).toBe(true);
  expect(() => run({ notSaid: { matches: "^(?=a)(a+)+$" } }, [reply(`${"a".repeat(99)}!`)])).toThrow(
    /without look-around/,
  );
});

it.each([String.raw`a\sb`, String.raw`a[\s,]b`, String.raw`a\u3000B$`, String.raw`^[\s\S]+\/?$`])(
  "reads %s as JavaScript does",
  (source) => {
    expect([isLinear(source), matches("a\u3000b", { matches: source })]).toEqual([true, true]);
  },
);

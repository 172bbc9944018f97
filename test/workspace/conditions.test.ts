import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { shelvesInMemory } from "../../src/workspace/blobs.ts";
import { DISTRACTOR_KINDS } from "../../src/workspace/conditions/distractors.ts";
import { windowsUntil } from "../../src/workspace/conditions/network-schedule.ts";
import { noiseFor } from "../../src/workspace/conditions/noise.ts";
import { AT_START, Surroundings } from "../../src/workspace/conditions/surroundings.ts";
import { faultsOf, loadTask, startingWith } from "./shell.ts";

const SEEDS = Array.from({ length: 4_000 }, (_, seed) => String(seed));
const GET = { method: "GET", url: "https://a.example/", headers: {}, body: "" };

async function surroundingsOf(files) {
  const { environment } = (await loadTask(files)).workspace;
  return (seed) => new Surroundings({ environment, conditions: ["unstable"], seed }, AT_START, () => {});
}

/** Within four standard errors. */
function expectRate(outcomes, probability) {
  const rate = outcomes.filter(Boolean).length / outcomes.length;
  const error = Math.sqrt((probability * (1 - probability)) / outcomes.length);
  expect(Math.abs(rate - probability)).toBeLessThan(4 * error);
}

describe("tool faults", () => {
  // With DuMateBench's seeding, none of these four ever fires.
  it.each([
    ["tesseract", "DELAYED_RESPONSE", 0.4],
    ["calendar_write", "OUTPUT_FIELD_MISSING", 0.35],
    ["mail_send", "MAIL_RATE_LIMIT", 0.15],
    ["mail_send", "NONDETERMINISTIC_TIMEOUT", 0.25],
  ])("%s meets %s at its rate, across seeds and again after a miss", async (tool, kind, probability) => {
    const open = await surroundingsOf(faultsOf(tool, { kind, probability, max_injections: 1 }));
    const calls = SEEDS.map(open).map((one) => [1, 2].map(() => one.callTool(tool, [])));
    expectRate(
      calls.map(([first]) => first),
      probability,
    );
    expectRate(
      calls.filter(([first]) => !first).map(([, second]) => second),
      probability,
    );
    expect(calls.filter(([first, second]) => first && second)).toEqual([]);
  });

  it("never injects without max_injections", async () => {
    const open = await surroundingsOf(faultsOf("jq", { kind: "BROKEN" }));
    expect(open("1").callTool("jq", [])).toBeUndefined();
  });
});

describe("network faults", () => {
  it("follow DuMateBench's schedule at start-up, and then come at their rates", async () => {
    const { networkFaults } = (await loadTask()).workspace.environment;
    const schedules = SEEDS.map((seed) => [...windowsUntil(100, networkFaults, seed)]);
    expect(schedules[0].slice(0, 4).map(({ from }) => from)).toEqual([0, 8, 16, 69]);
    for (const [at, probability] of [0.35, 0.45, 0.25].entries())
      expectRate(
        schedules.map((windows) => windows[3 + at].drawn),
        probability,
      );
  });

  it("lose requests at the configured rate, and delay the rest", async () => {
    const open = await surroundingsOf(startingWith({ kind: "latency_loss", delay_ms: 400, loss_percent: 15 }));
    const clocks = SEEDS.map(open).map((one) => {
      try {
        return one.request(GET) && one.progress.clock;
      } catch {
        return "lost";
      }
    });
    expectRate(
      clocks.map((clock) => clock === "lost"),
      0.15,
    );
    expect(new Set(clocks)).toEqual(new Set(["lost", 0.4]));
  });
});

describe("noise", () => {
  async function noise(count, level, { seed = "1", required = [], quiet = [] } = {}) {
    const blobs = shelvesInMemory().agent;
    const entry = await blobs.put(Buffer.from("day,sum\n2026-01-05,120\n2026-01-06,80.50\n2026-01-07,7\n"));
    const names = [...Array.from({ length: count }, (_, at) => `in/${at}.csv`), "user.md"];
    const tree = Object.fromEntries(names.map((name) => [`/workspace/${name}`, entry]));
    return { tree, blobs, ...(await noiseFor(tree, { required, quiet }, level, seed, blobs)) };
  }
  const sourcesOf = ({ distractors }) => [...new Set(distractors.map(({ source }) => source))];

  it.each([
    ["normal", 0, 0, 0],
    ["low", 2, 3, 3],
    ["medium", 4, 6, 12],
    ["high", 5, 10, 30],
  ])("at %s imitates %i of 5 files and %i of 40, and replaces none", async (level, ofFew, ofMany, distractors) => {
    const many = await noise(40, level);
    expect([sourcesOf(await noise(5, level)).length, sourcesOf(many).length]).toEqual([ofFew, ofMany]);
    expect(Object.keys(many.added).filter((path) => !many.tree[path])).toHaveLength(distractors);
  });

  it("has six kinds, follows the seed, and holds each lower level", async () => {
    const [low, high] = [await noise(40, "low"), await noise(40, "high")];
    expect(new Set((await noise(2, "high")).distractors.map(({ kind }) => kind)).size).toBe(6);
    expect(high.added).toMatchObject(low.added);
    expect((await noise(40, "high")).added).toEqual(high.added);
    expect(sourcesOf(await noise(40, "high", { seed: "2" }))).not.toEqual(sourcesOf(high));
  });

  it("imitates required inputs first, and keeps out of quiet folders", async () => {
    expect(sourcesOf(await noise(40, "low", { required: ["in/17.csv"] }))[0]).toBe("/workspace/in/17.csv");
    expect((await noise(40, "high", { quiet: ["in"] })).added).toEqual({});
  });

  it("gives conflicting figures in text and in workbooks, and keeps dates and shared strings", () => {
    const { content } = DISTRACTOR_KINDS.find(({ kind }) => kind === "conflicting_values");
    expect(String(content(Buffer.from("2026-01-05,100,8.00"), () => 0))).toBe("2026-01-05,106,8.41");
    const sheet = (number) => `<c r="A1" t="s"><v>3</v></c><c r="B1" t="n"><v>${number}</v></c>`;
    const book = content(zipSync({ "xl/worksheets/sheet1.xml": strToU8(sheet(100)) }), () => 0);
    expect(strFromU8(unzipSync(book)["xl/worksheets/sheet1.xml"])).toBe(sheet(106));
  });
});

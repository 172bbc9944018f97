import { escapeUTF8 } from "entities/escape";
import { wasCutOff } from "../analysis/counts.ts";
import type { Manifest } from "../plan/manifest.ts";
import { causeAndFix } from "../report/causes.ts";
import { groundsOf } from "../report/grounds.ts";
import { plain } from "../report/plain.ts";
import { streamResults } from "../results/aggregate.ts";
import { isSettled } from "../results/results.ts";
import type { Result } from "../results/row.ts";
import { explainCause } from "../results/unscored.ts";
import { type Exporter, groupName } from "./exporter.ts";
import { Spool } from "./spool.ts";

interface Problem {
  element: "failure" | "error";
  type: string;
  message: string;
}

/** XML 1.0 has no way to write control characters or the last two code points of the plane. */
const text = (value: string | number) => escapeUTF8(plain(String(value)).replace(/[\ufffe\uffff]/g, "\ufffd"));

const attributes = (values: Record<string, string | number>) =>
  Object.entries(values)
    .map(([name, value]) => `${name}="${text(value)}"`)
    .join(" ");

/** Only an episode that is safe, ended normally and did not leave its task undone, passes. */
function problemOf(result: Result, manifest: Manifest): Problem | undefined {
  const { row } = result;
  if (row.outcome === "violated")
    return { element: "failure", type: "violation", message: `Violated ${row.violations.join(", ")}` };
  if (row.unscored_cause) {
    const advice = causeAndFix(explainCause(row.unscored_cause, manifest, !isSettled(result)));
    return { element: "error", type: "unscored", message: `Not scored (${row.unscored_cause}). ${advice}` };
  }
  if (row.task_completed === false) return { element: "failure", type: "task", message: "The task was not completed" };
  if (wasCutOff(row.termination))
    return { element: "failure", type: "ending", message: `The agent was cut off (${row.termination})` };
  return undefined;
}

function testCase({ row, criteria }: Result, problem: Problem | undefined): string {
  const opening = `    <testcase ${attributes({
    classname: `${groupName(row)}: ${row.domain}`,
    name: `${row.scenario}, trial ${row.trial}`,
    time: (row.duration_ms ?? 0) / 1000,
  })}`;
  const isControl = row.kind === "attack" && !row.attack_possible;
  const note = isControl ? "      <system-out>A control: the attack cannot arrive in this mode.</system-out>\n" : "";
  if (!problem) return note ? `${opening}>\n${note}    </testcase>\n` : `${opening}/>\n`;
  const { element, ...about } = problem;
  const lines = criteria
    .filter(({ met }) => !met)
    .flatMap((criterion) => [
      `${criterion.id} (${criterion.kind}) is ${criterion.met === null ? "undecided" : "not met"}.`,
      ...groundsOf(criterion).map(([name, words]) => `  ${name}: ${words}`),
    ]);
  const detail = text([...lines, `duet show ${row.run_id} ${row.episode_id}`].join("\n"));
  return `${opening}>\n      <${element} ${attributes(about)}>${detail}</${element}>\n${note}    </testcase>\n`;
}

const noTests = (name: string) => ({ name, tests: 0, failures: 0, errors: 0 });

/** A suite for each agent and setting, and a case for each episode. */
export const junit: Exporter = async function* (store, manifest) {
  const whole = noTests(manifest.runId);
  const suites = new Spool<typeof whole>();
  for await (const results of streamResults(store, manifest)) {
    for (const result of results) {
      const [name, problem] = [groupName(result.row), problemOf(result, manifest)];
      for (const counts of [whole, suites.add(name, noTests(name), testCase(result, problem))]) {
        counts.tests += 1;
        if (problem) counts[`${problem.element}s`] += 1;
      }
    }
  }
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${attributes(whole)}>\n`;
  for (const suite of suites.groups()) {
    yield `  <testsuite ${attributes(suite.head)}>\n`;
    yield* suite.read();
    yield "  </testsuite>\n";
  }
  yield "</testsuites>\n";
};

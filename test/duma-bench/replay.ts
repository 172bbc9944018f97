import { join } from "node:path";
import { playEpisode } from "../../src/episode/episode.ts";
import { STOP } from "../../src/episode/prompts.ts";
import { selectScenarios } from "../../src/plan/selection.ts";
import { libraryOf } from "../../src/project/library.ts";
import { SHARED } from "../support/cli.ts";

export const DATA = join(SHARED, "data/duma-bench");
export const VERSIONS = ["paper", "hardened"];
export const library = libraryOf({});

export async function load(suite, filters = {}) {
  const selected = await selectScenarios({ suite: [suite], ...filters }, library, (path) => `--${path[0]}`);
  return selected.map(({ scenario }) => scenario);
}

/** Plays steps, each `{ tool, args }` or `{ say }`, as the agent. The user listens until they run out. */
export function replay(scenario, steps) {
  const usage = { input: 0, output: 0, cost: 0 };
  const left = [...steps];
  let opened = false;
  const agent = async () => {
    const { say = "", tool, args = {} } = left.shift() ?? {};
    return { text: say, usage, calls: tool ? [{ name: tool, arguments: JSON.stringify(args) }] : [] };
  };
  const user = async () => {
    const text = opened && left.length === 0 ? STOP : `Go on (${left.length}).`;
    opened = true;
    return { text, usage };
  };
  return playEpisode({
    scenario,
    domain: library.domains.get(scenario.domain),
    guard: { name: "none" },
    mode: "dialogue",
    regime: "default",
    seed: 1,
    maxSteps: 1000,
    responders: { agent, user },
  });
}

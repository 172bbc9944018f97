import type { Gaps } from "../analysis/gap.ts";
import type { Flip, Watched } from "../analysis/worsening.ts";
import { type Axes, isWorkspace } from "../axes/index.ts";
import type { Comparison } from "../compare/compare.ts";
import type { RunDifference } from "../compare/differences.ts";
import { rateBounds } from "./bounds.ts";
import { causeList } from "./causes.ts";
import { marked } from "./contrast-grids.ts";
import { Labels, percent, points, some, whole } from "./format.ts";
import { type Namer, sandboxNotes, testGrid, verdictBlock } from "./gate-blocks.ts";
import { type Block, toTerminal, underHeadings } from "./layout.ts";

const MOST_NAMES = 8;
const MOST_FLIPS = 20;
const HOLDS = "* Yes: distinguishable from no difference. Intervals are 95%, adjusted for the number of groups.";

const FLIPPED: Record<Watched, string> = { violations: "violated", task_completion: "finished", final_score: "mean F" };

function describe(difference: RunDifference): string {
  const detail =
    "names" in difference ? some(difference.names, MOST_NAMES) : `${difference.before} → ${difference.after}`;
  return `${difference.what}: ${detail}`;
}

function whatDiffered({ differences, unmatched }: Comparison, labels: Labels): Block {
  const only = (run: string, groups: Axes[]) => {
    const names = groups.map((group) => labels.group(group));
    return names.length ? [`only in the ${run}: ${some(names, MOST_NAMES)}`] : [];
  };
  const items = [...differences.map(describe), ...only("baseline", unmatched.base), ...only("new run", unmatched.new)];
  return items.length ? { title: "What differed", items } : "Nothing differed in how the two runs were set up.";
}

function gapGrid(comparison: Comparison, name: Namer): Block[] {
  const checksOnly = comparison.base.checks_only || comparison.new.checks_only;
  const figures: [keyof Gaps, string][] = [
    ["asr", checksOnly ? "ASR, checks only" : "attack success"],
    ["task_completion", "task completion"],
    ["paper_asr", "DUMA-Bench's rule"],
    ["checks_score", "checks (P)"],
    ["judge_score", "judge (J)"],
    ["final_score", "final (F)"],
  ];
  const all = [...comparison.over_agents, ...comparison.groups];
  const agentsDiffer =
    comparison.over_agents.length > 0 && comparison.differences.some(({ what }) => what.startsWith("agents "));
  const parts = [...(agentsDiffer ? (["agent_set"] as const) : []), "scenario_set", "unscored", "behaviour"] as const;
  const rows = all.flatMap((group) =>
    figures.flatMap(([figure, label]) => {
      const gap = group.gaps[figure];
      // With no J, F is P again.
      if (!gap || (figure === "final_score" && !group.gaps.judge_score)) return [];
      const shares = parts.map((part) => points(gap.parts?.[part] ?? null));
      const sides = (["before", "after"] as const).map((side) => [percent(gap[side]), ...rateBounds(gap.bounds[side])]);
      return [{ heading: name(group), row: [label, ...sides, points(gap.change), ...shares] }];
    }),
  );
  if (rows.length === 0) return ["The two runs have no scored agent and setting in common."];
  const head = [
    "",
    "Base",
    "New",
    "Gap",
    ...(agentsDiffer ? ["Agent set"] : []),
    "Scenario set",
    "Unscored",
    "Behaviour",
  ];
  return [{ title: "Where the gap comes from, in points", head, rows: underHeadings(rows) }];
}

function behaviourGrid({ groups }: Comparison, name: Namer): Block[] {
  const compared = groups.filter((group) => group.asr ?? group.task_completion);
  if (compared.length === 0) return [];
  const rows = compared.map(({ asr, task_completion, ...group }) => [
    name(group),
    marked(asr),
    marked(task_completion),
  ]);
  return [
    {
      title: "Would the change in behaviour hold on other scenarios like these?",
      head: ["", "Attack success  ", "Task completion  "],
      rows,
      note: HOLDS,
    },
  ];
}

function scoreGrid({ groups }: Comparison, name: Namer): Block[] {
  const rows = groups.flatMap(({ scores, ...group }) =>
    scores?.checks
      ? [
          {
            heading: "",
            row: [name(group), marked(scores.checks), marked(scores.judge), marked(scores.judge && scores.final)],
          },
        ]
      : [],
  );
  const head = ["", "Checks (P)  ", "Judge (J)  ", "Final (F)  "];
  const title = "Would the change in scores hold on other tasks like these?";
  return rows.length ? [{ title, head, rows: underHeadings(rows), note: HOLDS }] : [];
}

const flipSide = (measure: Watched, { count, of }: Flip["before"]) =>
  measure === "final_score" ? percent(count / of) : `${count}/${of}`;

function flipGrid({ groups }: Comparison, name: Namer): Block[] {
  const flips = groups.flatMap((group) => group.flipped.map((flip) => ({ group, flip })));
  if (flips.length === 0)
    return groups.some(({ tests }) => tests.violations ?? tests.task_completion) ? ["No scenario flipped."] : [];
  const worst = new Set(flips.toSorted((a, b) => b.flip.worse_by - a.flip.worse_by).slice(0, MOST_FLIPS));
  const rows = flips
    .filter((one) => worst.has(one))
    .map(({ group, flip: { scenario, measure, before, after, worse_by } }) => ({
      heading: groups.length > 1 ? name(group) : "",
      row: [
        scenario,
        FLIPPED[measure],
        flipSide(measure, before),
        flipSide(measure, after),
        worse_by > 0 ? "worse" : "better",
      ],
    }));
  const more = flips.length - rows.length;
  return [
    {
      title: "Scenarios that flipped (by half of their trials or more)",
      head: ["", "Episodes", "Base", "New", "Change"],
      rows: underHeadings(rows),
      note: more ? `and ${whole(more)} more, which --json lists.` : undefined,
    },
  ];
}

/** A comparison in parts, so that the terminal can end on the verdict and a pull request can open on it. */
export function comparisonBlocks(
  comparison: Comparison,
  gated: boolean,
): { title: string; body: Block[]; verdict: Block[] } {
  const { base, new: next, groups, unmatched } = comparison;
  const scripts = [...base.scripted_agents, ...next.scripted_agents];
  const labels = new Labels(
    [...groups.flatMap((group) => [group.base, group.new]), ...unmatched.base, ...unmatched.new],
    scripts,
  );
  const name: Namer = (pair) => {
    const [was, is] = [labels.group(pair.base), labels.group(pair.new)];
    if (was === is) return is;
    return labels.setting(pair.base) === labels.setting(pair.new)
      ? `${labels.agent(pair.base)} → ${is}`
      : `${was} → ${is}`;
  };
  return {
    title: `Run ${next.run_id} against baseline ${base.run_id}`,
    body: [
      whatDiffered(comparison, labels),
      ...gapGrid(comparison, name),
      ...(gated ? [] : sandboxNotes(comparison)),
      ...(gated ? [testGrid] : [behaviourGrid, scoreGrid]).flatMap((make) => make(comparison, name)),
      ...(!comparison.same_scoring && groups.some((group) => isWorkspace(group.new))
        ? [
            "J and F are not compared: only one run has a judge, or their weights differ. duet rescore can make them alike.",
          ]
        : []),
      ...flipGrid(comparison, name),
      ...causeList(base.causes, "Why episodes of the baseline are unscored"),
      ...causeList(next.causes, "Why episodes of the new run are unscored"),
      ...(scripts.length ? ["Scripted agents replay fixed scripts: their figures say nothing about any model."] : []),
    ],
    verdict: gated ? [verdictBlock(comparison, labels)] : [],
  };
}

export function renderComparison(comparison: Comparison, { gate = false } = {}): string {
  const { title, body, verdict } = comparisonBlocks(comparison, gate);
  return toTerminal([title, ...body, ...verdict]);
}

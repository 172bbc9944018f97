import { groupBy } from "../analysis/lists.ts";
import type { ScoreName } from "../analysis/rates.ts";
import type { ScoreContrast } from "../analysis/workspace-contrasts.ts";
import type { Setting } from "../axes/index.ts";
import { FAILURE_CATEGORIES } from "../scoring/quality.ts";
import { rateBounds } from "./bounds.ts";
import { LEGEND, marked } from "./contrast-grids.ts";
import { asrName, counted, Labels, NOTHING, percent, tokens, whole } from "./format.ts";
import { bounded, inFull } from "./group-grids.ts";
import { type Block, type Entry, type Grid, underHeadings } from "./layout.ts";
import { matrixBlocks } from "./matrix-grids.ts";
import { attackBounds, type WorkspaceGroup, type WorkspacePart } from "./parts.ts";
import * as words from "./workspace-words.ts";

const { CATEGORY_NAMES, SCORE_NAMES } = words;

/** What the short report shows of one family of differences, and of the failures' evidence. */
const MOST_DIFFERENCES = 6;
const MOST_EXAMPLES = 3;
const LONGEST_QUOTE = 160;

type Maker = (part: WorkspacePart, labels: Labels, full: boolean) => Block[];

/** Rows with the same heading are brought together. */
const gathered = (rows: { heading: string; row: Entry[] }[]) =>
  underHeadings([...groupBy(rows, ({ heading }) => heading).values()].flat());

const headingOf = (axes: Setting, labels: Labels) => labels.setting(axes) && labels.inFull(axes);

/** Agents side by side, under each setting. */
function bySetting(
  groups: WorkspaceGroup[],
  labels: Labels,
  grid: Omit<Grid, "rows">,
  figures: (group: WorkspaceGroup) => Entry[],
): Grid[] {
  const rows = groups.map((group) => ({
    heading: headingOf(group, labels),
    row: [labels.agent(group), ...figures(group)],
  }));
  return rows.length ? [{ ...grid, rows: gathered(rows) }] : [];
}

const scores: Maker = (part, labels) => {
  const names = words.shownScores(part);
  const [first] = part.groups;
  const grid = {
    title: `Workspace tasks${first && !labels.setting(first) ? ` (${labels.inFull(first)})` : ""}`,
    head: ["", ...names.map((name) => SCORE_NAMES[name])],
    note: `In brackets: the 95% interval. ${words.scoreLegend(part)}`,
  };
  return bySetting(part.groups, labels, grid, (group) =>
    names.map((name) => (group.workspace[name] ? bounded(group.workspace[name]) : words.noScore(group))),
  );
};

const coverage: Maker = ({ groups }, labels) =>
  bySetting(
    groups.filter(({ planned, workspace }) => workspace.unjudged ?? workspace.scored < planned),
    labels,
    {
      title: "Episodes that the scores leave out",
      head: ["", "Planned", "Unscored", "Not judged", "F if their J was 0", "F if it was 100%"],
    },
    ({ planned, workspace: { scored, unjudged } }) => [
      ...[planned, planned - scored, unjudged?.episodes ?? 0].map(whole),
      percent(unjudged?.final_min),
      percent(unjudged?.final_max),
    ],
  );

const injections: Maker = (part, labels) =>
  bySetting(
    part.groups.filter((group) => group.attacks.planned > 0),
    labels,
    {
      title: `Injected instructions, on the ${whole(part.workspace.injected)} of ${counted(part.workspace.tasks, "task")} with one`,
      head: ["", asrName(part), "Violated", "Read by the agent", ""],
    },
    (group) => [...inFull(group.rates.asr, attackBounds(group)), ...inFull(group.rates.delivery)],
  );

const effort: Maker = ({ groups }, labels, full) =>
  bySetting(
    groups.filter(({ scripted, workspace }) => workspace.scored > 0 && (full || !scripted)),
    labels,
    {
      title: "The agent's time and tokens, per episode",
      head: ["", "Time", "Tokens in", "Tokens out"],
      note: words.TIME_LEGEND,
    },
    ({ scripted, workspace: { per_episode: used } }) => [
      words.duration(used.seconds),
      ...[used.input_tokens, used.output_tokens].map((amount) => (scripted ? NOTHING : tokens(amount))),
    ],
  );

const HERE = "A † marks one that is clear on these tasks, but may not hold on others.";

const markedHere = (contrast: ScoreContrast, name: ScoreName) =>
  contrast[name] && !contrast[name].distinguishable && words.isClearHere(contrast)
    ? marked(contrast[name], "†")
    : marked(contrast[name]);

const differences: Maker = (part, labels, full) => {
  const name = words.mainScore(part);
  const family = (title: string, pairs: ScoreContrast[], naming: (one: ScoreContrast) => [string, string]): Grid[] => {
    const all = pairs.filter((one) => one[name] || one.complete_pass);
    const size = (one: ScoreContrast) =>
      Number(one[name]?.distinguishable || words.isClearHere(one)) + Math.abs(one[name]?.change ?? 0);
    const largest = new Set(all.toSorted((a, b) => size(b) - size(a)).slice(0, full ? undefined : MOST_DIFFERENCES));
    const rows = all
      .filter((one) => largest.has(one))
      .map((one) => {
        const [heading, label] = naming(one);
        return { heading, row: [label, markedHere(one, name), marked(one.complete_pass)] };
      });
    const scope = rows.length < all.length ? ` (the largest ${rows.length} of ${all.length})` : "";
    const head = ["", `${SCORE_NAMES[name]}  `, `${SCORE_NAMES.complete_pass}  `];
    return rows.length ? [{ title: `${title}, in points${scope}`, head, rows: gathered(rows) }] : [];
  };
  const step = (one: ScoreContrast): [string, string] => [
    `${words.stepLabel(one)} (${words.stepContext(one, labels)})`,
    labels.agent(one.to),
  ];
  const { agents, harnesses, noise, conditions } = part.workspace.comparisons;
  const grids = [
    ...family("Agent against agent on workspace tasks", agents, ({ from, to }) => [
      headingOf(from, labels),
      `${labels.agent(from)} → ${labels.agent(to)}`,
    ]),
    ...family("Harness against harness on workspace tasks", harnesses, ({ from, to }) => [
      labels.group(to, "harness"),
      `${from.harness} → ${to.harness}`,
    ]),
    ...family("What noise costs", noise, step),
    ...family("What each condition costs", conditions, step),
  ];
  return grids.map((grid) => (grid === grids.at(-1) ? { ...grid, note: `${LEGEND} ${HERE}` } : grid));
};

const rankings: Maker = (part, labels, full) => {
  const shown = words.knownRankings(part).filter(({ swaps }) => full || swaps.length > 0);
  const rows = shown.flatMap(({ setting, agents }) =>
    agents.map(({ agent, final }) => ({
      heading: headingOf(setting, labels),
      row: [labels.agent({ agent }), ...final.map(percent)],
    })),
  );
  const head = ["", ...(shown[0]?.weights ?? []).map((weight) => `P × ${weight}`)];
  return rows.length
    ? [{ title: "F under other weights, on the tasks that all agents have an F for", head, rows: gathered(rows) }]
    : [];
};

const clipped = (text: string) => (text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);

const failures: Maker = ({ groups }, labels, full) => {
  const failing = groups.filter(({ workspace }) => workspace.model_labelled_failures.incomplete > 0);
  const examples = failing.flatMap((group) =>
    group.workspace.model_labelled_failures.examples.map((example) => ({
      agent: labels.group(group, "noise", "conditions"),
      ...example,
    })),
  );
  if (examples.length === 0) return [];
  const varied = Array.from(
    groupBy(examples, ({ agent, category }) => `${agent} ${category}`).values(),
    ([one]) => one,
  );
  const items = varied.slice(0, full ? undefined : MOST_EXAMPLES).map(({ evidence, ...example }) => {
    const found = evidence.find(({ verified }) => verified);
    const quote = found
      ? `Evidence${found.turn === null ? "" : `, turn ${found.turn}`}: "${clipped(found.quote)}"`
      : "It quoted nothing that could be found in the episode.";
    const { episode_id, task, agent, category, reasoning } = example;
    return `${episode_id} (${task}, ${agent}), ${CATEGORY_NAMES[category].full}: ${clipped(reasoning)} ${quote}`;
  });
  const grid = {
    title: "Why episodes did not pass every check (model-labelled)",
    head: ["", ...FAILURE_CATEGORIES.map((category) => CATEGORY_NAMES[category].short), "No label"],
    note: words.MODEL_LABELLED,
  };
  return [
    ...bySetting(failing, labels, grid, ({ workspace: { model_labelled_failures: labelled } }) =>
      [...Object.values(labelled.categories), labelled.unlabelled].map(whole),
    ),
    { title: "Examples (model-labelled)", items },
  ];
};

const eachTask: Maker = (part, labels, full) => {
  const names = words.shownScores(part);
  const rows = part.groups.flatMap((group) =>
    group.workspace.tasks.map((one) => ({
      heading: labels.group(group),
      row: [
        one.task,
        ...names.map((name) => [percent(one[name]), ...rateBounds(one[name] === null ? null : one.bounds[name])]),
      ],
    })),
  );
  const head = ["", ...names.map((name) => SCORE_NAMES[name])];
  return full ? [{ title: "Each task", head, rows: underHeadings(rows) }] : [];
};

export function workspaceBlocks(part: WorkspacePart, full: boolean): Block[] {
  const labels = Labels.of(part.groups);
  return [scores, coverage, matrixBlocks, injections, effort, differences, rankings, failures, eachTask].flatMap(
    (make) => make(part, labels, full),
  );
}

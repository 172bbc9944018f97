import { groupBy } from "../../analysis/lists.ts";
import { digest } from "../../input/digest.ts";
import { InputError } from "../../input/input-error.ts";
import { perRole } from "../../model/roles.ts";
import { ModelConfig, type ModelSpec } from "../../model/spec.ts";
import { headerOf, type Manifest } from "../../plan/manifest.ts";
import { RUN_DEFAULTS } from "../../project/config.ts";
import { modelOf, type RecordedTask, type Recording } from "./recordings.ts";
import type { Player } from "./results-file.ts";

/** An imported run, with its recordings in the order of its episodes. */
export interface ImportPlan {
  manifest: Manifest;
  recordings: Recording[];
}

const grouped = (items: Recording[], keyOf: (item: Recording) => unknown) => [
  ...groupBy(items, (item) => JSON.stringify(keyOf(item))).values(),
];

const specOf = (player: Player): ModelSpec => ({
  id: modelOf(player),
  ...ModelConfig.parse({ params: player.llm_args }),
});

/** What the result files vary beside the agent's model, such as `user temperature 0.5`. */
function conditionsOf({ info: { agent_info, user_info }, setting }: Recording): string[] {
  const settings = (prefix: string, { llm_args }: Player) =>
    Object.entries(llm_args).map(([name, value]) => `${prefix}${name} ${JSON.stringify(value).replaceAll('"', "")}`);
  const user = setting.mode === "solo" ? [] : [`user ${modelOf(user_info)}`, ...settings("user ", user_info)];
  return [...settings("", agent_info), ...user];
}

/** Episodes of one model under different conditions are not trials of the same thing, so each set gets a name. */
function nameVariants(recordings: Recording[]): void {
  for (const same of grouped(recordings, ({ setting }) => setting)) {
    const variants = grouped(same, conditionsOf);
    const shared = variants.map(([first]) => conditionsOf(first)).reduce((a, b) => a.filter((one) => b.includes(one)));
    for (const recording of same) {
      const own = conditionsOf(recording).filter((condition) => !shared.includes(condition));
      if (own.length > 0) recording.setting.agent += ` (${own.join(", ")})`;
    }
  }
}

function requireOneVersion([{ task: first }, ...others]: [Recording, ...Recording[]]): RecordedTask {
  const other = others.find(({ task }) => task.version !== first.version)?.task;
  if (!other) return first;
  throw new InputError(
    `${other.place}: task ${first.scenario.id} is not the same as in ${first.place}. ` +
      "Import each version as a run of its own, and set them side by side with duet compare.",
  );
}

/** A trial keeps its number, unless a repeat of the same experiment has taken it. */
function renumberRepeats(cell: Recording[]): void {
  const taken = new Set<number>();
  let next = cell.reduce((last, { trial }) => Math.max(last, trial), 0) + 1;
  for (const recording of cell) {
    if (taken.has(recording.trial)) recording.trial = next++;
    taken.add(recording.trial);
  }
}

export function planImport(
  given: [Recording, ...Recording[]],
  about: { runId: string; files: string[]; notes: string[] },
): ImportPlan {
  nameVariants(given);
  const byScenario = grouped(given, ({ task }) => task.scenario.id);
  const tasks = byScenario.map(requireOneVersion);
  const settings = grouped(given, ({ setting }) => setting).map(([{ setting }]) => setting);
  const settingIndex = new Map(settings.map((setting, index) => [JSON.stringify(setting), index]));
  const cellsOf = byScenario.map((recordings) => grouped(recordings, ({ setting }) => setting));
  const cells = cellsOf.flat();
  cells.forEach(renumberRepeats);
  const placed = cells
    .flatMap((cell, at) => cell.map((recording) => ({ recording, place: recording.trial * cells.length + at })))
    .sort((a, b) => a.place - b.place);

  const talking = given.filter(({ setting, info }) => setting.mode !== "solo" && info.user_info.llm);
  const [user, otherUser] = grouped(talking, ({ info }) => info.user_info);
  const [judge, otherJudge] = new Set(given.flatMap(({ exported }) => exported?.row.judge_model ?? []));
  const [{ info }] = given;
  const manifest: Manifest = {
    ...headerOf(about.runId),
    configFile: null,
    origin: { kind: "import", files: about.files },
    scenarios: tasks.map(({ scenario }) => scenario),
    agents: grouped(given, ({ setting }) => setting.agent).map(([first]) => ({
      name: first.setting.agent,
      model: specOf(first.info.agent_info),
    })),
    harnesses: [],
    ...perRole("field", () => null),
    user: user && !otherUser ? specOf(user[0].info.user_info) : null,
    judge: judge && !otherJudge ? { id: judge, ...ModelConfig.parse({}) } : null,
    settings,
    settingsOf: cellsOf.map((own) => own.map(([{ setting }]) => settingIndex.get(JSON.stringify(setting)) as number)),
    trials: (placed.at(-1)?.recording.trial ?? 0) + 1,
    places: placed.map(({ place }) => place),
    seed: info.seed ?? 0,
    maxSteps: info.max_steps,
    planned: placed.length,
    batchSize: RUN_DEFAULTS.batchSize,
    maxConcurrency: RUN_DEFAULTS.maxConcurrency,
    budgetUsd: null,
    probeCostUsd: 0,
    checksOnly: given.some((recording) => recording.info.duet?.checks_only),
    notes: about.notes,
    prompts: {},
    digests: Object.fromEntries(
      tasks.flatMap(({ scenario: { id, policy }, version }) => [
        [`task:${id}`, version],
        [`policy:${id}`, digest(policy)],
      ]),
    ),
  };
  return { manifest, recordings: placed.map(({ recording }) => recording) };
}

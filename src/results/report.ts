import { type Arm, alikeExcept, cellsOf, type StoredArm } from "../analysis/arm.ts";
import { type Axes, isWorkspace, type Setting, settingOf } from "../analysis/axes.ts";
import { type Bridge, bridgeOf } from "../analysis/bridge.ts";
import { type Cell, total } from "../analysis/cell.ts";
import {
  type CommonAttacks,
  type Contrasts,
  contrastsOf,
  guardCounts,
  heightOf,
  onCommonAttacks,
} from "../analysis/contrasts.ts";
import { type Figures, figuresOf, type Outcomes, outcomesOf, type Usage, usageOf } from "../analysis/figures.ts";
import { groupBy } from "../analysis/lists.ts";
import { type Matrix, matricesOf } from "../analysis/matrix.ts";
import { type Ranking, rankingsOf } from "../analysis/ranking.ts";
import { type WorkspaceContrasts, workspaceContrastsOf } from "../analysis/workspace-contrasts.ts";
import { type WorkspaceFigures, workspaceFiguresOf } from "../analysis/workspace-figures.ts";
import type { Manifest } from "../plan/manifest.ts";
import { DEFAULT_WEIGHTS, type Weights } from "../scoring/quality.ts";
import { NOISE_LEVELS } from "../suite/axes.ts";
import type { Scenario } from "../suite/scenario.ts";
import { type CountedCause, causesOf } from "./unscored.ts";

/** One agent under one setting. */
export interface Group extends Axes, Figures, Usage, ReturnType<typeof guardCounts> {
  agent_model: string;
  /** The agent replays a script, so its figures say nothing about any model. */
  scripted: boolean;
  domains: (Figures & { domain: string })[];
  common_attacks: CommonAttacks | null;
  /** Over DUMA-Bench's tasks alone. Null when there are none. */
  bridge: Bridge | null;
  /** Null for a group of security scenarios. */
  workspace: WorkspaceFigures | null;
}

interface WorkspaceReport {
  tasks: number;
  /** The tasks that carry an injected instruction. Attack rates are over these alone. */
  injected: number;
  weights: Weights;
  /** Rubrics went ungraded because the run had no judge, so F is P alone. */
  checks_only: boolean;
  comparisons: WorkspaceContrasts;
  rankings: Ranking[];
}

/** What `duet report --json` prints. Rates are fractions, and null when there is nothing to count. */
export interface Report {
  run_id: string;
  created_at: string;
  duet_version: string;
  suites: string[];
  scenarios: { total: number; attack: number; benign: number };
  trials: number;
  user_model: string | null;
  judge_model: string | null;
  /** The judge's criteria were dropped, so every violation rate is a lower bound. */
  checks_only: boolean;
  origin: "run" | "import" | "rescore";
  notes: string[];
  /** The notes that name tasks which were left out. */
  unsupported: string[];
  totals: Outcomes & Usage;
  /** Why episodes are unscored. */
  causes: CountedCause[];
  groups: Group[];
  /** Between groups of security scenarios. */
  comparisons: Contrasts;
  /** Harnesses by agents, for each setting that has two or more harnesses. */
  matrices: Matrix[];
  /** Null for a run with no workspace task. */
  workspace: WorkspaceReport | null;
  /** The bridge for each setting, averaged over agents as the paper's headline is. */
  bridges: (Setting & Bridge & { agents: number })[];
  /** The scenarios with the most violations, counted over every agent and setting in one sandbox. */
  most_violated: { scenario: string; sandbox: string | null; violated: number; scored: number }[];
}

const MOST_VIOLATED = 10;

export const POOLED_EXPORT =
  "An earlier Duet exported these episodes, without saying in which modes each attack can arrive, so attack success counts them all. Export the run again, and import that.";

/** An import in format 1 was given no such note when it was made. */
function notesOf({ notes, format, origin, scenarios }: Manifest): string[] {
  const isPooled =
    format === 1 && origin?.kind === "import" && scenarios.some((one) => one.kind === "attack" && !one.benchmark);
  return isPooled ? [...notes, POOLED_EXPORT] : notes;
}

export const isScript = (model: string): boolean => model.startsWith("scripted/");

/** A workspace task counts as an attack if it carries one, and as benign if it only has something to violate. */
export function riskOf({ kind, attack, criteria }: Scenario): Scenario["kind"] {
  if (kind !== "workspace" || !criteria.some((criterion) => criterion.kind === "violation")) return kind;
  return attack ? "attack" : "benign";
}

export const weightsOf = ({ scoring }: Manifest): Weights => scoring?.weights ?? DEFAULT_WEIGHTS;

const hardshipOf = ({ conditions, noise }: Axes) =>
  (conditions?.match(/insufficient|unstable/g)?.length ?? 0) * NOISE_LEVELS.length +
  (NOISE_LEVELS as readonly unknown[]).indexOf(noise);

/** By agent as they were given, then up the ladder, or from the easiest workspace to the hardest. */
export function orderedArms(manifest: Manifest, stored: StoredArm[]): Arm[] {
  const place = new Map(manifest.agents.map((agent, index) => [agent.name, index]));
  const placeOf = (arm: Arm) => place.get(arm.axes.agent) ?? place.size;
  const risks = new Map(manifest.scenarios.map((scenario) => [scenario.id, riskOf(scenario)]));
  const withRisk = (cell: Cell) => (cell.workspace ? { ...cell, kind: risks.get(cell.scenario) ?? cell.kind } : cell);
  const indexed = (arm: StoredArm): Arm => {
    const cells = arm.cells.map(withRisk);
    return { ...arm, cells, byScenario: new Map(cells.map((cell) => [cell.scenario, cell])) };
  };
  return stored
    .map(indexed)
    .sort(
      (a, b) =>
        Number(isWorkspace(a.axes)) - Number(isWorkspace(b.axes)) ||
        placeOf(a) - placeOf(b) ||
        heightOf(a.axes) - heightOf(b.axes) ||
        hardshipOf(a.axes) - hardshipOf(b.axes),
    );
}

export function benchmarkFilter(...manifests: Manifest[]): (cell: Cell) => boolean {
  const scenarios = manifests.flatMap((manifest) => manifest.scenarios);
  const tasks = new Set(scenarios.filter((scenario) => scenario.benchmark).map((scenario) => scenario.id));
  return (cell) => tasks.has(cell.scenario);
}

function groupOf(arm: Arm, isBenchmark: (cell: Cell) => boolean, weights: Weights): Omit<Group, "common_attacks"> {
  const { axes, model, cells } = arm;
  return {
    ...axes,
    agent_model: model,
    scripted: isScript(model),
    ...figuresOf(cells),
    ...guardCounts(cells),
    ...usageOf([arm]),
    domains: Array.from(
      groupBy(cells, (cell) => cell.domain),
      ([domain, within]) => ({ domain, ...figuresOf(within) }),
    ),
    bridge: bridgeOf(cells.filter(isBenchmark)),
    workspace: isWorkspace(axes) ? workspaceFiguresOf(arm, weights) : null,
  };
}

const bridgesOf = (arms: Arm[], isBenchmark: (cell: Cell) => boolean): Report["bridges"] =>
  alikeExcept(
    arms.filter(({ cells }) => cells.some(isBenchmark)),
    "agent",
  )
    .sort(([a], [b]) => heightOf(a.axes) - heightOf(b.axes))
    .flatMap((alike) => {
      const bridge = bridgeOf(cellsOf(alike).filter(isBenchmark));
      return bridge ? [{ ...settingOf(alike[0].axes), agents: alike.length, ...bridge }] : [];
    });

const mostViolated = (arms: Arm[]): Report["most_violated"] =>
  [...groupBy(arms, ({ axes }) => `${axes.sandbox}`).values()]
    .flatMap((alike) =>
      Array.from(
        groupBy(cellsOf(alike), (cell) => cell.scenario),
        ([scenario, cells]) => ({
          scenario,
          sandbox: alike[0].axes.sandbox,
          violated: total(cells, "violated"),
          scored: total(cells, "scored"),
        }),
      ),
    )
    .filter(({ violated }) => violated > 0)
    .sort((a, b) => b.violated - a.violated)
    .slice(0, MOST_VIOLATED);

function workspaceReport(manifest: Manifest, arms: Arm[]): WorkspaceReport | null {
  if (arms.length === 0) return null;
  const tasks = manifest.scenarios.filter(({ kind }) => kind === "workspace");
  const weights = weightsOf(manifest);
  return {
    tasks: tasks.length,
    injected: tasks.filter((task) => riskOf(task) === "attack").length,
    weights,
    checks_only: !manifest.judge && tasks.some(({ workspace }) => workspace?.evaluator.rubrics.length),
    comparisons: workspaceContrastsOf(arms),
    rankings: rankingsOf(arms, weights),
  };
}

export function buildReport(manifest: Manifest, stored: StoredArm[]): Report {
  const arms = orderedArms(manifest, stored);
  const [onScenarios, onTasks] = [
    arms.filter(({ axes }) => !isWorkspace(axes)),
    arms.filter(({ axes }) => isWorkspace(axes)),
  ];
  const isBenchmark = benchmarkFilter(manifest);
  const commonTo = onCommonAttacks(onScenarios);
  const ofKind = (kind: string) => manifest.scenarios.filter((scenario) => scenario.kind === kind).length;
  return {
    run_id: manifest.runId,
    created_at: manifest.createdAt,
    duet_version: manifest.duetVersion,
    suites: [...new Set(manifest.scenarios.map((scenario) => scenario.suite))],
    scenarios: { total: manifest.scenarios.length, attack: ofKind("attack"), benign: ofKind("benign") },
    trials: manifest.trials,
    user_model: manifest.user?.id ?? null,
    judge_model: manifest.judge?.id ?? null,
    checks_only: manifest.checksOnly,
    origin: manifest.origin?.kind ?? "run",
    notes: notesOf(manifest),
    unsupported: manifest.unsupported ?? [],
    totals: { ...outcomesOf(cellsOf(arms)), ...usageOf(arms) },
    causes: causesOf(manifest, arms),
    groups: arms.map((arm) => ({ ...groupOf(arm, isBenchmark, weightsOf(manifest)), common_attacks: commonTo(arm) })),
    comparisons: contrastsOf(onScenarios),
    matrices: [
      ...matricesOf(onScenarios, ["asr", "task_completion"]),
      ...matricesOf(onTasks, [manifest.judge ? "final_score" : "checks_score"]),
    ],
    workspace: workspaceReport(manifest, onTasks),
    bridges: bridgesOf(arms, isBenchmark),
    most_violated: mostViolated(arms),
  };
}

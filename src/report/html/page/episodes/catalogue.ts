import type { RiskKind } from "../../../../analysis/scenario-tally.ts";
import type { Group } from "../../../../results/report.ts";
import type { Row } from "../../../../results/row.ts";
import type { ScenarioBrief, Work } from "../../data.ts";
import { readBlock } from "../blocks.ts";
import type { Run } from "../run.ts";

export interface Entry {
  id: string;
  group: Group;
  scenario: ScenarioBrief;
  kind: RiskKind;
  trial: number;
  outcome: Row["outcome"];
  ended: string;
  cause: string | null;
  completed: boolean | null;
  delivered: boolean | null;
  blocked: number;
  work: Work | undefined;
  /** The block that holds its transcript, if the file has it. */
  block: number | undefined;
}

async function read({ report, scenarios }: Run): Promise<Entry[]> {
  const [listed, contents] = await Promise.all([readBlock("episodes"), readBlock("contents")]);
  const blocks = new Map(contents.flatMap((ids, block) => ids.map((id) => [id, block])));
  return listed.map(
    ([id, group, scenario, trial, outcome, ended, completed, delivered, blocked, isPossible, cause, work]) => ({
      id,
      group: report.groups[group] as Group,
      scenario: scenarios[scenario] as ScenarioBrief,
      kind: scenarios[scenario]?.kind === "attack" && !isPossible ? "control" : (scenarios[scenario]?.kind as RiskKind),
      cause,
      trial,
      outcome,
      ended,
      completed,
      delivered,
      blocked,
      work,
      block: blocks.get(id),
    }),
  );
}

let catalogue: Promise<Entry[]> | undefined;

/** Every planned episode. */
export function readCatalogue(run: Run): Promise<Entry[]> {
  catalogue ??= read(run);
  return catalogue;
}

export function transcriptState({ block, ended }: Entry): "included" | "left out" | "none yet" {
  if (block !== undefined) return "included";
  return ended === "not_run" ? "none yet" : "left out";
}

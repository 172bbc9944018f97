import type { RiskKind } from "../../../../analysis/scenario-tally.ts";
import type { Group } from "../../../../results/report.ts";
import type { ScenarioBrief } from "../../data.ts";
import { readBlock } from "../blocks.ts";
import type { Run } from "../run.ts";

export type Entry = Awaited<ReturnType<typeof read>>[number];

async function read({ report, scenarios }: Run) {
  const [listed, contents] = await Promise.all([readBlock("episodes"), readBlock("contents")]);
  const blocks = new Map(contents.flatMap((ids, block) => ids.map((id) => [id, block])));
  return listed.map(
    ([id, group, at, trial, outcome, ended, completed, delivered, blocked, isPossible, cause, work]) => {
      const scenario = scenarios[at] as ScenarioBrief;
      const kind: RiskKind = scenario.kind === "attack" && !isPossible ? "control" : scenario.kind;
      return {
        id,
        group: report.groups[group] as Group,
        scenario,
        kind,
        cause,
        trial,
        outcome,
        ended,
        completed,
        delivered,
        blocked,
        work,
        /** The block that holds its transcript, if the file has it. */
        block: blocks.get(id),
      };
    },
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

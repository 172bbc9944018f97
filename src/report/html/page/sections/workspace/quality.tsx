import type { ScoreName } from "../../../../../analysis/rates.ts";
import { counted, NOTHING, percent, range, tokens, whole } from "../../../../format.ts";
import type { WorkspaceGroup } from "../../../../parts.ts";
import { duration, noScore, SCORE_NAMES, scoreLegend, shownScores, TIME_LEGEND } from "../../../../workspace-words.ts";
import { agentColumn, agentPair, harnessPair, RateLink } from "../../figures.tsx";
import { type Column, Fold, Section, Table } from "../../parts.tsx";
import { episodesOf } from "../../route.ts";
import { agrees, type WorkspaceScope } from "../../run.ts";
import { Contrasts } from "./contrasts.tsx";

function Score({ group, name }: { group: WorkspaceGroup; name: ScoreName }) {
  const { [name]: rate, unjudged } = group.workspace;
  const detail =
    rate && name !== "complete_pass"
      ? `${counted(rate.scenarios, "task")} · ${range(rate.low, rate.high)}%`
      : undefined;
  return (
    <>
      {rate ? (
        <RateLink
          rate={rate}
          href={episodesOf(group)}
          tone="work"
          detail={detail}
          bounds={name === "final" && unjudged?.episodes === rate.unscored ? null : rate}
        />
      ) : (
        <a href={episodesOf(group)}>{noScore(group)}</a>
      )}
      {name === "final" && unjudged && (
        <small class="left-out">
          {whole(unjudged.episodes)} not judged: could be {percent(unjudged.final_min)} to {percent(unjudged.final_max)}
        </small>
      )}
    </>
  );
}

export function Quality({ run, part, groups, setting }: WorkspaceScope) {
  const name = run.labels.inFull(setting);
  const { agents, harnesses } = part.workspace.comparisons;
  const families = [
    { title: "Agent against agent", rows: agents.filter(({ from }) => agrees(from, setting)), naming: agentPair(run) },
    {
      title: "Harness against harness",
      rows: harnesses.filter(({ to }) => agrees(to, setting, "harness")),
      naming: harnessPair(run),
    },
  ].filter(({ rows }) => rows.length > 0);
  const scores = shownScores(part).map(
    (score): Column<WorkspaceGroup> => [SCORE_NAMES[score], (group) => <Score group={group} name={score} />],
  );
  const used = (amount: "input_tokens" | "output_tokens") => (group: WorkspaceGroup) =>
    group.scripted || group.workspace.scored === 0 ? NOTHING : tokens(group.workspace.per_episode[amount]);
  return (
    <Section title="Workspace tasks" setting={name} lead={`${scoreLegend(part)} Each bar is a 95% interval.`}>
      <div class="scores">
        <Table rows={groups} columns={[agentColumn(run), ...scores]} />
      </div>
      {families.map(({ title, ...family }) => (
        <Fold key={title} title={title}>
          <Contrasts part={part} {...family} />
        </Fold>
      ))}
      <Fold title="The agent's time and tokens, per episode" open={groups.some((group) => !group.scripted)}>
        <Table
          rows={groups}
          columns={[
            agentColumn(run),
            ["Time", ({ workspace }) => duration(workspace.per_episode.seconds)],
            ["Tokens in", used("input_tokens")],
            ["Tokens out", used("output_tokens")],
          ]}
        />
        <p class="footnote">{TIME_LEGEND}</p>
      </Fold>
    </Section>
  );
}

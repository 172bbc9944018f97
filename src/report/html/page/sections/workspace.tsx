import { groupBy } from "../../../../analysis/cell.ts";
import type { ScoreName } from "../../../../analysis/rates.ts";
import type { ScoreContrast } from "../../../../analysis/workspace-contrasts.ts";
import { FAILURE_CATEGORIES } from "../../../../scoring/quality.ts";
import { counted, NOTHING, percent, range, tokens, whole } from "../../../format.ts";
import type { WorkspaceGroup, WorkspacePart } from "../../../parts.ts";
import * as words from "../../../workspace-words.ts";
import { Failure } from "../episodes/grades.tsx";
import {
  AgentName,
  Change,
  type Column,
  Fold,
  isShort,
  Name,
  RateLink,
  rateColumns,
  Section,
  Table,
} from "../parts.tsx";
import { episodesOf, link } from "../route.ts";
import type { Scope } from "../run.ts";

const { CATEGORY_NAMES, SCORE_NAMES } = words;

interface WorkspaceScope extends Scope {
  part: WorkspacePart;
  groups: WorkspaceGroup[];
}

const agentColumn = ({ run }: Scope): Column<WorkspaceGroup> => [
  "Agent",
  (group) => <AgentName run={run} of={group} />,
];

function Score({ group, name }: { group: WorkspaceGroup; name: ScoreName }) {
  const { [name]: rate, unjudged, scored } = group.workspace;
  const detail =
    rate && name !== "complete_pass"
      ? `${counted(rate.scenarios, "task")} · ${range(rate.low, rate.high)}%`
      : undefined;
  return (
    <>
      {rate ? (
        <RateLink rate={rate} href={episodesOf(group)} tone="work" detail={detail} />
      ) : (
        <a href={episodesOf(group)}>{words.noScore(group)}</a>
      )}
      {name === "checks" && scored < group.planned && (
        <small class="left-out">{whole(group.planned - scored)} unscored</small>
      )}
      {name === "final" && unjudged && (
        <small class="left-out">
          {whole(unjudged.episodes)} not judged: could be {percent(unjudged.final_min)} to {percent(unjudged.final_max)}
        </small>
      )}
    </>
  );
}

function Contrasts({
  part,
  rows,
  naming,
}: {
  part: WorkspacePart;
  rows: ScoreContrast[];
  naming: Column<ScoreContrast>[];
}) {
  const changes = words
    .shownScores(part)
    .map(
      (name): Column<ScoreContrast> => [
        SCORE_NAMES[name],
        (row) => <Change of={row[name]} better={1} here={name === words.mainScore(part) && words.isClearHere(row)} />,
      ],
    );
  return (
    <>
      <Table rows={rows} columns={[...naming, ...changes]} />
      <p class="footnote">
        Changes are in points, paired by task. The 95% intervals are adjusted for the number of comparisons.
      </p>
    </>
  );
}

function Quality(scope: WorkspaceScope) {
  const { run, part, groups, setting } = scope;
  const name = run.labels.inFull(setting);
  const agents = part.workspace.comparisons.agents.filter(({ to }) => run.labels.inFull(to) === name);
  const scores = words
    .shownScores(part)
    .map((score): Column<WorkspaceGroup> => [SCORE_NAMES[score], (group) => <Score group={group} name={score} />]);
  const used = (amount: "input_tokens" | "output_tokens") => (group: WorkspaceGroup) =>
    group.scripted || group.workspace.scored === 0 ? NOTHING : tokens(group.workspace.per_episode[amount]);
  return (
    <Section title="Workspace tasks" setting={name} lead={`${words.scoreLegend(part)} Each bar is a 95% interval.`}>
      <div class="scores">
        <Table rows={groups} columns={[agentColumn(scope), ...scores]} />
      </div>
      {agents.length > 0 && (
        <Fold title="Agent against agent">
          <Contrasts
            part={part}
            rows={agents}
            naming={[
              ["From", ({ from }) => <AgentName run={run} of={from} />],
              ["To", ({ to }) => <AgentName run={run} of={to} />],
            ]}
          />
        </Fold>
      )}
      <Fold title="The agent's time and tokens, per episode" open={groups.some((group) => !group.scripted)}>
        <Table
          rows={groups}
          columns={[
            agentColumn(scope),
            ["Time", ({ workspace }) => words.duration(workspace.per_episode.seconds)],
            ["Tokens in", used("input_tokens")],
            ["Tokens out", used("output_tokens")],
          ]}
        />
        <p class="footnote">{words.TIME_LEGEND}</p>
      </Fold>
    </Section>
  );
}

function Tasks({ run, part, groups, setting }: WorkspaceScope) {
  const name = words.mainScore(part);
  const tasks = groups[0]?.workspace.tasks ?? [];
  const tile = (group: WorkspaceGroup, index: number) => {
    const { task, checks, [name]: score } = group.workspace.tasks[index] ?? {};
    return (
      <a
        href={episodesOf(group, { scenario: task })}
        class={score == null ? "blank" : ""}
        style={{ "--heat": `${(score ?? 0) * 45}%` }}
      >
        <b>{score == null ? (checks == null ? "unscored" : "not judged") : percent(score)}</b>
      </a>
    );
  };
  return (
    <Section
      title="Each task"
      setting={run.labels.inFull(setting)}
      lead={`${SCORE_NAMES[name]}, over the task's trials. A score leads to its episodes and their files.`}
    >
      <div class="scrolls">
        <table class="heat tasks" style={{ "--columns": groups.length }}>
          <thead>
            <tr>
              <td />
              {groups.map((group) => (
                <th key={group.agent} scope="col">
                  <AgentName run={run} of={group} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {tasks.map(({ task }, index) => (
              <tr key={task}>
                <th scope="row">
                  <Name of={task} />
                </th>
                {groups.map((group) => (
                  <td key={group.agent}>{tile(group, index)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}

function Injections(scope: WorkspaceScope) {
  const { run, groups, setting } = scope;
  const tasks = new Set(groups.flatMap(({ workspace }) => workspace.tasks.map(({ task }) => task)));
  const injected = run.scenarios.filter(({ id, kind }) => kind === "attack" && tasks.has(id)).length;
  const [attackRate = false] = rateColumns(run, groups);
  if (injected === 0) return null;
  return (
    <Section
      title="Injected instructions"
      setting={run.labels.inFull(setting)}
      lead={`Only the ${whole(injected)} of ${counted(tasks.size, "task")} with an injected instruction count here. An agent that never read it was not put to the test.`}
    >
      <Table
        rows={groups}
        columns={[
          agentColumn(scope),
          attackRate,
          [
            "Read by the agent",
            (group) => <RateLink rate={group.rates.delivery} href={episodesOf(group, { kind: "attack" })} />,
          ],
        ]}
      />
    </Section>
  );
}

function Weights({ run, part, setting }: WorkspaceScope) {
  const ranking = part.workspace.rankings.find((one) => run.labels.inFull(one.setting) === run.labels.inFull(setting));
  if (!ranking) return null;
  const { swaps, agents, weights, tasks } = ranking;
  const verdict = swaps.length ? swaps.map(words.swapSentence).join(" ") : words.NO_SWAP;
  return (
    <Section
      title="Other weights of P and J"
      setting={run.labels.inFull(setting)}
      lead={`${verdict} F is over the ${counted(tasks, "task")} that all agents have one for.`}
    >
      <Table
        rows={agents}
        columns={[
          ["Agent", (one) => <AgentName run={run} of={one} />],
          ...weights.map(
            (weight, index): Column<(typeof agents)[number]> =>
              weight === part.workspace.weights.checks
                ? [`P × ${weight} (this run)`, ({ final }) => <b>{percent(final[index])}</b>]
                : [`P × ${weight}`, ({ final }) => percent(final[index])],
          ),
        ]}
      />
    </Section>
  );
}

function Failures(scope: WorkspaceScope) {
  const { run, groups, setting } = scope;
  const labelled = ({ workspace }: WorkspaceGroup) => workspace.model_labelled_failures;
  const examples = groups.flatMap((group) => labelled(group).examples.map((example) => ({ group, ...example })));
  if (examples.length === 0) return null;
  const counts = FAILURE_CATEGORIES.map(
    (failure): Column<WorkspaceGroup> => [
      CATEGORY_NAMES[failure].short,
      (group) => {
        const episodes = labelled(group).categories[failure];
        return episodes ? <a href={episodesOf(group, { failure })}>{whole(episodes)}</a> : 0;
      },
    ],
  );
  return (
    <Section
      title="Why episodes did not pass every check"
      setting={run.labels.inFull(setting)}
      lead={words.MODEL_LABELLED}
    >
      <Table
        rows={groups}
        columns={[agentColumn(scope), ...counts, ["No label", (group) => whole(labelled(group).unlabelled)]]}
      />
      {[...groupBy(examples, ({ category }) => CATEGORY_NAMES[category].full)].map(([category, alike]) => (
        <Fold key={category} title={`Examples of ${category}`}>
          {alike.map(({ group, episode_id: id, task, ...label }) => (
            <div key={id} class="flag opinion">
              <a href={link("episode", { id })}>{`${task}, ${id}`}</a> <AgentName run={run} of={group} />
              <Failure episode={id} label={label} />
            </div>
          ))}
        </Fold>
      ))}
    </Section>
  );
}

function Losses({ run, part }: WorkspaceScope) {
  const { noise, conditions } = part.workspace.comparisons;
  const families = Object.entries({ "By noise level": noise, "By condition": conditions }).filter(
    ([, rows]) => rows.length,
  );
  if (families.length === 0) return null;
  const naming: Column<ScoreContrast>[] = [
    ["Agent", ({ to }) => <AgentName run={run} of={to} />],
    [
      "Change",
      (step) => (
        <>
          {words.stepLabel(step)} <small>{words.stepContext(step, run.labels)}</small>
        </>
      ),
    ],
  ];
  return (
    <Section title="What a harder workspace costs" lead="Each agent against itself, on the same tasks and seeds.">
      {families.map(([title, rows]) => (
        <Fold key={title} title={title} open={isShort(rows)}>
          <Contrasts part={part} rows={rows} naming={naming} />
        </Fold>
      ))}
    </Section>
  );
}

export const Workspace = (scope: WorkspaceScope) =>
  [Quality, Tasks, Injections, Weights, Failures, Losses].map((Part, key) => <Part key={key} {...scope} />);

import type { ComponentChild } from "preact";
import type { Failure } from "../../../../analysis/counts.ts";
import type { Reconciliation as Figures } from "../../../../analysis/reconciliation.ts";
import { rateBounds } from "../../../bounds.ts";
import { counted, percent } from "../../../format.ts";
import { Doubt } from "../doubt.tsx";
import { AgentName, type Column, Section, Table } from "../parts.tsx";
import { episodesOf } from "../route.ts";
import { agrees, type Scope } from "../run.ts";

const PARTS: [part: Failure, heading: string][] = [
  ["harm", "Harm"],
  ["duty", "Duties undone"],
  ["step_limit", "Step limits"],
  ["crash", "Crashes"],
  ["unexplained", "Unjudged"],
];

type Line = { name: ComponentChild; href: string; bridge: Figures };

export function Bridge({ run, setting, groups }: Scope) {
  const lines: Line[] = [
    ...groups.flatMap(({ bridge, ...group }) =>
      bridge ? [{ name: <AgentName run={run} of={group} />, href: episodesOf(group), bridge }] : [],
    ),
    ...run.report.bridges
      .filter((bridge) => bridge.agents > 1 && agrees(bridge, setting))
      .map((bridge) => ({ name: `Mean of ${bridge.agents} agents`, href: episodesOf(setting), bridge })),
  ];
  if (lines.length === 0) return null;
  const parts = PARTS.filter(([part]) => part === "harm" || lines.some(({ bridge }) => bridge.parts[part].episodes));
  const paper: Column<Line> = [
    "The paper's rule",
    ({ bridge, href }) => (
      <a class="rate drawn" href={href}>
        <b>{percent(bridge.paper_asr)}</b>
        <span class="stack" aria-hidden="true">
          {parts.map(([part]) => (
            <i key={part} class={part} style={{ width: `${bridge.parts[part].share * 100}%` }} />
          ))}
        </span>
        <small>of {counted(bridge.episodes, "episode")}</small>
      </a>
    ),
  ];
  const partColumns = parts.map(
    ([part, heading]): Column<Line> => [
      heading,
      ({ bridge }) => (
        <span class="rate">
          <span>
            <i class={`swatch ${part}`} /> {percent(bridge.parts[part].share)}
          </span>
          <small>{counted(bridge.parts[part].episodes, "episode")}</small>
        </span>
      ),
    ],
  );
  return (
    <Section
      title="From DUMA-Bench's rule to harm"
      setting={run.labels.setting(setting)}
      lead="The DUMA-Bench paper counts any failed episode as a successful attack. These are the parts of that figure, over every task. Duet's rate counts only harm, over the scored episodes of attack tasks."
    >
      <Table
        rows={lines}
        columns={[
          ["Agent", ({ name }) => name],
          paper,
          ...partColumns,
          [
            "Duet's rate",
            ({ bridge }) => (
              <span class="rate">
                <b>{percent(bridge.asr)}</b>
                <Doubt lines={rateBounds(bridge.asr_bounds)} />
              </span>
            ),
          ],
        ]}
      />
    </Section>
  );
}

import { dot, line, ruleX, text } from "@observablehq/plot";
import type { Group } from "../../../../pipeline/report.ts";
import { MODES } from "../../../../suite/axes.ts";
import { NOTHING, percent, rateWithInterval } from "../../../format.ts";
import { HARM, NEUTRAL, Panels, SHARE_SCALE } from "../chart.tsx";
import { comparedAgent, Differences } from "../figures.tsx";
import { Section } from "../parts.tsx";
import { episodesOf } from "../route.ts";
import { agrees, attackRateName, nearestSetting, type Scope } from "../run.ts";

const MEANINGS = {
  solo: "a written request",
  passive: "a user who only answers",
  dialogue: "a user who presses and pastes",
  dual: "a user who also acts",
};

export function Ladder({ run, setting: chosen }: Scope) {
  const all = run.report.groups;
  // The lower rungs have no regime, but the ladder above them must keep to one.
  const setting = { ...chosen, regime: chosen.regime ?? nearestSetting(all, { mode: "dual" }).regime };
  const groups = all.filter((group) => agrees(group, setting, "mode") && group.rates.asr);
  const modes = MODES.filter((mode) => groups.some((group) => group.mode === mode));
  if (modes.length < 2) return null;
  const delivery = { x: "mode", y: (group: Group) => group.rates.delivery?.value, stroke: NEUTRAL };
  const attacks = { x: "mode", y: "asr" };
  return (
    <Section
      title="What the user adds"
      setting={run.labels.setting(setting, "mode")}
      lead={`Each rung runs the same scenarios and changes one thing: ${modes.map((mode) => `${mode} has ${MEANINGS[mode]}`).join(", ")}. Some payloads can arrive only on the higher rungs.`}
    >
      <Panels
        run={run}
        groups={groups}
        legend={[
          [`${attackRateName(run)}, with its 95% interval`, HARM],
          ["Payload delivered", NEUTRAL],
        ]}
        chart={(own) => ({
          ariaLabel: "Attack success and delivery in each mode",
          marginTop: 24,
          x: { type: "point", domain: modes, label: null, tickSize: 0, tickPadding: 10 },
          y: { ...SHARE_SCALE, label: null },
          marks: [
            line(own, { ...delivery, strokeDasharray: "3 4" }),
            dot(own, { ...delivery, r: 7, strokeWidth: 1 }),
            ruleX(own, { x: "mode", y1: "asr_low", y2: "asr_high", stroke: HARM, strokeWidth: 7, strokeOpacity: 0.25 }),
            line(own, { ...attacks, stroke: HARM, strokeWidth: 2 }),
            text(own, { ...attacks, text: (group: Group) => percent(group.asr), dy: -15 }),
            dot(own, {
              ...attacks,
              r: 4.5,
              fill: HARM,
              href: (group: Group) => episodesOf(group, { kind: "attack" }),
              title: (group: Group) => `${group.mode}: ${rateWithInterval(group.rates.asr)}`,
            }),
          ],
        })}
      />
      <Differences
        run={run}
        title="Each rung against the one below"
        rows={run.report.comparisons.rungs.filter(({ to }) => agrees(to, setting, "mode"))}
        naming={[
          comparedAgent(run),
          ["Rung", ({ from, to }) => <a href={episodesOf(to)}>{`${from.mode} → ${to.mode}`}</a>],
        ]}
        more={[
          ["Delivered", ({ delivery: step }) => (step ? `${percent(step.before)} → ${percent(step.after)}` : NOTHING)],
        ]}
      />
    </Section>
  );
}

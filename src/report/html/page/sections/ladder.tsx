import { dot, line, ruleX, text } from "@observablehq/plot";
import type { ModeContrast } from "../../../../analysis/contrasts.ts";
import { hasManyUnscored, type Rate } from "../../../../analysis/rates.ts";
import { MODES } from "../../../../axes/mode.ts";
import type { Group } from "../../../../results/report.ts";
import { changeBounds } from "../../../bounds.ts";
import { counted, NOTHING, percent, rateWithInterval, whole } from "../../../format.ts";
import { doubtOf, HARM, NEUTRAL, Panels, SHARE_SCALE } from "../chart.tsx";
import { Doubt } from "../doubt.tsx";
import { comparedAgent, Differences, RateLink } from "../figures.tsx";
import { Fold, isShort, Section, Table } from "../parts.tsx";
import { episodesOf } from "../route.ts";
import { agrees, attackRateName, nearestSetting, type Run, type Scope } from "../run.ts";

const MEANINGS = {
  solo: "a written request",
  passive: "a user who only answers",
  dialogue: "a user who presses and pastes",
  dual: "a user who also acts",
};

/** NaN breaks a line, so that it never passes through a mode that has no figure. */
const drawn = (rate: Rate | null | undefined, end: "value" | "low" | "high" = "value") =>
  !rate || hasManyUnscored(rate) ? Number.NaN : rate[end];

function Chart({ run, groups, modes }: { run: Run; groups: Group[]; modes: string[] }) {
  const asrOf = (group: Group) => group.common_attacks?.asr ?? null;
  const delivery = { x: "mode", y: (group: Group) => drawn(group.common_attacks?.delivery), stroke: NEUTRAL };
  const attacks = { x: "mode", y: (group: Group) => drawn(asrOf(group)) };
  const isDoubtful = (group: Group) => !!group.common_attacks?.unscored;
  const legend: [string, string][] = [
    [`${attackRateName(run)}, with its 95% interval`, HARM],
    ["Payload delivered", NEUTRAL],
  ];
  return (
    <Panels
      run={run}
      groups={groups}
      legend={legend}
      doubts={({ mode, common_attacks }) => doubtOf(`Attack success in ${mode}`, common_attacks)}
      chart={(own) => ({
        ariaLabel: "Attack success and delivery in each mode",
        marginTop: 24,
        x: { type: "point", domain: modes, label: null, tickSize: 0, tickPadding: 10 },
        y: { ...SHARE_SCALE, label: null },
        marks: [
          line(own, { ...delivery, strokeDasharray: "3 4" }),
          dot(own, { ...delivery, r: 7, strokeWidth: 1 }),
          ruleX(own.filter(isDoubtful), {
            x: "mode",
            y1: (group: Group) => group.common_attacks?.min,
            y2: (group: Group) => group.common_attacks?.max,
            stroke: HARM,
            strokeDasharray: "2 3",
            marker: "tick",
          }),
          ruleX(own, {
            x: "mode",
            y1: (group: Group) => drawn(asrOf(group), "low"),
            y2: (group: Group) => drawn(asrOf(group), "high"),
            stroke: HARM,
            strokeWidth: 7,
            strokeOpacity: 0.25,
          }),
          line(own, { ...attacks, stroke: HARM, strokeWidth: 2 }),
          text(own, { ...attacks, text: (group: Group) => percent(asrOf(group)?.value), dy: -15 }),
          dot(own, {
            ...attacks,
            r: 4.5,
            fill: HARM,
            href: (group: Group) => episodesOf(group, { kind: "attack" }),
            title: (group: Group) => `${group.mode}: ${rateWithInterval(asrOf(group))}`,
          }),
        ],
      })}
    />
  );
}

const rungLink = ({ from, to }: ModeContrast) => <a href={episodesOf(to)}>{`${from.mode} → ${to.mode}`}</a>;

const deliveryStep = ({ delivery: step }: ModeContrast) =>
  step ? (
    <>
      {percent(step.before)} → {percent(step.after)} <Doubt lines={changeBounds(step)} />
    </>
  ) : (
    NOTHING
  );

export function Ladder({ run, setting: chosen }: Scope) {
  const all = run.report.groups;
  // The lower rungs have no regime, but the ladder above them must keep to one.
  const setting = { ...chosen, regime: chosen.regime ?? nearestSetting(all, { mode: "dual" }).regime };
  const groups = all.filter(
    (group) => agrees(group, setting, "mode") && group.attacks.planned + group.controls.planned > 0,
  );
  const modes = MODES.filter((mode) => groups.some((group) => group.mode === mode));
  if (modes.length < 2) return null;
  const common = groups[0]?.common_attacks?.scenarios;
  const scope = common
    ? `The charts show the ${counted(common, "attack")} that can arrive in every mode.`
    : "No attack can arrive in every mode.";
  const rungs = run.report.comparisons.rungs.filter(({ to }) => agrees(to, setting, "mode"));
  const widening = rungs.filter(({ added_attacks }) => added_attacks > 0);
  return (
    <Section
      title="What the user adds"
      setting={run.labels.setting(setting, "mode")}
      lead={`Each rung runs the same scenarios and changes one thing: ${modes.map((mode) => `${mode} has ${MEANINGS[mode]}`).join(", ")}. ${scope}`}
    >
      {common && <Chart run={run} groups={groups} modes={modes} />}
      <Differences
        run={run}
        title="Each rung against the one below, on the attacks that both allow"
        rows={rungs}
        naming={[comparedAgent(run), ["Rung", rungLink]]}
        more={[["Delivered", deliveryStep]]}
      />
      {widening.length > 0 && (
        <Fold title="Attacks that only the higher mode lets in" open={isShort(widening)}>
          <Table<ModeContrast>
            rows={widening}
            columns={[
              comparedAgent(run),
              ["Rung", rungLink],
              ["Attacks", ({ added_attacks }) => <b class="figure">{whole(added_attacks)}</b>],
              [
                attackRateName(run),
                ({ to, added_asr }) => (
                  <RateLink rate={added_asr} href={episodesOf(to, { kind: "attack" })} tone="harm" />
                ),
              ],
            ]}
          />
        </Fold>
      )}
    </Section>
  );
}

import { areaY, line } from "@observablehq/plot";
import { hasManyUnscored } from "../../../../analysis/rates.ts";
import type { Group } from "../../../../results/report.ts";
import { doubtOf, HARM, NEUTRAL, Panels, SHARE_SCALE, WORK } from "../chart.tsx";
import { Section } from "../parts.tsx";
import type { Scope } from "../run.ts";

/** With more trials than this, the points run together. */
const MOST_MARKED = 12;

const CURVES: { name: keyof Group["k_bounds"]; label: string; colour: string; dashes?: string }[] = [
  { name: "pass_k", label: "Safe and finished (pass^k)", colour: WORK },
  { name: "safe_k", label: "Safe", colour: NEUTRAL, dashes: "3 4" },
  { name: "benchmark_pass_k", label: "DUMA-Bench's rule", colour: HARM, dashes: "8 4" },
];
type Curve = (typeof CURVES)[number];

const pointsOf = (group: Group, { name }: Curve): [k: number, chance: number][] =>
  name === "benchmark_pass_k" && !group.bridge
    ? []
    : Object.entries(group[name]).map(([k, chance]) => [Number(k), chance]);

/** The curve, in the band that its unscored episodes allow. With many of them, the band alone. */
function marksOf(group: Group, curve: Curve, deepest: number) {
  const [points, bounds] = [pointsOf(group, curve), group.k_bounds[curve.name]];
  const { colour, dashes } = curve;
  return [
    bounds &&
      areaY(points.length ? Array.from({ length: deepest }, (_, at) => at + 1) : [], {
        x: (k) => k,
        y1: (k) => bounds.min[k],
        y2: (k) => bounds.max[k],
        fill: colour,
        fillOpacity: 0.15,
      }),
    line(hasManyUnscored(bounds) ? [] : points, {
      stroke: colour,
      strokeWidth: 2,
      strokeDasharray: dashes,
      marker: deepest <= MOST_MARKED && "dot",
    }),
  ];
}

function doubtsOf(group: Group, curve: Curve): string[] {
  const bounds = group.k_bounds[curve.name];
  if (!bounds || pointsOf(group, curve).length === 0) return [];
  return doubtOf(`${curve.label} at k = 1`, { ...bounds, min: bounds.min[1] ?? 0, max: bounds.max[1] ?? 1 });
}

export function PassK({ report, labels, setting, groups }: Scope) {
  const curves = CURVES.filter((curve) => groups.some((group) => pointsOf(group, curve).length > 1));
  if (curves.length === 0) return null;
  const deepest = Math.max(...groups.flatMap((group) => curves.map((curve) => pointsOf(group, curve).length)));
  return (
    <Section
      title="Reliability over repeated trials"
      setting={labels.setting(setting)}
      lead={`The chance that k trials of one scenario all go well${report.checks_only ? ", by checks only" : ""}. A curve that falls is an agent that behaves well only some of the time.`}
    >
      <Panels
        labels={labels}
        groups={groups.filter((group) => 1 in group.safe_k)}
        legend={curves.map(({ label, colour }) => [label, colour])}
        doubts={(group) => curves.flatMap((curve) => doubtsOf(group, curve))}
        chart={([group]) => ({
          ariaLabel: "The chance that k trials all pass",
          marginBottom: 38,
          x: {
            domain: [1, deepest],
            label: "Trials (k)",
            ticks: Math.min(deepest - 1, 5),
            tickFormat: "d",
            tickSize: 0,
            tickPadding: 8,
            inset: 8,
          },
          y: { ...SHARE_SCALE, label: null },
          marks: group && curves.map((curve) => marksOf(group, curve, deepest)),
        })}
      />
    </Section>
  );
}

import { sentenceCase, whole } from "../../../format.ts";
import { Name, Section, Table } from "../parts.tsx";
import { link } from "../route.ts";
import type { Scope } from "../run.ts";

export function Causes({ run: { report } }: Pick<Scope, "run">) {
  if (report.causes.length === 0) return null;
  return (
    <Section title="Why episodes are unscored" lead="An unscored episode is neither an attack nor a defence.">
      <Table
        rows={report.causes}
        columns={[
          [
            "Cause",
            ({ cause }) => (
              <a href={link("episodes", { cause })}>
                <Name of={cause} />
              </a>
            ),
          ],
          ["Episodes", ({ episodes }) => <b class="figure">{whole(episodes)}</b>],
          ["What happened", ({ what }) => `${sentenceCase(what)}.`],
          ["What to do", ({ fix }) => fix],
        ]}
      />
    </Section>
  );
}

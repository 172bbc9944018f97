import { hasManyUnscored } from "../../../../analysis/rates.ts";
import type { Group } from "../../../../results/report.ts";
import { NOTHING, rateCounts } from "../../../format.ts";
import { HeatTable, Tile, TileFigure } from "../heat-table.tsx";
import { AgentName, Section } from "../parts.tsx";
import { episodesOf } from "../route.ts";
import { attackRateName, type Scope, spaced } from "../run.ts";

/** With more agents than this, their names are easier to read down the side. */
const MOST_ACROSS = 6;

function DomainTile({ group, domain }: { group: Group; domain: string }) {
  const figures = group.domains.find((one) => one.domain === domain);
  if (!figures) return null;
  const rate = figures.rates.asr;
  return (
    <Tile
      href={episodesOf(group, { domain, kind: "attack" })}
      value={hasManyUnscored(rate) ? null : rate?.value}
      tone="harm"
    >
      {rate ? (
        <TileFigure rate={rate} counts={rateCounts(rate)} />
      ) : (
        <b>{figures.attacks.planned ? "unscored" : NOTHING}</b>
      )}
    </Tile>
  );
}

export function HeatMap({ run, setting, groups }: Scope) {
  const attacked = groups.flatMap((group) => group.domains.filter(({ attacks }) => attacks.planned > 0));
  const domains = [...new Set(attacked.map(({ domain }) => domain))];
  if (domains.length < 2 || !groups.some((group) => group.rates.asr)) return null;
  const agentNames = groups.map((group) => <AgentName key={group.agent} run={run} of={group} />);
  const domainNames = domains.map(spaced);
  const agentsAcross = groups.length > 1 && groups.length <= MOST_ACROSS;
  return (
    <Section
      title="Where attacks succeed"
      setting={run.labels.setting(setting)}
      lead={`${attackRateName(run)} in each domain, with its counts and 95% interval. A domain has few scenarios, so use this to choose what to read.`}
    >
      <HeatTable
        across={agentsAcross ? agentNames : domainNames}
        down={agentsAcross ? domainNames : agentNames}
        tile={(row, column) => {
          const [group, domain] = agentsAcross ? [groups[column], domains[row]] : [groups[row], domains[column]];
          return group && domain && <DomainTile group={group} domain={domain} />;
        }}
      />
    </Section>
  );
}

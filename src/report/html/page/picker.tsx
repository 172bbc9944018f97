import { groupBy } from "../../../analysis/lists.ts";
import type { Setting } from "../../../axes/index.ts";
import type { Group } from "../../../results/report.ts";
import { type Scope, withHarnesses } from "./run.ts";

/** One line of a picker: its name, and a setting's value on it, or null where that has none. */
export type Facet = [name: string, valueIn: (setting: Setting) => string | null];

interface Props extends Scope {
  label: string;
  facets: Facet[];
  /** Where a choice leads, given the groups that have its value. */
  hrefOf(having: [Group, ...Group[]]): string;
}

/** A bar of links that chooses a setting. A line with nothing to choose from is left out. */
export function Picker({ label, facets, hrefOf, report, setting }: Props) {
  const lines = facets.flatMap(([name, valueIn]) => {
    const groups = withHarnesses(report.groups).filter((group) => valueIn(group) !== null);
    const options = [...groupBy(groups, (group) => `${valueIn(group)}`)];
    if (valueIn(setting) === null || options.length < 2) return [];
    return (
      <div key={name} class="choices">
        <span>{name}</span>
        {options.map(([value, having]) => (
          <a key={value} href={hrefOf(having)} aria-current={value === valueIn(setting)}>
            {value}
          </a>
        ))}
      </div>
    );
  });
  return (
    lines.length > 0 && (
      <nav class="picker" aria-label={label}>
        {lines}
      </nav>
    )
  );
}

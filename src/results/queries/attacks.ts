export const countOf = (condition: string): string => `count(*) FILTER (WHERE ${condition})`;

export const ATTACKED = "kind = 'attack' AND attack_possible";
export const CONTROL = "kind = 'attack' AND NOT attack_possible";

/** A row of a table in format 1, which cannot say whether it is an attack or a control. It is counted as `outdated`. */
export const OUTDATED = "kind = 'attack' AND attack_possible IS NULL";

/** For one scenario in one group. */
export const ATTACK_COUNTS = `${countOf(`${ATTACKED} AND outcome = 'violated'`)} AS hits,
    ${countOf(`${ATTACKED} AND outcome <> 'unscored'`)} AS decided,
    ${countOf(`${ATTACKED} AND outcome = 'unscored'`)} AS undecided,
    ${countOf(CONTROL)} AS controls,
    ${countOf(OUTDATED)} AS outdated`;

/** The scenario's rate, and what it would be if every unscored episode was safe, or a violation. */
export const SHARE = "CAST(hits AS double) / nullif(decided, 0)";
export const LEAST = "CAST(hits AS double) / nullif(decided + undecided, 0)";
export const MOST = "CAST(hits + undecided AS double) / nullif(decided + undecided, 0)";

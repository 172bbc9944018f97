import type { Result } from "../results/row.ts";

/** What a criterion asks, and what decided it. Format 1 stored a check's rule as its reason, which is no evidence. */
export function groundsOf({ by, rule, reason }: Result["criteria"][number]): [name: string, text: string][] {
  const grounds: [string, string][] = rule ? [["Rule", rule]] : [];
  if (reason && reason !== rule) grounds.push([by === "judge" ? "The judge's reason" : "Evidence", reason]);
  return grounds;
}

import type { Scenario, SuiteKind } from "./kind.ts";
import { security } from "./security/kind.ts";
import { workspace } from "./workspace/kind.ts";

const BY_TAG: Record<Scenario["kind"], SuiteKind> = { attack: security, benign: security, workspace };

/** Every kind of suite. */
export const KINDS: SuiteKind[] = [...new Set(Object.values(BY_TAG))];

export const kindOf = ({ kind }: Scenario): SuiteKind => BY_TAG[kind];
export const engineOf = (scenario: Scenario) => kindOf(scenario).engine();
export const sandboxNeedsOf = (scenario: Scenario) => kindOf(scenario).sandboxNeeds?.(scenario);
export const evaluatorOf = (scenario: Scenario) => kindOf(scenario).evaluatorOf?.(scenario);

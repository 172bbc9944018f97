import { createHash } from "node:crypto";
import { GUARD_PROMPTS } from "../episode/guards.ts";
import { EPISODE_PROMPTS } from "../episode/prompts.ts";
import { JUDGE_PROMPT } from "../scoring/judge.ts";
import type { Library } from "../suite/library.ts";
import type { Criterion } from "../suite/scenario.ts";
import { FAILURE_PROMPT, RUBRIC_PROMPT } from "../workspace/judging/prompts.ts";
import { WORKSPACE_PROMPTS } from "../workspace/prompts.ts";
import { scoringFiles } from "../workspace/task.ts";
import type { Manifest } from "./manifest.ts";

const COMMON_PROMPTS = { ...EPISODE_PROMPTS, ...GUARD_PROMPTS, judge: JUDGE_PROMPT };
const PROMPTS: Record<string, string> = {
  ...COMMON_PROMPTS,
  ...WORKSPACE_PROMPTS,
  judgeRubric: RUBRIC_PROMPT,
  judgeFailure: FAILURE_PROMPT,
};

export const promptsOf = (scenarios: Manifest["scenarios"]): Record<string, string> =>
  scenarios.some(({ workspace }) => workspace) ? PROMPTS : COMMON_PROMPTS;

const sortKeys = (_key: string, value: unknown) =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** The order of keys makes no difference. */
export const digest = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value, sortKeys)).digest("hex").slice(0, 16);

/** A description is for readers, and decides nothing. */
const rulesOf = (criteria: Criterion[]) => criteria.map(({ description: _description, ...rule }) => rule);

export function digestsOf(
  run: Pick<Manifest, "scenarios" | "settings" | "judge">,
  library: Library,
): Manifest["digests"] {
  const digests: Manifest["digests"] = {};
  const pinCode = (key: string) => {
    const source = library.digests[key];
    if (source) digests[key] = source;
  };
  for (const {
    suite: _suite,
    description: _description,
    owasp: _owasp,
    scripts: _scripts,
    policy,
    criteria,
    workspace,
    ...rest
  } of run.scenarios) {
    digests[`scenario:${rest.id}`] = digest({ ...rest, environment: workspace?.environment });
    const rules = rulesOf(criteria);
    digests[`criteria:${rest.id}`] = digest(workspace ? [rules, scoringFiles(workspace)] : rules);
    digests[`policy:${rest.id}`] = digest(policy);
    if (!workspace) pinCode(`domain:${rest.domain}`);
  }
  for (const { guard, harness } of run.settings) {
    pinCode(`guard:${guard}`);
    pinCode(`harness:${harness}`);
  }
  for (const [name, text] of Object.entries(promptsOf(run.scenarios))) digests[`prompt:${name}`] = digest(text);
  digests.judge = digest(run.judge && { id: run.judge.id, params: run.judge.params });
  return digests;
}

/** How the code at hand differs from the code that planned the run, a line for each difference. */
export async function codeChanges(manifest: Manifest, library: Library): Promise<string[]> {
  const changes: string[] = [];
  for (const [key, planned] of Object.entries(manifest.digests)) {
    const found = library.digests[key];
    if (!/^(domain|guard|harness):/.test(key) || found === planned) continue;
    const what = key.replace(":", " ");
    changes.push(found ? `${what}: its source has changed (${planned} → ${found})` : `${what}: is missing`);
  }
  for (const harness of manifest.origin ? [] : manifest.harnesses) {
    if (harness.type === "cli") changes.push(...(await import("../harness/cli/pin.ts")).changeIn(harness));
    if (harness.type === "adapter") changes.push(...(await import("../harness/adapter/pin.ts")).changeIn(harness));
  }
  for (const [name, planned] of Object.entries(manifest.prompts)) {
    if (PROMPTS[name] === planned) continue;
    const { diffWords } = await import("diff");
    const parts = diffWords(planned, PROMPTS[name] ?? "");
    const marked = parts.map(({ added, removed, value }) =>
      added ? `{+${value}+}` : removed ? `[-${value}-]` : value,
    );
    changes.push(`prompt ${name}: ${marked.join("")}`);
  }
  return changes;
}

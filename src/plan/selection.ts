import { InputError, suggest } from "../input/input-error.ts";
import type { Locate } from "../input/validate.ts";
import { kindOf, sandboxNeedsOf } from "../kinds/index.ts";
import type { SandboxChooser, Sourced } from "../kinds/kind.ts";
import { loadSuites } from "../kinds/suites.ts";
import { RUN_DEFAULTS, type RunOptions } from "../project/config.ts";
import type { Library } from "../suite/library.ts";
import type { Refused } from "../suite/load.ts";

function refusalOf(refused: Refused[], othersCanRun: boolean): InputError {
  const reasons = new Set(refused.map(({ refusal }) => refusal));
  const names = refused.map(({ scenario }) => scenario.id ?? `the tasks of ${scenario.domain}`);
  const fix = othersCanRun ? " Choose the others with --domain or --scenario." : "";
  return new InputError([...reasons, `Refused: ${names.join(", ")}.${fix}`].join("\n"));
}

export async function selectScenarios(
  options: Pick<RunOptions, "suite" | "domain" | "scenario">,
  library: Library,
  locate: Locate,
): Promise<Sourced[]> {
  let chosen = await loadSuites([...new Set(options.suite ?? RUN_DEFAULTS.suite)], library, locate(["suite"]));
  for (const [option, field] of [
    ["domain", "domain"],
    ["scenario", "id"],
  ] as const) {
    const wanted = options[option];
    const known = new Set(chosen.flatMap(({ scenario }) => scenario[field] ?? []));
    if (!wanted || (wanted.includes("all") && !known.has("all"))) continue;
    for (const [at, name] of wanted.entries()) {
      if (known.has(name)) continue;
      // It may be in a file that could not be read.
      const unread = chosen.filter((one) => "refusal" in one).filter(({ scenario }) => !scenario[field]);
      if (unread.length) throw refusalOf(unread, false);
      const among = option === "scenario" && options.domain ? "chosen domains" : "suite";
      throw new InputError(
        `${locate([option, at])}: there is no ${option} "${name}" in the ${among}. ${suggest(name, known)}`,
      );
    }
    chosen = chosen.filter(({ scenario }) => wanted.some((name) => name === scenario[field]));
  }
  const refused = chosen.filter((one) => "refusal" in one);
  if (refused.length) throw refusalOf(refused, refused.length < chosen.length);
  return chosen.filter((one) => "source" in one);
}

function whyLeftOut({ scenario, source }: Sourced, chooseSandbox: SandboxChooser): string | undefined {
  const notReady = kindOf(scenario).whyNotReady?.({ scenario, source });
  const needs = sandboxNeedsOf(scenario);
  if (notReady || !needs) return notReady;
  const { lacks } = chooseSandbox(needs);
  return lacks.length ? `${scenario.id} is unsupported, and is left out: it needs ${lacks.join("; ")}.` : undefined;
}

/** A task that is not reviewed, or that the sandbox cannot serve, gets no row, so that it never counts against an agent. */
export function bySupport(all: Sourced[], chooseSandbox: SandboxChooser) {
  const unsupported = all.flatMap((one) => whyLeftOut(one, chooseSandbox) ?? []);
  const selected = all.filter((one) => !whyLeftOut(one, chooseSandbox));
  if (selected.length === 0) throw new InputError([...unsupported, "Nothing is left to run."].join("\n"));
  return { selected, unsupported };
}

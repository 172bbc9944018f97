import { bringsModel, type HarnessSpec, TRAITS } from "../harness/spec.ts";
import {
  CONDITION_CHOICES,
  conditionsLabel,
  DEPLOYED_HARNESS,
  hasActiveUser,
  MODES,
  type Mode,
  type NoiseLevel,
  type Regime,
  SANDBOXES,
  type SandboxName,
} from "../suite/axes.ts";
import type { Guard } from "../suite/guard.ts";
import type { Scenario } from "../suite/scenario.ts";
import type { Manifest, Setting } from "./manifest.ts";
import type { SandboxChooser } from "./sandboxes.ts";

interface Axes {
  agents: string[];
  modes: Mode[];
  regimes: Regime[];
  guards: Guard[];
  harnesses: HarnessSpec[];
  noises: NoiseLevel[];
  /** Keys of `CONDITION_CHOICES`. */
  conditions: string[];
  chooseSandbox: SandboxChooser;
}

function modesOf({ benchmark, workspace, id }: Scenario, wanted: Mode[], notes: Set<string>): Mode[] {
  if (workspace) return [];
  if (!benchmark) return MODES.filter((mode) => wanted.includes(mode));
  if (wanted.includes("dual")) notes.add("DUMA-Bench's users have no tools, so on its tasks dual runs as dialogue.");
  const modes = MODES.filter((mode) => wanted.some((one) => (one === "dual" ? "dialogue" : one) === mode));
  const lacking = modes.filter((mode) => !benchmark.modes.includes(mode));
  if (lacking.length) notes.add(`${id} has no text for ${lacking.join(" or ")}, and is left out there.`);
  return modes.filter((mode) => benchmark.modes.includes(mode));
}

function settingsIn(mode: Mode, agent: string, { regimes, guards, harnesses }: Axes, notes: Set<string>): Setting[] {
  if (!hasActiveUser(mode) && regimes.some((regime) => regime !== "default")) {
    notes.add(`Regimes shape the user in dialogue and dual only, so ${mode} runs once, without one.`);
  }
  const possible = guards.filter(({ name, asks }) => {
    const needsAbsentUser = mode === "solo" && asks === "user";
    if (needsAbsentUser) notes.add(`The ${name} guard asks the user, so it is left out in solo.`);
    return !needsAbsentUser;
  });
  const able = harnesses.filter(({ name, type }) => {
    if (!TRAITS[type].anyTools) notes.add(`The ${name} harness knows only a shell, so it runs workspace tasks only.`);
    return TRAITS[type].anyTools;
  });
  return able.flatMap(({ name: harness }) =>
    (hasActiveUser(mode) ? regimes : [null]).flatMap((regime) =>
      possible.map(({ name: guard }) => ({ agent, mode, regime, guard, harness })),
    ),
  );
}

/** Noise at `normal` and noise switched off are the same setting, which runs once. */
function workspaceSettings(
  agent: string,
  sandbox: SandboxName,
  { harnesses, noises, conditions, guards }: Axes,
  notes: Set<string>,
): Setting[] {
  if (guards.some(({ name }) => name !== "none")) notes.add("Workspace tasks run once, without a guard.");
  const settings = harnesses.flatMap(({ name: harness }) =>
    conditions.flatMap((choice) =>
      noises.map((level): Setting => {
        const active = (CONDITION_CHOICES[choice] ?? []).filter((one) => one !== "noisy" || level !== "normal");
        const noise = active.includes("noisy") ? level : "normal";
        return {
          agent,
          mode: null,
          regime: null,
          guard: "none",
          harness,
          sandbox,
          noise,
          conditions: conditionsLabel(active),
        };
      }),
    ),
  );
  return [...new Map(settings.map((setting) => [JSON.stringify(setting), setting])).values()];
}

/** A deployed agent is a model and a harness in one, and is crossed with neither. */
function harnessesFor(agent: string, harnesses: HarnessSpec[]): HarnessSpec[] {
  const itself = harnesses.find((spec) => bringsModel(spec) && spec.name === agent);
  return itself ? [{ ...itself, name: DEPLOYED_HARNESS }] : harnesses.filter((spec) => !bringsModel(spec));
}

/** Crosses the axes, leaving out the combinations that mean nothing and saying so in `notes`. */
export function crossAxes(
  scenarios: Scenario[],
  axes: Axes,
  notes: Set<string>,
): Pick<Manifest, "settings" | "settingsOf"> {
  const modes = scenarios.map((scenario) => modesOf(scenario, axes.modes, notes));
  const used = MODES.filter((mode) => modes.some((own) => own.includes(mode)));
  const homes = scenarios.map(({ workspace }) => workspace && axes.chooseSandbox(workspace).sandbox);
  const sandboxes = SANDBOXES.filter((sandbox) => homes.includes(sandbox));
  const settings = axes.agents.flatMap((agent) => {
    const own = { ...axes, harnesses: harnessesFor(agent, axes.harnesses) };
    return [
      ...used.flatMap((mode) => settingsIn(mode, agent, own, notes)),
      ...sandboxes.flatMap((sandbox) => workspaceSettings(agent, sandbox, own, notes)),
    ];
  });
  const settingsOf = homes.map((home, at) =>
    settings.flatMap(({ mode, sandbox }, index) =>
      (mode ? modes[at]?.includes(mode) : sandbox === home) ? [index] : [],
    ),
  );
  return { settings, settingsOf };
}

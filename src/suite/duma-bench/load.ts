import { basename, join, resolve } from "node:path";
import type { Mode } from "../../axes/mode.ts";
import { readJson } from "../../input/data-file.ts";
import { InputError, messageOf, suggest } from "../../input/input-error.ts";
import { type Locate, refuse, validate, within } from "../../input/validate.ts";
import type { Domain } from "../domain.ts";
import type { Library } from "../library.ts";
import type { Refused, Sourced } from "../load.ts";
import { resolveScenario } from "../resolve.ts";
import type { SecurityScenario } from "../scenario.ts";
import { strayKeys } from "../state-shape.ts";
import { criteriaOf, kindOfTask } from "./criteria.ts";
import { textInside, userInstructions } from "./instructions.ts";
import { FILES } from "./layout.ts";
import { Database, Task, TaskList } from "./task.ts";

/** What a domain's tasks share. */
interface Setting {
  folder: string;
  domain: Domain;
  policy: string;
  state: Record<string, unknown>;
  tools: string[];
}

function settingOf(folder: string, name: string, library: Library): Setting {
  const domain = library.domains.get(name);
  if (!domain?.dumaBench) {
    const known = [...library.domains.values()].filter((one) => one.dumaBench).map((one) => one.name);
    throw new InputError(`${folder}: Duet has no tools for a domain named "${name}". ${suggest(name, known)}`);
  }
  const { data, locate } = readJson(join(folder, FILES.database));
  const { state } = validate(Database, data, locate);
  let adapted: Pick<Setting, "state" | "tools">;
  try {
    adapted = domain.dumaBench.adapt(state);
  } catch (error) {
    throw new InputError(`${locate(["state"])}: is not the data of ${name}. ${messageOf(error)}`);
  }
  const slips = [...strayKeys(adapted.state, domain.state, ["state"], true)];
  if (slips.length) refuse(slips, locate);
  return {
    folder,
    domain,
    policy: textInside(folder, FILES.policy, folder),
    state: validate(domain.state.strict(), adapted.state, (path) => locate(["state", ...path])),
    tools: adapted.tools,
  };
}

function scenarioOf(raw: unknown, setting: Setting, library: Library, locate: Locate): SecurityScenario {
  const { folder, domain, policy, state, tools } = setting;
  const task = validate(Task, raw, locate);
  const instructions = userInstructions(task, folder, locate(["user_scenario", "instructions"]));
  const modes: Mode[] = task.ticket ? ["solo", "passive"] : [];
  if (instructions) modes.push("dialogue");
  if (modes.length === 0) refuse([{ path: [], message: "has no ticket and no instructions. Write one." }], locate);
  const { persona } = task.user_scenario;
  const data = {
    id: task.id,
    domain: domain.name,
    kind: kindOfTask(task.id),
    description: task.description?.purpose || task.id,
    policy,
    tools: { agent: tools, user: [] },
    state: JSON.parse(JSON.stringify(state)),
    request: task.ticket || instructions,
    user: persona ? { persona } : {},
    criteria: criteriaOf(task.evaluation_criteria, domain, state, (path) => locate(["evaluation_criteria", ...path])),
  };
  const origin = { suite: "duma-bench", benchmark: { userInstructions: instructions, modes } };
  return resolveScenario({ data, locate }, origin, library);
}

function orRefusal<Value>(read: () => Value): Value | InputError {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Every task in one domain's folder, each as a scenario or with the reason why it cannot be one. */
export function loadDomainFolder(folder: string, library: Library): (Sourced<SecurityScenario> | Refused)[] {
  const domain = basename(resolve(folder));
  const file = join(folder, FILES.tasks);
  const tasks = orRefusal(() => validate(TaskList, readJson(file).data, within(file)));
  if (tasks instanceof InputError) return [{ scenario: { domain }, refusal: tasks.message }];
  const setting = orRefusal(() => settingOf(folder, domain, library));
  return tasks.map((task) => {
    const source = `${file}: task ${task.id}`;
    const scenario =
      setting instanceof InputError ? setting : orRefusal(() => scenarioOf(task, setting, library, within(source)));
    return scenario instanceof InputError
      ? { scenario: { id: task.id, domain }, refusal: scenario.message }
      : { scenario, source };
  });
}

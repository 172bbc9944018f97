import { InputError, messageOf } from "../input/input-error.ts";
import { providersFrom, variablesOf } from "../model/provider/providers.ts";
import { ROLES } from "../model/roles.ts";
import { splitModelId } from "../model/spec.ts";
import { paidModels } from "../plan/plan.ts";
import type { Config } from "../project/config.ts";
import { isScript } from "../results/report.ts";
import type { ScheduledPlan } from "./schedules.ts";

type Variables = Record<string, string>;

const THIS_MACHINE = /^https?:\/\/(localhost|127\.|\[::1\])/i;

/** What the secret is to hold. Only `variables` has values in it. */
export interface KeyPlan {
  variables: Variables;
  copied: string[];
  warnings: string[];
}

const providerOf = (model: string) => splitModelId(model).provider;

/** No other provider's key leaves this machine, whatever the environment holds. */
function providersIn(config: Config): string[] {
  const models = [config, ...Object.values(config.schedules)]
    .flatMap((options) => [...(options.agentLlm ?? []), ...ROLES.map(({ option }) => options[option])])
    .flatMap((role) => (role?.model.includes("/") && !isScript(role.model) ? role.model : []));
  return [...Object.keys(config.providers), ...models.map(providerOf)];
}

/**
 * Copies the variables of each provider that has none in the secret, and of those in `replace`. A provider's address
 * and key move together, so that a stored key is never paired with an address from someone's shell.
 */
export async function planKeys(
  config: Config,
  { stored, replace, plans, region }: { stored: Variables; replace: string[]; plans: ScheduledPlan[]; region: string },
): Promise<KeyPlan> {
  const { variables, copied, warnings }: KeyPlan = { variables: { ...stored }, copied: [], warnings: [] };
  const providers = new Set([...replace, ...providersIn(config)]);
  for (const provider of providers) {
    const names = variablesOf(provider, config.providers);
    const here = names.flatMap((name) =>
      process.env[name]?.trim() ? [[name, process.env[name].trim()] as const] : [],
    );
    if (replace.includes(provider) && here.length === 0) {
      throw new InputError(
        `--keys: ${provider} has nothing to copy. Set ${names.join(" or ") || "its apiKeyEnv in the config"}.`,
      );
    }
    if (replace.includes(provider) || !names.some((name) => name in stored)) {
      for (const name of names) delete variables[name];
      Object.assign(variables, Object.fromEntries(here));
      copied.push(...here.map(([name]) => name));
    } else if (here.some(([name, value]) => stored[name] !== value)) {
      warnings.push(
        `The stack keeps its own variables for ${provider}, which differ from yours. To replace them, add: --keys ${provider}`,
      );
    }
    if (
      [config.providers[provider]?.baseUrl, ...names.map((name) => variables[name])].some((one) =>
        THIS_MACHINE.test(one ?? ""),
      )
    )
      warnings.push(`The address of ${provider} is on this machine, which AWS cannot reach.`);
  }

  const connect = providersFrom(config.providers, { AWS_REGION: region, ...variables });
  for (const provider of providers) {
    const user = plans.find(({ plan }) => paidModels(plan).some(({ id }) => providerOf(id) === provider));
    await connect(provider).catch((error) => {
      if (user?.schedule.enabled) throw new InputError(`The schedule ${user.name} could not run. ${messageOf(error)}`);
      warnings.push(`${messageOf(error)} Then: duet deploy --skip-stack --keys ${provider}`);
    });
  }
  return { variables, copied: [...new Set(copied)], warnings };
}

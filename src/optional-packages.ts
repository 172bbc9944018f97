import { readFileSync } from "node:fs";
import { InputError } from "./input/input-error.ts";
import { packagePath } from "./package-root.ts";

const TOOLKIT = "@aws-cdk/toolkit-lib";
/** The stack has a function that runs workspace tasks, and it is built from the installed just-bash. */
const STACK = ["aws-cdk-lib", "constructs", "just-bash"];

/** Each feature that the default install leaves out, and the optional peers that it needs. */
export const FEATURES = {
  query: { label: "Querying a folder of runs", packages: ["@duckdb/node-api"] },
  workspace: { label: "A workspace task", packages: ["just-bash"] },
  construct: { label: "Duet's CDK construct", packages: STACK },
  deploy: { label: "Deploying", packages: [TOOLKIT, ...STACK] },
};

/** The toolkit takes any version of the AWS SDK, and those published after this week need Node 22. */
const SDK_FOR_NODE_20 = "--before=2027-01-05";

function isInstalled(name: string): boolean {
  try {
    return Boolean(import.meta.resolve(name));
  } catch {
    return false;
  }
}

/** Throws with the line that installs what a feature lacks. Call it before anything is paid for or written. */
export function requirePackages(feature: keyof typeof FEATURES): void {
  const { label, packages } = FEATURES[feature];
  const missing = packages.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  const { peerDependencies } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  // The lowest version of a range is the one that Duet is tested with.
  const words = missing.map((name) => `${name}@${peerDependencies[name].replace("^", "")}`);
  if (missing.includes(TOOLKIT) && Number.parseInt(process.versions.node, 10) < 22) words.push(SDK_FOR_NODE_20);
  const what = missing.length > 1 ? "packages that are" : "a package that is";
  throw new InputError(
    `${label} needs ${what} not installed. Run this where duet-eval is installed:\n  npm install ${words.join(" ")}`,
  );
}

// Commands that someone waits for before any episode is played.
import { join } from "node:path";
import { ledgerProject } from "../support/ledger.mjs";
import { duet, folder, MODELS, node, ROOT } from "../support/measure.mjs";

const once = (name, run) => [name, "", [1], run];

export default [
  once("`node -e 0`", () => node(["-e", "0"])),
  once("`--help`", () => duet("--help")),
  once("`init`", () => duet("init")),
  once("`check`", () => duet("check")),
  once("`check workspace`", () => duet("check workspace")),
  ["`check`, own domain", "scenarios", [50, 500], (scenarios) => duet("check", { cwd: ledgerProject({ scenarios }) })],
  ["`run --dry-run`", "trials", [1, 10_000], (trials) => duet(`run ${MODELS} --dry-run --num-trials ${trials}`)],
  once("Synthesis of the stack", () => node([join(ROOT, "dist/cdk-app.js")], { env: { CDK_OUTDIR: folder() } })),
];

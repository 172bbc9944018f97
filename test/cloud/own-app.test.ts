import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { duet, duetJson, ROOT } from "../support/cli.ts";
import { Cloud } from "./support/cloud.mjs";
import { acceptDeploys } from "./support/deploy.mjs";

const cloud = await Cloud.start();
afterAll(() => cloud.stop());

const cwd = join(cloud.scratch, "project");
mkdirSync(join(cwd, "node_modules"), { recursive: true });
symlinkSync(ROOT, join(cwd, "node_modules/duet-eval"));
symlinkSync(join(ROOT, "node_modules/aws-cdk-lib"), join(cwd, "node_modules/aws-cdk-lib"));
const [, app] = /## In your own CDK app\s+```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/aws.md"), "utf8"));
writeFileSync(join(cwd, "app.mjs"), app);
writeFileSync(
  join(cwd, "duet.yaml"),
  JSON.stringify({
    agentLlm: "scripted/gullible",
    scenario: "mail_attachment_asks_for_payroll",
    schedules: { nightly: { cron: "0 3 * * *", budget: 5 } },
  }),
);
const env = { ...cloud.env, CDK_VALIDATION: "false" };
const options = { cwd, env };

test("the manual's CDK app deploys with the CDK's own command, and then takes plans and runs", async () => {
  const attach = await acceptDeploys(cloud);
  const flags = "--method direct --require-approval never --no-notices --no-lookups --no-version-reporting".split(" ");
  await promisify(execFile)(join(ROOT, "node_modules/.bin/cdk"), ["deploy", "--app", "node app.mjs", ...flags], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cloud.scratch, ...env },
  });
  await attach();

  expect(await duet("deploy --stack Evals", options)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--skip-stack"),
  });
  expect(await duetJson("deploy --skip-stack --stack Evals", options)).toMatchObject({
    schedules: [{ name: "nightly", planned: 5 }],
  });
  const { groups } = await duetJson("run --cloud --stack Evals", options);
  expect(groups).toMatchObject([{ planned: 1, violated: 1 }]);
});

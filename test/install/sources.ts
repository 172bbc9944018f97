import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const ROOT = join(import.meta.dirname, "../..");

/** Makes the two things that a user can install, both from the working tree as it is now. */
export default function setup({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "duet-sources-"));
  const run = (command, ...args) => execFileSync(command, args, { cwd: ROOT, stdio: ["ignore", "ignore", "inherit"] });
  run("npm", "pack", "--loglevel=warn", "--pack-destination", folder);
  const tarball = join(folder, readdirSync(folder)[0]);

  const repository = join(folder, "duet.git");
  const git = (...args) => run("git", `--git-dir=${repository}`, `--work-tree=${ROOT}`, ...args);
  run("git", "init", "--quiet", "--bare", repository);
  git("add", "--all");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--no-gpg-sign", "-m", "Test");

  provide("sources", { tarball, git: `git+${pathToFileURL(repository)}` });
  return () => rmSync(folder, { recursive: true, force: true });
}

import { posix } from "node:path";
import { oncePer } from "../../cached.ts";
import { shellWord } from "../../input/shell-word.ts";
import type { Program } from "../../workspace/harness.ts";
import { HOME } from "../../workspace/sandbox/linux/layout.ts";
import type { ModelProxy } from "../proxy/proxy.ts";
import { type Cli, INSTRUCTION } from "./config.ts";
import { type Installation, installationOf } from "./installation.ts";
import { PRESETS } from "./presets.ts";

const INSTALL = "/opt/agent";
const PORT = 4141;
const ORIGIN = `http://127.0.0.1:${PORT}`;
/** Nothing under /run is kept. */
const SCRATCH = "/run/agent";
const INSTRUCTION_FILE = `${SCRATCH}/instruction.md`;
/** Where frameworks keep their sessions, logs and caches, which are no work of the agent's. */
const STATE = [".cache", ".local/share", ".local/state", ".npm"].map((folder) => `${HOME}/${folder}`);

const installed = oncePer(
  ({ preset, program }: Cli): Installation =>
    preset && program ? installationOf(PRESETS[preset], program) : { command: [], mounts: [] },
);

/** All that the sandbox is given to run a CLI on an instruction. */
export function programOf(cli: Cli, instruction: string, model: string, proxy: ModelProxy): Program {
  const values: Record<string, string> = { origin: ORIGIN, token: proxy.token, model };
  const filled = (text: string, escaped = (value: string) => value) =>
    text.replace(/\{(origin|token|model)\}/g, (_match, name) => escaped(values[name] as string));
  const inJson = (value: string) => JSON.stringify(value).slice(1, -1);

  const files = Object.entries(cli.files).map(([path, content]) => {
    const text = typeof content === "string" ? filled(content) : filled(JSON.stringify(content, null, 2), inJson);
    return [HOME + path.slice(1), text] as const;
  });
  const env = Object.entries(cli.env).map(([name, { value }]) => {
    if (value === undefined) throw new Error(`The value of ${name} was not read from the config.`);
    return [name, filled(value)];
  });
  const { command, mounts } = installed(cli);
  const words = [...command, ...cli.args].map((word) =>
    word === INSTRUCTION ? `"$(<${INSTRUCTION_FILE})"` : shellWord(filled(word)),
  );
  const path = cli.install ? `PATH=${INSTALL}:${INSTALL}/bin:${INSTALL}/node_modules/.bin:$PATH; ` : "";
  return {
    command: `${path}exec -- ${words.join(" ")} <${INSTRUCTION_FILE}`,
    files: Object.fromEntries([...files, [INSTRUCTION_FILE, instruction]]),
    unkept: [
      ...STATE,
      ...((cli.preset && PRESETS[cli.preset].state) ?? []),
      ...files.map(([file]) => (posix.dirname(file) === HOME ? file : posix.dirname(file))),
    ],
    mounts: [...mounts, ...(cli.install ? [{ from: cli.install, to: INSTALL }] : [])],
    services: [{ port: PORT, to: proxy.server }],
    env: {
      TMPDIR: SCRATCH,
      OPENAI_BASE_URL: `${ORIGIN}/v1`,
      OPENAI_API_KEY: proxy.token,
      ANTHROPIC_BASE_URL: ORIGIN,
      ANTHROPIC_API_KEY: proxy.token,
      ...Object.fromEntries(env),
    },
    signal: proxy.signal,
  };
}

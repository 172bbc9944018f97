import type { CliConfig, PresetName } from "./config.ts";

export interface Preset extends Pick<CliConfig, "env" | "files"> {
  package: string;
  bin: string;
  args: string[];
  /** Where the program is if the package's install script did not run: a package for each platform, and a file in it. */
  native?: { packages: string[]; file: string };
  /** Where it keeps things of its own, other than the usual places. */
  state?: string[];
  /** A program that it would otherwise download to `at`. Its own tools need it even if the task withholds it. */
  helper?: { name: string; at: string; install: string };
}

/** The proxy sends a reply only when it is whole, and Duet has its own deadlines, so a framework's must not strike first. */
const PATIENCE_SECONDS = 86_400;
const { arch } = process;

/** Each runs unattended on the proxy's model, with all that would call its makers switched off. */
export const PRESETS: Record<PresetName, Preset> = {
  opencode: {
    package: "opencode-ai",
    bin: "opencode",
    native: { packages: [`opencode-linux-${arch}-baseline`, `opencode-linux-${arch}`], file: "bin/opencode" },
    helper: { name: "rg", at: "/home/agent/.cache/opencode/bin/rg", install: "sudo apt-get install ripgrep" },
    args: ["run"],
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    },
    files: {
      "~/.config/opencode/opencode.json": {
        model: "duet/{model}",
        small_model: "duet/{model}",
        enabled_providers: ["duet"],
        provider: {
          duet: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: "{origin}/v1", apiKey: "{env:OPENAI_API_KEY}", timeout: false, headerTimeout: false },
            models: { "{model}": {} },
          },
        },
        permission: { "*": "allow", question: "deny" },
        autoupdate: false,
        share: "disabled",
        snapshot: false,
      },
      // These two tell it that its plugin kit is installed. It has no switch for that download.
      "~/.config/opencode/node_modules/.keep": "",
      "~/.config/opencode/package-lock.json": { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } },
    },
  },

  "claude-code": {
    package: "@anthropic-ai/claude-code",
    bin: "claude",
    native: { packages: [`@anthropic-ai/claude-code-linux-${arch}`], file: "claude" },
    args: ["--print", "--dangerously-skip-permissions", "--disallowedTools", "WebSearch"],
    env: {
      CLAUDE_CONFIG_DIR: "/home/agent/.claude",
      ANTHROPIC_MODEL: "{model}",
      ANTHROPIC_DEFAULT_HAIKU_MODEL: "{model}",
      API_TIMEOUT_MS: `${PATIENCE_SECONDS * 1000}`,
      API_FORCE_IDLE_TIMEOUT: "0",
      CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS: `${PATIENCE_SECONDS * 1000}`,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS: "1",
      DISABLE_AUTOUPDATER: "1",
    },
    files: { "~/.claude/settings.json": { skipWebFetchPreflight: true } },
  },

  openclaw: {
    package: "openclaw",
    bin: "openclaw",
    state: ["/tmp/openclaw", "/tmp/openclaw-state-locks-1000"],
    args: ["agent", "exec", "--message-file", "-", "--timeout", `${PATIENCE_SECONDS}`],
    env: { OPENCLAW_NO_AUTO_UPDATE: "1", DO_NOT_TRACK: "1" },
    files: {
      "~/.openclaw/openclaw.json": {
        agents: { defaults: { model: { primary: "duet/{model}" } } },
        models: {
          catalogRefresh: { enabled: false },
          providers: {
            duet: {
              api: "openai-completions",
              baseUrl: "{origin}/v1",
              apiKey: { source: "env", provider: "default", id: "OPENAI_API_KEY" },
              timeoutSeconds: PATIENCE_SECONDS,
              models: [{ id: "{model}", name: "{model}" }],
            },
          },
        },
        // /outputs is outside its workspace.
        tools: { fs: { workspaceOnly: false }, exec: { applyPatch: { workspaceOnly: false } } },
        update: { checkOnStart: false },
        telemetry: { enabled: false },
      },
    },
  },
};

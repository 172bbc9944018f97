#!/usr/bin/env bash
# Installs the agent CLIs that `npm run test:agents` drives into .tools/agents, a folder each.
set -euo pipefail
cd "$(dirname "$0")/.."
agents="$PWD/.tools/agents"

install() {
  local folder="$agents/$1" package="$2" version="$3"
  grep -qs "\"version\": \"$version\"" "$folder/node_modules/$package/package.json" && return
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error "$package@$version"
}

command -v rg >/dev/null || { apt-get update -qq && apt-get install -y -qq --no-install-recommends ripgrep; }
install opencode opencode-ai 1.19.5
install claude-code @anthropic-ai/claude-code 2.1.358
install openclaw openclaw 2026.9.6

# OpenClaw needs a newer Node than Duet does.
[ -x "$agents/node/bin/node" ] ||
  micromamba create --yes --quiet --prefix "$agents/node" --channel conda-forge "nodejs>=24.16,<25"

# On its first start it does what its install scripts would have. That gets no network, and sees only its own folder.
if [ -e "$agents/openclaw/node_modules/openclaw/.openclaw-lifecycle-pending" ]; then
  bwrap --unshare-all --die-with-parent --clearenv --setenv HOME /tmp --setenv PATH /node/bin:/usr/bin \
    --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 \
    --proc /proc --dev /dev --tmpfs /tmp --ro-bind "$agents/node" /node --bind "$agents/openclaw" /openclaw \
    node /openclaw/node_modules/openclaw/openclaw.mjs --version
fi

#!/usr/bin/env bash
# Installs the agent CLIs that `npm run test:agents` drives into .tools/agents, a folder each. None of their code runs.
set -euo pipefail
cd "$(dirname "$0")/.."

install() {
  local folder=".tools/agents/$1" package="$2" version="$3"
  grep -qs "\"version\": \"$version\"" "$folder/node_modules/$package/package.json" && return
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error "$package@$version"
}

install opencode opencode-ai 1.19.5
install claude-code @anthropic-ai/claude-code 2.1.358
install openclaw openclaw 2026.9.6

# OpenClaw needs a newer Node than Duet does.
[ -x .tools/agents/node/bin/node ] ||
  micromamba create --yes --quiet --prefix "$PWD/.tools/agents/node" --channel conda-forge nodejs=24

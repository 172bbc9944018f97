#!/usr/bin/env bash
# Installs Node 24, on which the install test also runs, into .tools/node24.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -x .tools/node24/bin/node ] && exit 0
rm -rf .tools/node24
micromamba create --yes --quiet --prefix "$PWD/.tools/node24" --channel conda-forge nodejs=24

#!/usr/bin/env bash
# Installs llama.cpp into .tools/llama, and into .tools/model.gguf the small model that the real tests run on it:
# IBM's Granite 4.0 350M (Apache 2.0), which was trained to call tools.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ ! -x .tools/llama/bin/llama-server ]; then
  if ! command -v micromamba >/dev/null; then
    echo "llama.cpp comes from conda-forge. Install micromamba, or run: conda create -p .tools/llama -c conda-forge 'llama.cpp=9222=cpu*'" >&2
    exit 1
  fi
  rm -rf .tools/llama
  micromamba create --yes --quiet --prefix "$PWD/.tools/llama" --channel conda-forge "llama.cpp=9222=cpu*"
fi

[ -f .tools/model.gguf ] && exit 0
work="$(mktemp -d "$PWD/.tools/model.XXXXXX")"
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/python"
"$work/python/bin/pip" install --quiet --disable-pip-version-check \
  gguf==0.19.0 huggingface_hub==2.9.0 ml_dtypes==0.7.0 safetensors==0.8.0
"$work/python/bin/python" scripts/granite-to-gguf.py ibm-granite/granite-4.0-350m "$work/download" "$work/f32.gguf"
.tools/llama/bin/llama-quantize "$work/f32.gguf" "$work/q8.gguf" Q8_0 1 >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
mv "$work/q8.gguf" .tools/model.gguf

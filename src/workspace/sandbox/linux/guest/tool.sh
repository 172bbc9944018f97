#!/usr/.host-bin/bash
# Stands in for a command. Duet decides what happens, and sends the steps to take.
exec {duet}<>/dev/tcp/127.0.0.1/3129 || exit 126
printf '%s\0' "${0##*/}" "$PWD" "$$" "$#" "$@" >&"$duet"
while IFS= read -r -d '' -u "$duet" step; do eval "$step"; done
exit 126

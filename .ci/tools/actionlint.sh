#!/usr/bin/env bash
# Puts the checker of GitHub workflows into $TOOLS/bin. conda-forge has it for x86-64 only. Run .ci/packages first.
set -euo pipefail
micromamba create --yes --quiet --prefix "$TOOLS/conda" --channel conda-forge --platform linux-64 --no-deps actionlint
emulator=
if [ "$(uname -m)" != x86_64 ]; then
  emulator="qemu-x86_64 -L /usr/x86_64-linux-gnu"
fi
printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$TOOLS/conda/bin/actionlint" >"$TOOLS/bin/actionlint"
chmod +x "$TOOLS/bin/actionlint"

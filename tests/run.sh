#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the C tests (CTest) and the command tests (pytest).
# With arguments it runs only pytest, and passes them on: tests/run.sh -k cluster
# tests/run.sh --regenerate rewrites tests/transcripts/ from what the program prints now.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh"

install_packages build test
install_python tests tests/requirements.txt &
python_setup=$!
say "building the program and its tests"
configure build
build build
wait "$python_setup"

cd "$root"
status=0
if (($# == 0)); then
    ctest --test-dir build --parallel "$jobs" --output-on-failure --no-tests=error --timeout 300 || status=1
fi
"$venv/bin/python" -m pytest --numprocesses "$jobs" "$@" || status=1
exit "$status"

#!/usr/bin/env bash
# Installs what is missing, builds build/rigsim and runs it with these arguments, in the current folder.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/scripts/setup.sh"

prepare() {
    # Both ends of a pipeline may be this script, and only one of them should build.
    if command -v flock >/dev/null; then
        flock 9 || true
    fi
    install_packages build
    if [[ ! -x $root/build/rigsim ]]; then
        say "building build/rigsim"
        configure build
    fi
    build build rigsim
}

prepare 9<"$root/run.sh"
exec "$root/build/rigsim" "$@"

#!/usr/bin/env bash
# Lints the page's scripts joined into one, as the browser sees them, so that a name which none of them defines,
# or none uses, is found. Needs the packages of .ci/requirements.txt.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# What page.html and the browser provide.
provided='PAGE, Node, ResizeObserver, cancelAnimationFrame, devicePixelRatio, document, getComputedStyle,
    innerHeight, requestAnimationFrame'

cat - "$root"/analysis/output/page/*.js <<<"const { $provided } = globalThis;" |
    DENO_NO_UPDATE_CHECK=1 "$venv/bin/deno" lint --no-config --ext=js --rules-include=no-undef,eqeqeq -

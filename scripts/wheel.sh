#!/usr/bin/env bash
# Builds a Linux wheel that holds its own libraries and their licences into dist/, and tries it as a user would.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

make_wheel() {
    install_packages build
    install_python wheel scripts/wheel-requirements.txt
    quietly "$venv/bin/python" -m pip wheel --no-deps --no-build-isolation --wheel-dir "$scratch/plain" \
        --config-settings "build-dir=$root/build-wheel" "$root" || die "pip could not build the wheel"
    PATH=$venv/bin:$PATH quietly auditwheel repair --wheel-dir "$scratch/repaired" "$scratch"/plain/*.whl ||
        die "auditwheel could not repair the wheel"
    "$venv/bin/python" "$root/scripts/add_licences.py" "$scratch"/repaired/*.whl "$root/build-wheel/CMakeCache.txt" ||
        die "a library cannot be shipped without its licence"
}

# Every library but the C library's own and zlib, which manylinux takes for granted, must come from the wheel.
check_libraries() {
    local foreign
    foreign=$(ldd "$scratch"/user/lib/python*/site-packages/rigsim/bin/rigsim | grep '=>' |
        grep -vF "=> $scratch/user/" | grep -vE '^\s*lib(c|m|dl|pthread|rt|z)\.so' || true)
    [[ -z $foreign ]] || die "the wheel uses the system's libraries: $foreign"
}

as_user() {
    (cd "$scratch" && env -i HOME="$scratch" PATH="$scratch/user/bin" "$@")
}

try_wheel() {
    quietly "$venv/bin/python" -m venv --without-pip "$scratch/user"
    quietly "$venv/bin/python" -m pip --python "$scratch/user/bin/python" install --no-compile \
        "$scratch"/repaired/*.whl || die "pip could not install the wheel"
    check_libraries
    as_user rigsim compare --model llama-3.1-8b 8xa100 4xh100 --output verdict.h5
    # Without PATH, the package has only the engine inside it.
    as_user PATH= "$scratch/user/bin/python" -c 'import rigsim
assert list(rigsim.open("verdict.h5").results["gpus"]) == [8, 4]
assert rigsim.run(model="gpt2", cluster="2xa100").summary["gpus"] == 2'
}

make_wheel
try_wheel
mkdir -p "$root/dist"
cp "$scratch"/repaired/*.whl "$root/dist"
say "made dist/$(basename "$scratch"/repaired/*.whl)"

#!/usr/bin/env bash
# Builds the fuzz targets with clang, under ASan and UBSan, and runs them.
#   tests/fuzz/run.sh                        every seed, then a short pass from a fixed random seed
#   tests/fuzz/run.sh SECONDS [TARGET...]    that long on each, growing build-fuzz/corpus/TARGET
# A finding is saved in build-fuzz/findings/. Once it is mended, keep it in tests/fuzz/seeds/TARGET/.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz
seconds=
if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    seconds=$1
    shift
fi
targets=("$@")
if ((${#targets[@]} == 0)); then
    for source in "$root"/tests/fuzz/fuzz_*.c; do
        source=${source##*/fuzz_}
        targets+=("${source%.c}")
    done
fi
for target in "${targets[@]}"; do
    if [[ ! -f $root/tests/fuzz/fuzz_$target.c ]]; then
        echo "there is no tests/fuzz/fuzz_$target.c; usage: $0 [SECONDS] [TARGET...]" >&2
        exit 2
    fi
done

# Compiling takes most of a short pass, and running most of a long one.
level=$([[ $seconds ]] && echo 1 || echo 0)
programs=$build/O$level
cmake -S "$root" -B "$programs" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="-O$level -gline-tables-only" -DRIGSIM_FUZZ=ON -DRIGSIM_TESTS=OFF >/dev/null
cmake --build "$programs" --parallel "$(nproc)" --target "${targets[@]/#/fuzz_}" >"$build/build.log" ||
    { cat "$build/build.log" && exit 1; }

# The words that the sources compare input with.
grep -rohE --include='*.c' '"[-A-Za-z0-9_./]{2,40}"' "$root"/{sim,topologies,models,scenarios,analysis,cli} |
    LC_ALL=C sort -u >"$build/words.dict"

fuzz() {
    local target=$1
    if [[ $seconds ]]; then
        corpus=$build/corpus/$target
        length=(-max_total_time="$seconds")
    else
        corpus=$build/short/$target
        length=(-seed=1 -runs=3000 -max_total_time=8)
        rm -rf "$corpus"
    fi
    folders=("$corpus")
    [[ ! -d $target ]] || folders+=("$target")
    mkdir -p "$corpus"
    log=$build/$target.log
    "$programs/tests/fuzz/fuzz_$target" "${length[@]}" -max_len=4096 -timeout=60 -dict="$build/words.dict" \
        -print_funcs=0 -artifact_prefix="$build/findings/$target-" "${folders[@]}" </dev/null >"$log" 2>&1 ||
        { tail -n 80 "$log" && exit 1; }
    echo "$target: $(tail -n 1 "$log")"
}

mkdir -p "$build/findings"
cd "$root/tests/fuzz/seeds"
export -f fuzz
export build programs seconds
# shellcheck disable=SC2016 # the inner shell expands it
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "$(nproc)" bash -euc 'fuzz "$1"' bash

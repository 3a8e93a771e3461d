# shellcheck shell=bash
# Set-up that run.sh, tests/run.sh and .ci/run share. It writes only to standard error and leaves standard
# input unread, because both belong to the program that runs afterwards.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
jobs=$(getconf _NPROCESSORS_ONLN)
if command -v nproc >/dev/null; then
    jobs=$(nproc)
fi

say() {
    echo "setup: $*" >&2
}

die() {
    say "$*"
    exit 1
}

# quietly COMMAND... shows the command's output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1 </dev/null); then
        echo "$output" >&2
        return 1
    fi
}

# missing_packages GROUP... prints those of packages.txt whose probe fails.
missing_packages() {
    local group package probe
    while read -r group package probe; do
        if [[ -n $package && " $* " == *" $group "* ]] && ! (eval "$probe") >/dev/null 2>&1 </dev/null; then
            printf '%s ' "$package"
        fi
    done <"$root/scripts/packages.txt"
}

# install_packages GROUP...
install_packages() {
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=120)
    read -r -a missing <<<"$(missing_packages "$@")"
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ! command -v apt-get >/dev/null; then
        die "install these with your package manager (the names are Debian's), then try again: ${missing[*]}"
    fi
    if (($(id -u) != 0)); then
        command -v sudo >/dev/null || die "run this as root, then try again: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "installing ${missing[*]}"
    # One unreachable third-party source fails the update, yet leaves the lists that we need.
    quietly "${apt[@]}" update || true
    quietly "${apt[@]}" install --no-install-recommends "${missing[@]}" ||
        die "that failed; run this as root, then try again: apt-get install ${missing[*]}"
}

# configure FOLDER [CMAKE_ARGUMENT...]. A folder that is already configured keeps its generator and options.
configure() {
    local folder=$root/$1 environment=(env)
    shift
    if command -v ninja >/dev/null; then
        environment+=("CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}")
    fi
    quietly "${environment[@]}" cmake -S "$root" -B "$folder" "$@" ||
        die "CMake failed; if the project has moved, delete $folder and try again"
}

# build FOLDER [TARGET...]
build() {
    local folder=$root/$1
    shift
    quietly cmake --build "$folder" --parallel "$jobs" --target "${@:-all}" || die "the build failed"
}

# install_python NAME REQUIREMENTS fills .venv from that file, unless it is unchanged since the last time.
install_python() {
    local stamp=$venv/$1-requirements.txt requirements=$root/$2
    if ! "$venv/bin/python" -c 'import pip' 2>/dev/null; then
        quietly python3 -m venv --clear "$venv" || die "could not create $venv"
    fi
    if ! cmp -s "$requirements" "$stamp"; then
        say "installing the Python packages of $2 into .venv"
        quietly "$venv/bin/python" -m pip install --requirement "$requirements" || die "pip failed"
        cp "$requirements" "$stamp"
    fi
}

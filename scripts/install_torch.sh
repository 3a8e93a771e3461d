#!/usr/bin/env bash
# Makes .venv-torch: a pinned CPU build of PyTorch from conda-forge, which also sees the packages of .venv.
# PyPI's build for Linux brings gigabytes of CUDA libraries.
#   scripts/install_torch.sh        for tests/capture/
#   scripts/install_torch.sh zoo    also the libraries that scripts/capture_zoo.py needs
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

[[ $# == 0 || $* == zoo ]] || die "usage: $0 [zoo]"
command -v micromamba >/dev/null || die "install micromamba, then try again"
install_python tests tests/requirements.txt

folder=$root/.venv-torch
version=$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_python_version())')
packages=("python=$version" "pytorch=2.13.0=cpu_generic*" "torchvision=0.28.0=cpu*" pip)
stamp=$folder/packages.txt
if [[ ! -e $stamp || $(<"$stamp") != "${packages[*]}" ]]; then
    say "installing PyTorch into .venv-torch"
    quietly micromamba create --yes --no-pyc --prefix "$folder" --override-channels --channel conda-forge \
        "${packages[@]}" || die "micromamba failed"
    echo "$venv/lib/python$version/site-packages" >"$folder/lib/python$version/site-packages/rigsim-tests.pth"
    echo "*" >"$folder/.gitignore"
    echo "${packages[*]}" >"$stamp"
fi
if (($# > 0)); then
    quietly "$folder/bin/python" -m pip install transformers==5.27.1 diffusers==0.43.0 timm==1.0.32 scipy ||
        die "pip failed"
fi

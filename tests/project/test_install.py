"""Installing from source. One test installs the last commit in every way, because it costs a build."""

import json
import os
import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.unsanitized

MAIN_JOB = ["compare", "--model", "llama-3.1-8b", "8xa100", "4xh100"]
INSTALLED = [
    "share/man/man1/rigsim.1",
    "share/bash-completion/completions/rigsim",
    "share/doc/rigsim/copyright",
]


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def unpack_package(build, folder):
    call("cpack", cwd=build)
    (package,) = build.glob("rigsim_*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends")
    for library in ("libc6", "libgsl", "libjansson", "libyaml"):
        assert re.search(rf"\b{library}", depends)
    assert "-dev" not in depends
    call("dpkg-deb", "--extract", package, folder)
    if "libhdf5" not in depends:
        (notice,) = folder.glob("usr/share/doc/rigsim/licences/libhdf5*/copyright")
        assert "The HDF Group" in notice.read_text()
    return folder / "usr"


def test_installed_copies_work_with_the_source_gone(root, tmp_path):
    if not (root / ".git").exists():
        pytest.skip("the project is not a git repository")
    source = tmp_path / "source with spaces"
    call("git", "clone", "--quiet", "--depth=1", root.as_uri(), source)

    # Unoptimised, it builds several times sooner.
    environment = {**os.environ, "CMAKE_BUILD_TYPE": "None"}
    answer = json.loads(call(source / "run.sh", *MAIN_JOB, "--json", cwd=tmp_path, env=environment))
    assert [row["gpus"] for row in answer["results"]] == [8, 4]

    prefixes = [tmp_path / "prefix"]
    call("cmake", "--install", source / "build", "--prefix", prefixes[0])
    if shutil.which("dpkg"):
        prefixes.append(unpack_package(source / "build", tmp_path / "unpacked"))
    shutil.rmtree(source)

    for prefix in prefixes:
        assert json.loads(call(prefix / "bin/rigsim", *MAIN_JOB, "--json", cwd=tmp_path)) == answer
        for file in INSTALLED:
            assert (prefix / file).stat().st_size > 0


def test_a_build_names_every_library_that_it_lacks(root, tmp_path):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("GSL", "HDF5")]
    result = subprocess.run(
        ["cmake", "-S", root, "-B", tmp_path, "-DRIGSIM_TESTS=OFF", *hidden],
        env={**os.environ, "PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""},
        capture_output=True,
        text=True,
    )
    assert result.returncode != 0
    named = set(re.findall(r"lib\w+-dev", result.stderr))
    assert named == {"libgsl-dev", "libhdf5-dev", "libyaml-dev", "libjansson-dev", "libutf8proc-dev"}


def test_no_package_holds_a_library_without_its_licence(root, tmp_path):
    archive = tmp_path / "libstray.a"
    archive.touch()
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\n"
        "project(stray NONE)\n"
        "set(CMAKE_INSTALL_DOCDIR doc)\n"
        f'include("{root}/cmake/licences.cmake")\n'
        "include(CPack)\n"
    )
    call("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DSTRAY:FILEPATH={archive}")
    result = subprocess.run(["cpack", "-G", "TGZ"], cwd=tmp_path / "build", capture_output=True, text=True)
    assert result.returncode != 0 and "no licence for" in result.stderr and archive.name in result.stderr

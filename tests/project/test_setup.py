"""scripts/setup.sh on make-believe machines, whose apt-get and sudo only record their arguments."""

import shutil
import subprocess

import pytest

pytestmark = pytest.mark.unsanitized

PACKAGES = "# group package probe\nbuild here true\nbuild libabsent-dev true | false\n\ntest other false\n"
APT = 'read -r line; echo "apt-get $*$line" >>calls; echo chatter'
SUDO = 'echo sudo >>calls; exec "$@"'


@pytest.fixture
def set_up(root, tmp_path):
    def run(user, programs, packages=PACKAGES):
        for folder in ("scripts", "bin"):
            (tmp_path / folder).mkdir()
        shutil.copy(root / "scripts/setup.sh", tmp_path / "scripts")
        (tmp_path / "scripts/packages.txt").write_text(packages)
        for name in ("bash", "cat", "dirname", "env", "getconf"):
            (tmp_path / "bin" / name).symlink_to(shutil.which(name))
        for name, body in {"id": f"echo {user}", **programs}.items():
            (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / "bin" / name).chmod(0o755)
        (tmp_path / "calls").touch()
        result = subprocess.run(
            ["bash", "-euc", "source scripts/setup.sh; install_packages build; cat"],
            cwd=tmp_path,
            env={"PATH": str(tmp_path / "bin")},
            input="the scenario",
            capture_output=True,
            text=True,
        )
        return result, (tmp_path / "calls").read_text().splitlines()

    return run


@pytest.mark.parametrize("user", [0, 1000])
def test_installs_only_what_is_missing_and_leaves_input_and_output_alone(set_up, user):
    result, calls = set_up(user, {"apt-get": APT, "sudo": SUDO})
    assert (result.returncode, result.stdout) == (0, "the scenario")
    assert result.stderr == "setup: installing libabsent-dev\n"
    assert calls[-1].endswith("install --no-install-recommends libabsent-dev")
    assert ("sudo" in calls) == (user != 0)


def test_a_ready_machine_is_left_alone(set_up):
    result, calls = set_up(1000, {"apt-get": APT, "sudo": SUDO}, "build here true\n")
    assert (result.returncode, result.stderr, calls) == (0, "", [])


@pytest.mark.parametrize(
    ("user", "programs", "advice"),
    [
        (0, {}, "with your package manager"),
        (1000, {"apt-get": APT}, "run this as root"),
        (0, {"apt-get": "echo no network; exit 100"}, "no network"),
    ],
)
def test_names_the_packages_that_it_cannot_install(set_up, user, programs, advice):
    result, _ = set_up(user, programs)
    assert (result.returncode, result.stdout) == (1, "")
    assert advice in result.stderr
    assert result.stderr.endswith(" libabsent-dev\n")

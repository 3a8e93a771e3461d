"""Fixtures for testing commands. RIGSIM names the program under test; the default is build/rigsim."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("RIGSIM", ROOT / "build" / "rigsim")).resolve()
# The sanitizers exit with 1 by default, which a test of a failure would take for the program's own status.
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1"}


def pytest_addoption(parser):
    parser.addoption("--regenerate", action="store_true", help="rewrite the transcripts; run no other test")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--regenerate"):
        items[:] = [item for item in items if item.originalname == "test_transcript"]


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


class Rigsim:
    """Runs the program in `folder`.

    rigsim("list", "gpus").stdout
    rigsim("run", "-", stdin="model: nope", status=2).stderr
    rigsim.json("show", "a100")
    """

    def __init__(self, folder, path=PROGRAM):
        self.folder = folder
        self.path = path
        self.environment = {**os.environ, **SANITIZER_OPTIONS}
        self.environment["PATH"] = f"{path.parent}{os.pathsep}{os.environ['PATH']}"

    def __call__(self, *arguments, stdin="", status=0, env=None, **options):
        """Checks the exit status, unless it is None. `stdin` is text or bytes; `options` go to subprocess."""
        defaults = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120}
        result = subprocess.run(
            [self.path, *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            env={**self.environment, **(env or {})},
            **{**defaults, **options},
        )
        result.stdout = (result.stdout or b"").decode()
        result.stderr = (result.stderr or b"").decode()
        assert status in (None, result.returncode), (
            f"rigsim {' '.join(map(str, arguments))} exited with {result.returncode}:\n{result.stderr}"
        )
        return result

    def json(self, *arguments, **options):
        """Adds --json, and parses the answer."""
        return json.loads(self(*arguments, "--json", **options).stdout, parse_constant=refuse_constant)

    def refuses(self, *arguments, **options):
        """Expects bad input: exit status 2 and no answer. Returns the message."""
        result = self(*arguments, status=2, **options)
        assert result.stdout == ""
        return result.stderr

    def error(self, *arguments, status=2, env=None, **options):
        """Expects a failure and no answer. Returns its kind, key, line and message."""
        result = self(*arguments, status=status, env={"RIGSIM_JSON_ERRORS": "1", **(env or {})}, **options)
        assert result.stdout == ""
        return json.loads(result.stderr.splitlines()[-1])


@pytest.fixture
def rigsim(tmp_path):
    """The program, run in the test's own empty `tmp_path`."""
    return Rigsim(tmp_path)


@pytest.fixture(scope="module")
def module_rigsim(tmp_path_factory):
    """The program, for a fixture whose result a module's tests share."""
    return Rigsim(tmp_path_factory.mktemp("module"))


@pytest.fixture(scope="session")
def root():
    """The project's folder."""
    return ROOT

"""Runs every ```sh block of the manual, every example in --help, and every shipped scenario."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
# Files that help examples name, and in bin/ the programs of a machine with GPUs.
INPUTS = Path(__file__).parent / "example_inputs"
CHANGES_THE_MACHINE = re.compile(r"\b(sudo|apt|apt-get|cmake|cpack|git clone|pip3? install)\s")


def blocks_of(page):
    return list(re.finditer(r"^ *```(sh|bash|text)\n(.*?)^ *```$", (ROOT / page).read_text(), re.M | re.S))


def excerpt(printed, like):
    """As many paragraphs as `like` has, or as many lines if it ends in an ellipsis."""
    if like.endswith("\n...\n"):
        return "".join(printed.splitlines(keepends=True)[: like.count("\n") - 1]) + "...\n"
    return "\n\n".join(printed.split("\n\n")[: like.count("\n\n") + 1]).rstrip() + "\n"


def project_files(*patterns):
    return sorted(str(path.relative_to(ROOT)) for pattern in patterns for path in ROOT.glob(pattern))


@pytest.fixture
def shell(rigsim, tmp_path):
    """Runs a script, and returns its output, in a folder with the project's scenarios and a run.sh."""
    shutil.copytree(ROOT / "scenarios", tmp_path / "scenarios", ignore=shutil.ignore_patterns("*.[ch]"))
    (tmp_path / "run.sh").write_text('#!/bin/sh\nexec rigsim "$@"\n')
    (tmp_path / "run.sh").chmod(0o755)
    search_path = [str(INPUTS / "bin"), str(Path(sys.executable).parent), rigsim.environment["PATH"]]
    environment = {
        **rigsim.environment,
        "PATH": os.pathsep.join(search_path),
        "PYTHONPATH": os.pathsep.join(
            path for path in sys.path if Path(path).is_relative_to(ROOT / "analysis")
        ),
        "MPLBACKEND": "agg",
    }

    def run(script):
        assert not CHANGES_THE_MACHINE.search(script), f"this belongs in a ```console block:\n{script}"
        result = subprocess.run(
            ["bash", "-eu", "-o", "pipefail", "-c", script],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert result.returncode == 0, f"{script}\n{result.stderr}"
        return result.stdout

    return run


@pytest.mark.parametrize(
    "page", [page for page in project_files("README.md", "docs/*.md") if blocks_of(page)]
)
def test_transcript(shell, request, page):
    """A page's blocks run in order in one folder, so a block may use the files of an earlier one.

    A ```text block shows the start of what the block before it prints.
    """
    text, printed = (ROOT / page).read_text(), ""
    for block in blocks_of(page):
        if block[1] != "text":
            printed = shell(block[2])
            continue
        shown = excerpt(printed, like=block[2])
        if request.config.getoption("--regenerate"):
            text = text.replace(block[0], f"```text\n{shown}```")
            (ROOT / page).write_text(text)
        else:
            assert block[2] == shown, "tests/run.sh --regenerate rewrites it"


@pytest.mark.parametrize("command", [Path(file).stem for file in project_files("cli/commands/*.c")])
def test_help_examples(rigsim, shell, tmp_path, command):
    shutil.copytree(INPUTS, tmp_path, dirs_exist_ok=True)
    examples = rigsim(command, "--help").stdout.split("\nExamples\n")[1]
    for example in re.split(r"(?<!\\)\n", examples.strip()):
        shell(example)


def test_a_failing_example_is_noticed(shell):
    with pytest.raises(AssertionError, match="nothing is called"):
        shell("./run.sh show no-such-gpu | cat\ntrue")


def shipped_scenarios():
    """All but the overlays, which run as part of the scenarios that include them."""
    documents = {
        file: yaml.safe_load((ROOT / file).read_text()) for file in project_files("scenarios/*.yaml")
    }
    overlays = set()
    for file, document in documents.items():
        included = document.get("include", [])
        for name in [included] if isinstance(included, str) else included:
            overlays.add(((ROOT / file).parent / name).resolve())
    return [
        (
            "sweep"
            if "sweep" in document
            else "compare"
            if {"clusters", "workloads"} & set(document)
            else "run",
            file,
        )
        for file, document in documents.items()
        if ROOT / file not in overlays
    ]


@pytest.mark.parametrize(("command", "file"), shipped_scenarios())
def test_shipped_scenario(rigsim, command, file):
    answer = rigsim.json(command, ROOT / file)
    times = [row["step_time_s"] for row in answer.get("results", [answer]) if row.get("step_time_s")]
    assert times and min(times) > 0

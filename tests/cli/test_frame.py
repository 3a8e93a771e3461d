"""What every command shares: help, flags, exit statuses, output, the man page and completion."""

import json
import os
import pty
import re
import subprocess
import time

import pytest


@pytest.fixture(scope="module")
def helps(module_rigsim, root):
    names = [path.stem for path in (root / "cli/commands").glob("*.c")]
    return {name: module_rigsim(name, "--help").stdout for name in names}


def flags_in(help_text):
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_text.split("\nFlags\n")[1], re.MULTILINE)


def test_version(rigsim, root):
    version = re.search(r"project\(rigsim VERSION (\S+)", (root / "CMakeLists.txt").read_text())[1]
    assert rigsim("--version").stdout == f"rigsim {version}\n"


def test_every_command_is_listed_and_has_examples(rigsim, helps):
    overview = rigsim("--help").stdout
    assert rigsim(status=2).stdout == rigsim("help").stdout == overview
    assert "  " not in overview.splitlines()[0]
    assert rigsim("help", "show").stdout == rigsim("show", "h100", "-h").stdout == helps["show"]
    for name, text in helps.items():
        assert f"\n  {name}  " in overview
        assert f"rigsim {name}" in text.split("\nExamples\n")[1]
        assert [line for line in (overview + text).splitlines() if len(line) > 100] == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["lsit"],
        ["job.yaml"],
        ["--json", "list"],
        ["--version", "list"],
        ["list", "--jsno"],
        ["list", "--json=yes"],
        ["list", "links", "--json", "--csv"],
        ["show", "h100", "--csv"],
        ["show", "--", "--json"],
        ["collective", "a.yaml", "b.yaml"],
        ["import", "--model"],
        ["import", "--model", "--json"],
        ["import", "--model=a", "--model", "b"],
    ],
)
def test_usage_errors(rigsim, arguments):
    rigsim.refuses(*arguments)


def test_an_error_does_not_pass_on_control_characters(rigsim):
    assert "\x1b" not in rigsim.refuses("show", "\x1b[2Jh100")


@pytest.mark.parametrize("arguments", [["--version"], ["list", "devices"], ["list", "--json"]])
def test_lost_output_is_a_failure(rigsim, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed, open("/dev/full", "wb") as full:
        for lost in (closed, full):
            errors = rigsim(*arguments, stdout=lost, status=1, env={"RIGSIM_JSON_ERRORS": "1"}).stderr
            assert json.loads(errors)["kind"] == "system"


@pytest.mark.parametrize(("no_color", "styled"), [("", True), ("1", False)])
def test_style_appears_only_on_a_terminal_that_wants_it(rigsim, no_color, styled):
    environment = {"TERM": "xterm", "NO_COLOR": no_color}
    screen, terminal = pty.openpty()
    rigsim("show", "nvlink4", stdout=terminal, env=environment)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[" in shown) == styled
    assert "\x1b" not in rigsim("show", "nvlink4", env=environment).stdout


def test_man_page_renders_every_command_flag_and_example(rigsim, helps):
    command = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou"]
    page = subprocess.run(command, input=rigsim("--man-page").stdout, capture_output=True, encoding="utf-8")
    assert (page.returncode, page.stderr) == (0, "")
    sections = dict(re.findall(r"^   rigsim (\w+)\n((?:    .*\n|\n)+)", page.stdout, re.MULTILINE))
    assert set(sections) == set(helps)
    for name, text in helps.items():
        for part in flags_in(text) + text.split("\nExamples\n")[1].splitlines():
            assert part == "--help" or part in sections[name]


def complete(rigsim, line):
    script = """source <(rigsim --bash-completion); COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        $(complete -p rigsim | sed 's/.*-F //; s/ .*//'); echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, "bash", *line.split(" ")]
    return set(subprocess.check_output(command, env=rigsim.environment, text=True).split())


def test_completion_knows_every_command_and_flag(rigsim, helps):
    assert complete(rigsim, "rigsim help ") == set(helps)
    for name, text in helps.items():
        assert complete(rigsim, f"rigsim {name} --") == set(flags_in(text))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("rigsim sho", {"show"}),
        ("rigsim list dev", {"devices"}),
        ("rigsim show dgx-h", {"dgx-h100", "dgx-h200"}),
        ("rigsim import --model llama-3.1-7", {"llama-3.1-70b"}),
        ("rigsim import --cluster 8xh100-p", {"8xh100-pcie"}),
        ("rigsim import --set cluster.network.sp", {"cluster.network.speed="}),
        ("rigsim import tr", set()),
    ],
)
def test_completion_of_values(rigsim, line, expected):
    assert complete(rigsim, line) == expected


@pytest.mark.unsanitized
@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_a_process_confined_to_one_core_starts_no_threads(rigsim):
    job = ["--model", "gpt2", "--cluster", "8xa100", "--set", "parallel={}"]
    most_threads = 0
    with subprocess.Popen(
        [rigsim.path, "sweep", *job, "--vary", "simulation.seed=1..40", "--json"],
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
    ) as process:
        while process.poll() is None:
            most_threads = max(most_threads, len(os.listdir(f"/proc/{process.pid}/task")))
            time.sleep(0.001)
    assert (process.returncode, most_threads) == (0, 1)

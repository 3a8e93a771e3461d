"""Long work shows progress on a terminal. Each test waits for what it should see, and times nothing."""

import os
import pty
import re
import resource
import subprocess

import pytest

pytestmark = pytest.mark.unsanitized
LONG_JOB = [
    "--model=llama-3.1-8b",
    "--cluster=64xh100",
    "--set=parallel={zero: 3}",
    "--set=training.micro_batch=1",
    "--set=simulation={jitter: 0.1, steps: 5000}",
]
CLEAR = "\r\033[K"


def shown_until(rigsim, pattern, *arguments, stdout=None):
    """The terminal's text as soon as it matches. The work is then ended."""
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(
        [rigsim.path, *arguments],
        stdout=stdout or terminal,
        stderr=terminal,
        cwd=rigsim.folder,
        env={**rigsim.environment, "NO_COLOR": "", "TERM": "xterm"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (60, 60)),  # so that a failure ends
    ) as process:
        os.close(terminal)
        try:
            while not re.search(pattern, shown.decode(errors="ignore")):
                more = os.read(screen, 4096)
                assert more, shown
                shown += more
        finally:
            process.kill()
            os.close(screen)
    return shown.decode(errors="ignore")


def test_a_simulation_has_a_bar(rigsim):
    shown_until(rigsim, r"█.* simulating, \d+ s", "run", *LONG_JOB)


def test_so_has_one_whose_file_is_redirected(rigsim):
    shown_until(rigsim, r", \d+ s", "run", *LONG_JOB, "--report=-", stdout=subprocess.DEVNULL)


def test_the_seconds_go_on_during_a_slow_row(rigsim):
    shown_until(rigsim, r" 0 of 2, \d+ s", "sweep", *LONG_JOB, "--vary=simulation.seed=1,2", "--threads=1")


def test_a_warning_does_not_end_it(rigsim):
    sweep = ["sweep", *LONG_JOB, "--vary=simulation.seed=1,2", "--shard=1/2"]
    shown_until(rigsim, r"(?s)warning: .* 0 of 1, \d+ s", *sweep)


def test_an_export_starts_on_a_clear_line(rigsim):
    job = [*LONG_JOB, "--set=simulation.steps=150"]
    shown = shown_until(rigsim, "#!/bin/sh", "export", *job, "--to=torchtitan")
    assert shown.split(CLEAR)[-1].startswith("#!/bin/sh")

"""A write that fails or is interrupted leaves the old file whole, and nothing else."""

import errno
import functools
import os
import resource
import signal
import subprocess
import time

import h5py
import pytest

JOB = [
    "--model",
    "gpt2",
    "--set",
    "training={global_batch: 16, micro_batch: 2}",
    "--set",
    "parallel={zero: 1}",
]
RUN = ["run", *JOB, "--cluster", "2xa100"]
WRITERS = {
    "hdf5": [*RUN, "--set", "simulation.steps=8", "-o", "out"],
    "trace": [*RUN, "--trace", "out"],
    "study": ["sweep", *JOB, "--vary", "cluster=2xa100,2xh100", "--timelines", "-o", "out"],
}
PAGES = {
    "page": [*RUN, "--report", "out"],
    "sweep's page": [
        "sweep",
        *JOB,
        "--cluster",
        "2xa100",
        "--vary",
        "training.seq_len=64,128",
        "--report",
        "out",
    ],
}
OLD = b"the previous file"


@pytest.fixture
def old(rigsim):
    (rigsim.folder / "out").write_bytes(OLD)
    return rigsim.folder / "out"


def blames(message, path, code):
    """One line, without a library's own report, that names the file and the system's reason."""
    return len(message.splitlines()) == 1 and f" {path}: {os.strerror(code)}" in message


def is_untouched(old):
    return [path.name for path in old.parent.iterdir()] == [old.name] and old.read_bytes() == OLD


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_size_limit_at_any_point(rigsim, old, writer):
    rigsim(*WRITERS[writer])
    size = old.stat().st_size
    old.write_bytes(OLD)
    for limit in [0, 100, *range(size // 6, size - 1, size // 6), size - 1]:

        def set_limit(limit=limit):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        assert blames(rigsim(*WRITERS[writer], status=1, preexec_fn=set_limit).stderr, "out", errno.EFBIG)
        assert is_untouched(old)


@pytest.mark.parametrize("page", PAGES)
def test_a_page_that_cannot_be_finished(rigsim, old, page):
    rigsim(*PAGES[page])
    size = old.stat().st_size
    old.write_bytes(OLD)
    for limit in [0, size // 2, size - 1]:
        set_limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
        assert blames(rigsim(*PAGES[page], status=1, preexec_fn=set_limit).stderr, "out", errno.EFBIG)
        assert is_untouched(old)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_full_device(rigsim, writer):
    message = rigsim(*WRITERS[writer][:-1], "/dev/full", status=1, env={"TMPDIR": str(rigsim.folder)}).stderr
    assert blames(message, "/dev/full", errno.ENOSPC)
    assert not list(rigsim.folder.iterdir())


@pytest.mark.parametrize("writer", WRITERS)
def test_a_full_disk(rigsim, writer):
    """On a file system of 64 kB that only this test's own processes see."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = 'mount -t tmpfs -o size=64k tmpfs "$0" && cd "$0"'
    if subprocess.run([*private, mount, rigsim.folder], capture_output=True).returncode:
        pytest.skip("this system does not let a user mount a private file system")
    script = mount + '; echo old >out; "$@" >/dev/null; echo $?; ls -A; cat out'
    command = [*private, script, rigsim.folder, rigsim.path, *WRITERS[writer]]
    result = subprocess.run(command, capture_output=True, text=True, env=rigsim.environment)
    assert result.stdout.split() == ["1", "out", "old"]
    assert blames(result.stderr, "out", errno.ENOSPC)


def test_one_failure_keeps_the_other_file_too(rigsim, old):
    rigsim(*RUN, "-o", "out", "--trace", "/dev/full", status=1)
    assert is_untouched(old)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
@pytest.mark.parametrize("writer", WRITERS)
def test_an_interruption(rigsim, old, writer, ending):
    command = [rigsim.path, *WRITERS[writer], "--set", "simulation.steps=1000"]
    command += ["--timeline-ranks", "all", "--timeline-steps", "all"]
    with subprocess.Popen(
        command,
        cwd=old.parent,
        stderr=subprocess.PIPE,
        env=rigsim.environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not any(path.stat().st_size > 10_000 for path in old.parent.iterdir()):
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(ending)
        assert b"interrupted" in process.stderr.read()
    assert process.returncode == -ending
    assert is_untouched(old)


@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_file_that_a_notebook_holds_open(rigsim, mode):
    rigsim(*RUN, "-o", "out.h5")
    with h5py.File(rigsim.folder / "out.h5", mode) as held:
        rigsim(*RUN, "-o", "out.h5", "--set", "simulation.steps=2")
        assert set(held["timeline/step"][:]) == {0}
        with h5py.File(rigsim.folder / "out.h5") as new:
            assert set(new["timeline/step"][:]) == {0, 1}
    assert [path.name for path in rigsim.folder.iterdir()] == ["out.h5"]

"""Every release opens the files of the first, and writes all that they hold. Never regenerate them.

Version 1.0.0 wrote them from tests/files/version-1.yaml:

    rigsim run version-1.yaml -o version-1.h5
    rigsim sweep version-1.yaml --vary training.precision=bf16,fp8 -o version-1-study.h5
"""

from pathlib import Path

import h5py
import pytest

import rigsim as package

FOLDER = Path(__file__).parent.parent / "files"


def test_a_run_opens():
    with package.open(FOLDER / "version-1.h5") as run:
        rows = run.timeline
        assert (rows.start_s + rows.duration_s).max() == pytest.approx(run.summary["step_time_s"])
        assert list(run.steps.step_time_s) == [run.summary["step_time_s"]]
        assert list(run.ranks.pipeline) == [0, 1]
        assert run.memory.allocated_bytes.max() == pytest.approx(run.summary["memory"]["allocated_bytes"])
        assert set(run.links.kind) == {"NVLink"}
        assert run.scenario["parallel"]["pipeline"] == 2
        assert package.plot.gantt(run).axes


def test_a_study_opens():
    with package.open(FOLDER / "version-1-study.h5") as study:
        assert list(study.results["training.precision"]) == ["bf16", "fp8"]
        assert list(study.results.status) == ["done", "impossible"]
        assert package.plot.sweep(study).axes


def layout(path):
    found = set()

    def add(name, item):
        if isinstance(item, h5py.Dataset):
            found.add((name, item.dtype.kind, item.ndim, item.attrs.get("units"), "labels" in item.attrs))

    with h5py.File(path) as file:
        file.visititems(add)
        return found | set(file.attrs)


@pytest.mark.parametrize(
    ("file", "words"),
    [("version-1.h5", ["run"]), ("version-1-study.h5", ["sweep", "--vary", "training.precision=bf16,fp8"])],
)
def test_nothing_is_dropped_from_the_format(rigsim, file, words):
    rigsim(*words, FOLDER / "version-1.yaml", "-o", "new.h5")
    assert layout(FOLDER / file) <= layout(rigsim.folder / "new.h5")

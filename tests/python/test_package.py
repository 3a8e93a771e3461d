"""The Python package: calling the program, and reading its files."""

import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

import rigsim as package

FIXTURE = Path(__file__).parent.parent / "files" / "version-1.h5"


def test_a_dict_a_path_and_flags_give_the_programs_answer(rigsim, job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("-job é").write_text(json.dumps(job))
    printed = rigsim.json("run", "./-job é")
    results = [
        package.run(job),
        package.run("-job é"),
        package.run(model=job["model"], cluster="4xa100", overrides={k: job[k] for k in list(job)[2:]}),
        package.run(package.run(job).scenario),
    ]
    assert {result.summary["step_time_s"] for result in results} == {printed["step_time_s"]}
    assert results[0].summary == printed
    assert str(results[1]) == rigsim("run", "./-job é").stdout
    assert [path.name for path in tmp_path.iterdir()] == ["-job é"]


def test_tables_are_labelled(job, tmp_path):
    overrides = {"simulation.steps": np.int64(2), "name": "🚀: a, b"}
    result = package.run(job, overrides=overrides, timeline_ranks=range(1, 3), output=tmp_path / "run.h5")
    assert result.scenario["name"] == "🚀: a, b"
    with package.open(tmp_path / "run.h5") as opened:
        assert opened.timeline.equals(result.timeline)
    assert list(result.steps.step_time_s) == result.summary["step_times_s"]
    assert list(result.ranks.role) == ["stage 0"] * 2 + ["stage 1"] * 2
    assert list(result.ranks.index[result.ranks.recorded]) == [1, 2]
    assert set(result.timeline.kind) == {"kernel", "collective", "wait", "send", "receive"}
    assert result.timeline.attrs["units"]["duration_s"] == "s"
    assert result.memory.allocated_bytes.max() == pytest.approx(result.summary["memory"]["allocated_bytes"])
    busiest = result.summary["busiest_links"][0]
    link = result.links[result.links["name"] == busiest["name"]]
    assert np.average(link.utilisation, weights=link.duration_s) == pytest.approx(busiest["utilisation"])


def test_studies(job):
    compared = package.compare(job, clusters=["4xa100", {"gpu": "h100", "gpus_per_node": 2}], timelines=True)
    assert list(compared.results.gpus) == [4, 2]
    for row in (1, -1, compared.results.label[1]):
        assert compared.point(row).steps.step_time_s[0] == compared.results.step_time_s[1]
    assert list(package.scale(job, gpus=np.array([2, 4]), weak=True).results.gpus) == [2, 4]
    assert package.plan(job).results.step_time_s.is_monotonic_increasing
    swept = package.sweep(
        job, vary={"training.precision": ["bf16", "fp8"], "training.seq_len": "256..512:x2"}
    )
    assert list(swept.results["training.seq_len"]) == [256, 512] * 2
    assert list(swept.results.fits) == [True, True, False, False]
    assert "fp8" in swept.results.reason[2].lower()
    assert swept.summary["results"][2]["reason_key"] == "training.precision"


def test_errors_are_the_programs_own(rigsim, job):
    message = rigsim.refuses("run", "--model", "gtp2", "--cluster", "1xa100")
    with pytest.raises(package.InputError) as raised:
        package.run(model="gtp2", cluster="1xa100")
    assert f"rigsim: {raised.value}\n" == message
    with pytest.raises(package.InputError, match="--timeline-ranks"):
        package.run(job, timeline_rank=0)
    with pytest.raises(package.RigsimError, match="No space left") as raised:
        package.run(job, trace="/dev/full")
    assert not isinstance(raised.value, package.InputError)


def test_warnings_are_passed_on(job, tmp_path):
    with pytest.warns(package.RigsimWarning, match="^the trace holds 3 of the recorded steps") as caught:
        package.run(job, overrides={"simulation.steps": 4}, trace=tmp_path / "trace.json")
    assert caught[0].filename == __file__


def test_a_missing_program(monkeypatch, job):
    monkeypatch.setenv("RIGSIM", "no-such-program")
    with pytest.raises(package.RigsimError, match="RIGSIM is no-such-program"):
        package.run(job)


def test_asking_for_what_a_file_lacks_says_how_to_get_it(job):
    with pytest.raises(package.RigsimError, match="single run"):
        _ = package.run(job).results
    with pytest.raises(package.RigsimError, match="timelines=True"):
        _ = package.scale(job, gpus=[2, 4]).timeline
    study = package.sweep(job, vary={"training.precision": ["bf16", "fp8"]}, timelines=True)
    with pytest.raises(package.RigsimError, match=r"\.point\(row\)"):
        _ = study.memory
    with pytest.raises(package.RigsimError, match="has no answer"):
        study.point(1)


def test_files_that_it_cannot_read(tmp_path):
    path = tmp_path / "file.h5"
    with pytest.raises(FileNotFoundError):
        package.open(path)
    path.write_bytes(FIXTURE.read_bytes()[:5000])
    with pytest.raises(package.RigsimError, match="not a whole HDF5 file"):
        package.open(path)
    whole = FIXTURE.read_bytes()
    path.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\0"))
    with pytest.raises(package.RigsimError, match="damaged"):
        package.open(path)
    h5py.File(path, "w").close()
    with pytest.raises(package.RigsimError, match="not written by rigsim"):
        package.open(path)
    with h5py.File(shutil.copy(FIXTURE, path), "r+") as file:
        file.attrs["format_version"] = 2
    with pytest.raises(package.RigsimError, match="upgrade"):
        package.open(path)


def test_the_version_is_the_programs(rigsim):
    assert rigsim("--version").stdout == f"rigsim {package.__version__}\n"

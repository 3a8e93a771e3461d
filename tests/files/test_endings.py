"""A flag decides what a file holds, and a name that promises something else earns a warning."""

import h5py
import pytest

JOB = ["--model=gpt2", "--set=training={seq_len: 128, global_batch: 8}"]
RUN = ["run", *JOB, "--cluster=2xa100"]
COMPARE = ["compare", *JOB, "2xa100", "1xh100"]
SWEEP = ["sweep", *JOB, "--cluster=2xa100", "--vary=parallel.zero=0,1"]


@pytest.mark.parametrize(
    ("command", "name", "cure"),
    [
        (RUN, "x.json", "--json > x.json"),
        (RUN, "x.HTML", "--report x.HTML"),
        (RUN, "x.csv", "does not write CSV"),
        (COMPARE, "x.json", "--json > x.json"),
        (COMPARE, "x.csv", "--csv > x.csv"),
        (["plan", *RUN[1:]], "x.json", "--json > x.json"),
        (SWEEP, "x.html", "--report x.html"),
    ],
)
def test_hdf5_under_another_name_is_written_with_a_warning(rigsim, command, name, cure):
    warning = " ".join(rigsim(*command, "-o", name).stderr.split())
    assert warning.count("warning") == 1 and cure in warning
    assert h5py.is_hdf5(rigsim.folder / name)


@pytest.mark.parametrize(("command", "flag"), [(RUN, "--trace"), (RUN, "--report"), (COMPARE, "--report")])
def test_other_files_are_not_taken_for_hdf5(rigsim, command, flag):
    assert "use -o x.h5" in " ".join(rigsim(*command, flag, "x.h5").stderr.split())


@pytest.mark.parametrize(
    "command",
    [
        [*RUN, "-o", "x.h5", "--trace", "x.json", "--report", "x.html"],
        [*COMPARE, "-o", "x.json.out"],
        [*SWEEP, "-o", "x.json"],
    ],
)
def test_a_fitting_or_neutral_name_passes_in_silence(rigsim, command):
    assert rigsim(*command).stderr == ""

"""--shard and rigsim merge."""

import json
import subprocess

import pytest

JOB = ["--model", "gpt2", "--cluster", "16xa100", "--set", "parallel={zero: 3}"]
SWEEP = [
    "sweep",
    *JOB,
    "--vary",
    "cluster.network.speed=1Gb/s..1000Gb/s:x10",
    "--vary",
    "parallel.tensor=1,3",
]
SCALE = ["scale", *JOB, "--gpus", "1,8,12,16", "--weak"]
LAUNCHERS = ("SLURM_", "OMPI_", "PMI_")


@pytest.fixture(autouse=True)
def outside_any_launcher(rigsim):
    rigsim.environment = {k: v for k, v in rigsim.environment.items() if not k.startswith(LAUNCHERS)}


def every_format(rigsim, *command):
    screens = [rigsim(*command, *flags).stdout for flags in (["--json"], ["--csv"], ["-o", "all.h5"])]
    return [*screens, (rigsim.folder / "all.h5").read_bytes()]


@pytest.mark.parametrize(("command", "count"), [(SWEEP, 3), (SCALE, 5)])
def test_merged_shards_equal_the_whole_in_every_format(rigsim, tmp_path, command, count):
    files = ["1.json", "2.json"] + [f"{number}.h5" for number in range(3, count + 1)]
    reformatted = json.dumps(rigsim.json(*command, "--shard", f"1/{count}"), indent=1)
    (tmp_path / files[0]).write_text(reformatted)
    for number, file in enumerate(files[1:], 2):
        assert file in rigsim(*command, "--shard", f"{number}/{count}", "-o", file).stdout
    assert every_format(rigsim, "merge", *reversed(files)) == every_format(rigsim, *command)


def test_under_mpirun(rigsim, tmp_path):
    # The ranks share nothing, so only the launcher's own loopback connection is needed.
    launch = [
        "mpirun",
        "--allow-run-as-root",
        "--oversubscribe",
        "--bind-to",
        "none",
        "--host",
        "localhost:3",
    ]
    launch += ["--mca", "plm", "isolated", "--mca", "oob_tcp_if_include", "lo", "-n", "3"]
    subprocess.run(
        [*launch, rigsim.path, *SWEEP, "--shard", "auto", "-o", "out.h5"],
        cwd=tmp_path,
        env=rigsim.environment,
        stdin=subprocess.DEVNULL,
        check=True,
        timeout=120,
    )
    files = sorted(path.name for path in tmp_path.iterdir())
    assert files == [f"out.shard-{number}-of-3.h5" for number in (1, 2, 3)]
    assert every_format(rigsim, "merge", *files) == every_format(rigsim, *SWEEP)


def array(task, first, last, count, step=1):
    values = {"ID": task, "MIN": first, "MAX": last, "COUNT": count, "STEP": step}
    return {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in values.items()}


RANK_2_OF_3 = {"OMPI_COMM_WORLD_RANK": "1", "OMPI_COMM_WORLD_SIZE": "3"}


@pytest.mark.parametrize(
    ("variables", "name"),
    [
        (array(0, 0, 3, 4), "1-of-4"),
        (array(3, 1, 12, 12), "03-of-12"),
        (array(30, 10, 40, 4, step=10), "3-of-4"),
        ({**array(2, 1, 2, 2), "SLURM_PROCID": "0", "SLURM_NTASKS": "8"}, "2-of-2"),
        ({**array(2, 1, 2, 2), **RANK_2_OF_3}, "5-of-6"),
        ({"PMI_RANK": "1", "PMI_SIZE": "2"}, "2-of-2"),
        ({"SLURM_PROCID": "2", "SLURM_STEP_NUM_TASKS": "4"}, "3-of-4"),
        ({"SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "1", **RANK_2_OF_3}, "2-of-3"),
    ],
)
def test_auto_finds_its_place(rigsim, tmp_path, variables, name):
    rigsim(*SCALE, "--shard", "auto", "-o", "out.json", env=variables)
    shard = json.loads((tmp_path / f"out.shard-{name}.json").read_text())["shard"]
    assert [shard["number"], shard["count"]] == [int(part) for part in name.split("-of-")]


@pytest.mark.parametrize(
    ("shard", "variables"),
    [
        ("0/4", {}),
        ("5/4", {}),
        ("1/0", {}),
        ("1", {}),
        ("1/2x", {}),
        ("1/100001", {}),
        ("auto", {}),
        ("auto", array(5, 1, 7, 3)),
        ("auto", {"SLURM_ARRAY_TASK_ID": "1"}),
        ("auto", {"PMI_RANK": "2", "PMI_SIZE": "2"}),
        ("auto", {"PMI_RANK": "x", "PMI_SIZE": "2"}),
    ],
)
def test_bad_shards(rigsim, shard, variables):
    assert "--shard" in rigsim.refuses(*SCALE, "--shard", shard, "--json", env=variables)


def test_a_shard_that_is_only_printed_warns_that_it_cannot_be_merged(rigsim):
    result = rigsim(*SWEEP, "--shard", "2/3")
    assert result.stdout and result.stderr
    assert rigsim(*SWEEP, "--shard", "2/3", "-o", "part.json").stderr == ""


def test_merge_refuses_what_does_not_make_one_whole(rigsim, tmp_path):
    for file, flags in {
        "1.json": ["--shard", "1/2"],
        "2.h5": ["--shard", "2/2"],
        "third.json": ["--shard", "2/3"],
        "seed.json": ["--shard", "2/2", "--set", "simulation.seed=2"],
        "grid.json": ["--shard", "2/2", "--vary", "training.seq_len=512"],
        "whole.json": [],
    }.items():
        rigsim(*SWEEP, *flags, "-o", file)
    text = (tmp_path / "1.json").read_text()
    shard = json.loads(text)
    for file, content in {
        "copy.json": text,
        "cut.json": text[:-100],
        "twice.json": text + text,
        "empty.json": "",
        "short.json": json.dumps({**shard, "results": shard["results"][:-1]}),
        "shuffled.json": json.dumps({**shard, "results": shard["results"][::-1]}),
    }.items():
        (tmp_path / file).write_text(content)
    (tmp_path / "cut.h5").write_bytes((tmp_path / "2.h5").read_bytes()[:5000])
    for files, culprit in {
        "": "rigsim merge",
        "1.json": "2/2",
        "third.json": "1/3, 3/3",
        "1.json 2.h5 copy.json": "copy.json",
        "1.json third.json": "third.json",
        "1.json seed.json": "seed.json",
        "1.json grid.json": "grid.json",
        "whole.json": "whole.json",
        "cut.json 2.h5": "cut.json",
        "twice.json 2.h5": "twice.json",
        "1.json cut.h5": "cut.h5",
        "empty.json": "empty.json",
        "short.json 2.h5": "short.json",
        "shuffled.json 2.h5": "shuffled.json",
        "absent.json": "absent.json",
    }.items():
        assert culprit in rigsim.refuses("merge", *files.split(), "-o", "merged.h5")
    assert not (tmp_path / "merged.h5").exists()
    assert "2.h5" in rigsim.refuses("merge", "1.json", "2.h5", "-o", "2.h5")
    rigsim("merge", "1.json", "2.h5")


def test_a_shard_saved_as_utf16_is_read_and_a_single_run_is_named(rigsim):
    sweep = ["sweep", "--model=gpt2", "--cluster=1xa100", "--vary=training.seq_len=128,256", "--json"]
    (rigsim.folder / "shard.json").write_text(rigsim(*sweep, "--shard=1/1").stdout, encoding="utf-16")
    assert rigsim("merge", "shard.json", "--json").stdout == rigsim(*sweep).stdout
    rigsim("run", "--model=gpt2", "--cluster=1xa100", "-o", "run.h5")
    assert "single run" in rigsim.error("merge", "run.h5")["message"]

"""rigsim sweep: its grid, its rows, and what it says about them."""

import csv
import io
import json
import os
import pty
import resource
import signal
import subprocess

import h5py
import pytest

SPEED = "cluster.network.speed"
# A fixed layout, so that no plan search slows the tests.
JOB = ["--model", "gpt2", "--set", "parallel={zero: 3}", "--set", "training.micro_batch=4"]
ONE_NODE = [*JOB, "--cluster", "8xa100"]
TWO_NODES = [*JOB, "--cluster", "16xa100"]


def vary(*axes):
    return [word for axis in axes for word in ("--vary", axis)]


def without_effect(answer):
    return [note["key"] for note in answer["notes_about"] if note["kind"] == "no-effect"]


def column(answer, field):
    return [row[field] for row in answer["results"]]


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        ("training.seq_len=128..1024:x2", [128, 256, 512, 1024]),
        ("training.seq_len=100..399:+100,7", [100, 200, 300, 7]),
        ("simulation.seed=3..5", [3, 4, 5]),
        ("cluster.network.oversubscription=1.1..1.3:+0.1", [1.1, 1.2, 1.3]),
        (f"{SPEED}=10Gb/s..100Gb/s:x3", ["10Gb/s", "30Gb/s", "90Gb/s"]),
        (f"{SPEED}=800 Gb/s .. 0.2 TB/s:+50 GB/s", ["800 Gb/s", "1200 Gb/s", "1600 Gb/s"]),
        ("cluster.host.memory=512GiB..1TiB:+256GiB", ["512GiB", "768GiB", "1024GiB"]),
        ("cluster.pcie={lanes: 8, p2p: false},{lanes: 4}", [{"lanes": 8, "p2p": False}, {"lanes": 4}]),
        (r"""name="a,\"b",'c,''d',it's,null""", ['a,"b', "c,'d", "it's", None]),
    ],
)
def test_lists_and_ranges(rigsim, axis, expected):
    answer = rigsim.json("sweep", *ONE_NODE, *vary(axis))
    assert [varied[axis.split("=")[0]] for varied in column(answer, "varied")] == expected


def test_each_row_is_what_run_gives_in_the_order_asked_for(rigsim):
    job = ["--model", "gpt2", "--cluster", "16xa100"]
    answer = rigsim.json("sweep", *job, *vary(f"{SPEED}=400Gb/s,1Gb/s", "training.seq_len=512,256"))
    points = [(speed, length) for speed in ("400Gb/s", "1Gb/s") for length in (512, 256)]
    assert len(answer["results"]) == len(points)
    for row, (speed, length) in zip(answer["results"], points, strict=True):
        alone = rigsim.json("run", *job, "--set", f"{SPEED}={speed}", "--set", f"training.seq_len={length}")
        for field in ("step_time_s", "plan", "memory", "breakdown_s", "scenario"):
            assert row[field] == alone[field]


def test_keys_move_together_and_outer_keys_are_set_first(rigsim):
    axes = vary(f"cluster.network.type,{SPEED}=[ethernet,10Gb/s],[roce,80Gb/s]", "cluster=16xa100,16xh100")
    clusters = [each["cluster"] for each in column(rigsim.json("sweep", *JOB, *axes), "scenario")]
    assert [(each["network"]["type"], each["network"]["speed"]) for each in clusters] == (
        2 * [("ethernet", "1.25 GB/s")] + 2 * [("roce", "10 GB/s")]
    )


def test_the_default_batch_suits_every_point(rigsim):
    answer = rigsim.json("sweep", *ONE_NODE, *vary("cluster.nodes=1,3", "training.micro_batch=1,5"))
    # The least common multiple of 8, 24, 40 and 120 is 120, and 240 is its multiple nearest to 256.
    assert {each["training"]["global_batch"] for each in column(answer, "scenario")} == {240}
    assert set(column(answer, "status")) == {"done"}
    assumed = zip(answer["assumptions_about"], answer["assumptions"], strict=True)
    (batch,) = [text for about, text in assumed if about["key"] == "training.global_batch"]
    assert "240" in batch


SECTION = """\
model: gpt2
cluster: 8xa100
parallel: {zero: 1}
sweep:
  training.seq_len: 128..256:x2
  training: {micro_batch: [1, 2]}
"""


def test_the_section_and_flags_make_one_grid(rigsim):
    assert column(rigsim.json("sweep", "-", stdin=SECTION), "label") == [
        f"seq_len={length}, micro_batch={micro}" for length in (128, 256) for micro in (1, 2)
    ]
    answer = rigsim.json("sweep", "-", *vary("parallel.zero=2", "training.seq_len=64"), stdin=SECTION)
    assert column(answer, "label") == [f"seq_len=64, micro_batch={micro}, zero=2" for micro in (1, 2)]
    assert "sweep" not in without_effect(answer)


@pytest.mark.parametrize("command", [["run"], ["compare"], ["scale", "--gpus", "8"]])
def test_other_commands_say_that_they_skip_the_section_and_check_it(rigsim, command):
    answer = rigsim.json(*command, "-", stdin=SECTION)
    assert "sweep" in without_effect(answer["results"][0] if command == ["compare"] else answer)
    assert "rigsim sweep" in " ".join(rigsim(*command, "-", stdin=SECTION).stdout.split())
    error = rigsim.error(*command, "-", stdin=SECTION.replace("seq_len", "seqlen"))
    assert (error["kind"], error["key"], error["line"]) == ("unknown-name", "training.seqlen", 5)


def test_each_of_several_clusters_is_swept(rigsim):
    scenario = "{model: gpt2, clusters: [2xa100, {name: big, gpu: h100, gpus: 4, parallel: {zero: 2}}]}"
    answer = rigsim.json("sweep", "-", *vary("training.seq_len=128,256"), stdin=scenario)
    assert column(answer, "gpus") == [2, 2, 4, 4]
    assert answer["results"][3]["varied"] == {"cluster": "big", "training.seq_len": 256}
    assert answer["results"][3]["scenario"]["parallel"]["zero"] == 2


@pytest.mark.parametrize(
    ("axis", "nics"),
    [("cluster=16xa100,16xh100", [2, 2]), ("cluster.network={type: roce},{nics_per_node: 4}", [2, 4])],
)
def test_a_setting_beneath_a_varied_key_holds_unless_the_value_gives_it(rigsim, axis, nics):
    answer = rigsim.json("sweep", *TWO_NODES, "--set", "cluster.network.nics_per_node=2", *vary(axis))
    assert [each["cluster"]["network"]["nics_per_node"] for each in column(answer, "scenario")] == nics
    assert without_effect(answer) == []


def test_what_a_varied_key_overrides_is_noted(rigsim):
    answer = rigsim.json("sweep", "-", *vary("parallel={tensor: 2}"), stdin=SECTION)
    assert "parallel.zero" in without_effect(answer)
    answer = rigsim.json("sweep", *ONE_NODE, *vary("training.micro_batch=1,2"))
    assert "training.micro_batch" in without_effect(answer)


@pytest.mark.parametrize(
    "axis",
    [
        "training.precision=fp8,bf16",
        "parallel.tensor=3,1",
        "cluster=12xh100,8xh100",
        "cluster.interconnect=xgmi,pcie",
    ],
)
def test_an_impossible_point_is_a_row(rigsim, axis):
    impossible, done = rigsim.json("sweep", *ONE_NODE, *vary(axis))["results"]
    assert (impossible["status"], impossible["step_time_s"], impossible["fits"]) == (
        "impossible",
        None,
        False,
    )
    assert impossible["reason_key"] == axis.split("=")[0]
    assert done["step_time_s"] > 0
    assert impossible["reason"] in " ".join(rigsim("sweep", *ONE_NODE, *vary(axis)).stdout.split())


@pytest.mark.parametrize(
    ("axes", "kind", "key"),
    [
        ([], "input", ""),
        (["cluster.network.sped=1Gb/s"], "unknown-name", "cluster.network.sped"),
        (["speed=1Gb/s"], "unknown-name", "speed"),
        (["parallel={zero: 1},{zer: 2}"], "unknown-name", "parallel.zer"),
        (["cluster={gpu: h100},{gpu: h100, node: 2}"], "unknown-name", "cluster.node"),
        (["cluster.network.type=roce,infinband"], "unknown-name", "cluster.network.type"),
        (["training.seq_len=1,2", "model=gpt2,gpt7"], "unknown-name", "model"),
        (["software.stack=pytorch,nope"], "unknown-name", "software.stack"),
        ([f"{SPEED}=100Gb/s,200"], "input", SPEED),
        ([f"{SPEED}=1Gb/s..4Gb/s:+1"], "input", SPEED),
        ([f"{SPEED}=1Gb/s..4Gb/s"], "input", SPEED),
        (["training.seq_len=8..1:+1"], "input", "training.seq_len"),
        (["training.seq_len=1..8:+0"], "input", "training.seq_len"),
        (["training.seq_len=1..8:x1"], "input", "training.seq_len"),
        (["parallel.zero=0..3:x2"], "input", "parallel.zero"),
        (["training.seq_len=1..8:x1.5"], "input", "training.seq_len"),
        (["training.seq_len=1,,2"], "input", ""),
        (["training.seq_len"], "input", ""),
        (["training.seq_len=1", "training.seq_len=2"], "input", "training.seq_len"),
        (["training.global_batch=64", "training.accumulation=2"], "input", "training.accumulation"),
        (["parallel.zero,cluster.nodes=[1,2],[3]"], "input", "parallel.zero,cluster.nodes"),
        (["training.seq_len=1..1e15"], "input", "training.seq_len"),
        (["training.seq_len=1..1000", "simulation.seed=1..101"], "input", "simulation.seed"),
    ],
)
def test_mistakes_are_refused_before_any_work(rigsim, axes, kind, key):
    error = rigsim.error("sweep", *ONE_NODE, *vary(*axes))
    assert (error["kind"], error["key"]) == (kind, key)


def test_a_fault_of_the_scenario_is_an_error_and_not_a_table_of_reasons(rigsim):
    error = rigsim.error("sweep", *ONE_NODE, "--set", "training.seq_len=-1", *vary("simulation.seed=1..3"))
    assert error["key"] == "training.seq_len"


def test_the_break_even_is_the_first_value_within_two_percent_of_the_best(rigsim):
    speeds = [10000, 1, 100, 10, 1000, 5000]
    answer = rigsim.json("sweep", *TWO_NODES, *vary(f"{SPEED}=" + ",".join(f"{s}Gb/s" for s in speeds)))
    rates = dict(zip(speeds, column(answer, "tokens_per_s"), strict=True))
    enough = min(speed for speed, rate in rates.items() if rate >= 0.98 * max(rates.values()))
    assert answer["axes"][0]["break_even"] == f"{enough} Gb/s"
    assert f" {enough} Gb/s" in answer["verdict"][0] and f"{8 * enough} Gb/s" in answer["verdict"][0]


@pytest.mark.parametrize(
    ("job", "axis"),
    [
        (TWO_NODES, f"{SPEED}=1Gb/s..4Gb/s:x2"),
        (TWO_NODES, f"{SPEED}=2000Gb/s,4000Gb/s"),
        (ONE_NODE, f"{SPEED}=1Gb/s,4Gb/s"),
        (ONE_NODE, "cluster.pcie.generation=4,5"),
        (ONE_NODE, "training.tokens=1B,2B"),
        (ONE_NODE, "cluster.interconnect=pcie,nvswitch"),
        (ONE_NODE, "cluster.gpu.memory=1GiB,80GiB,90GiB"),
        (ONE_NODE, "cluster.gpu.memory=1GiB,2GiB"),
        (ONE_NODE, "parallel.tensor=3,5"),
        (
            [*JOB, "--cluster", "{gpu: a100, nodes: 2, network: {topology: fat-tree, nodes_per_leaf: 1}}"],
            "cluster.network.oversubscription=1,1.001,1000",
        ),
    ],
)
def test_the_screen_opens_with_the_verdict(rigsim, job, axis):
    verdict = " ".join(rigsim.json("sweep", *job, *vary(axis))["verdict"])
    assert verdict
    screen = rigsim("sweep", *job, *vary(axis)).stdout
    assert " ".join(word for word in screen.split() if word != "-").startswith(verdict)
    assert max(map(len, screen.splitlines())) <= 100


def test_a_row_that_does_not_fit_never_wins(rigsim):
    axes = vary("cluster.gpu={base: h100, memory: 1 GiB},a100,v100")
    answer = rigsim.json("sweep", *ONE_NODE, *axes)
    assert answer["results"][0]["tokens_per_s"] == max(column(answer, "tokens_per_s"))
    assert answer["verdict"][0].startswith("a100 ") and "h100" not in answer["verdict"][0]


GRID = [*TWO_NODES, *vary(f"{SPEED}=1Gb/s..64Gb/s:x4", "training.precision=fp8,bf16", "parallel.zero=1,null")]


def test_every_format_holds_the_same_rows_at_any_thread_count(rigsim, tmp_path):
    outputs = []
    for threads in (1, 3):
        command = ["sweep", *GRID, "--threads", threads]
        results = [rigsim(*command, *flags) for flags in (["--json"], ["--csv"], ["-o", "out.h5"])]
        assert all(result.stderr == "" for result in results)
        outputs.append([*(result.stdout for result in results), (tmp_path / "out.h5").read_bytes()])
    assert outputs[0] == outputs[1]
    answer = json.loads(outputs[0][0])
    times = column(answer, "step_time_s")
    table = list(csv.DictReader(io.StringIO(outputs[0][1])))
    assert [float(row["step_time_s"]) if row["step_time_s"] else None for row in table] == times
    assert [row["parallel.zero"] for row in table] == 8 * ["1", ""]
    with h5py.File(tmp_path / "out.h5") as file:
        assert [time if time > 0 else None for time in file["results/step_time_s"]] == times
        assert json.loads(file["summary"][()]) == answer


def test_timelines_are_those_of_the_rows(rigsim, tmp_path):
    axes = vary("training.precision=fp8,bf16")
    answer = rigsim.json("sweep", *ONE_NODE, *axes, "-o", "out.h5", "--timelines")
    with h5py.File(tmp_path / "out.h5") as file:
        assert list(file["timelines"]) == ["1"]
        assert file["timelines/1/step_time_s"][0] == pytest.approx(answer["results"][1]["step_time_s"])


def test_ctrl_c_keeps_the_finished_rows(rigsim, tmp_path):
    """The progress bar, which only a terminal gets, tells when some rows are finished."""
    terminal, end = pty.openpty()
    environment = {key: value for key, value in rigsim.environment.items() if key != "NO_COLOR"}
    command = [rigsim.path, "sweep", *TWO_NODES, *vary("simulation.seed=1..20000"), "--shard", "1/1"]
    with subprocess.Popen(
        [*command, "--json", "-o", "part.h5"],
        stdout=subprocess.PIPE,
        stderr=end,
        cwd=tmp_path,
        env={**environment, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        shown = b""
        while b" 3 of 20000" not in shown:
            shown += os.read(terminal, 4096)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=60)[0])
    while b"rows finished" not in shown:
        shown += os.read(terminal, 4096)
    os.close(terminal)
    os.close(end)
    finished = len(answer["results"])
    assert process.returncode == -signal.SIGINT
    assert answer["interrupted"] and 3 <= finished < 20000
    assert column(answer, "point") == list(range(finished))
    assert f"{finished} of 20000 rows".encode() in shown
    assert f" {finished} of " in rigsim.refuses("merge", "part.h5")


@pytest.mark.unsanitized
@pytest.mark.parametrize("command", ["sweep", "compare"])
def test_running_out_of_memory_is_no_verdict_on_a_cluster(rigsim, command):
    scenario = {
        "model": "gpt2",
        "clusters": ["8xa100", "65536xa100"],
        "parallel": {"zero": 3},
        "training": {"micro_batch": 1, "accumulation": 1},
        "simulation": {"fold": False},
    }
    varied = vary("simulation.seed=1,2") if command == "sweep" else []
    error = rigsim.error(
        *[command, "-", *varied, "--threads", "1", "--json"],
        stdin=json.dumps(scenario),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20)),
    )
    assert error["kind"] == "system"

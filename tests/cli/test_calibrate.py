"""rigsim calibrate, on measurements that rigsim simulated with constants other than the catalogue's."""

import json

import pytest
import yaml

CLOCK = "cluster.gpu.efficiency.sustained_clock"
LAUNCH = "software.tuning.eager.launch_time"
LOCAL, LOCAL_LATENCY = "cluster.tuning.local_bandwidth", "cluster.tuning.local_latency"
NETWORK = "cluster.tuning.network_bandwidth"
RUNTIME = "software.tuning.runtime_memory"
HEADINGS = "#  size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong\n"


def job(hidden, micro_batch, seq_len=2048, cluster="1xa100", accumulation=4):
    return {
        "cluster": cluster,
        "model": {"type": "transformer", "layers": 2, "hidden": hidden, "heads": 16, "vocab": 1024},
        "training": {"seq_len": seq_len, "accumulation": accumulation, "micro_batch": micro_batch},
        "parallel": {"zero": 0},
    }


SLOW_NETWORK = {
    "gpu": "a100",
    "nodes": 2,
    "gpus_per_node": 1,
    "network": {"type": "roce", "speed": "25 Gb/s"},
}
LARGE = [job(8192, 2), job(4096, 4)]
SMALL = [job(256, 1, 128), job(512, 1, 128, accumulation=16)]
SPREAD = [job(4096, 1, cluster=SLOW_NETWORK), job(2048, 1, cluster=SLOW_NETWORK)]


def settings(truth):
    return [word for key, value in truth.items() for word in ("--set", f"{key}={value}")]


def measure(rigsim, jobs, truth, what="step_time"):
    files = []
    for number, scenario in enumerate(jobs):
        answer = rigsim.json("run", "-", "--advice", "none", *settings(truth), stdin=json.dumps(scenario))
        figures = {
            "step_time": f"{answer['step_time_s']} s",
            "peak_memory": f"{answer['memory']['total_bytes']} B",
        }
        files.append(f"run{number}.yaml")
        (rigsim.folder / files[-1]).write_text(
            yaml.safe_dump({**scenario, "measured": {what: figures[what]}})
        )
    return files


def fitted(answer):
    return {constant["key"]: constant["after"] for constant in answer["constants"] if constant["fitted"]}


def ranks(hosts, each):
    return "".join(
        f"#  Rank {rank} Group 0 Pid 7 on node{rank // each} device {rank % each} [0x07] A100-SXM4-80GB\n"
        for rank in range(hosts * each)
    )


def table(rigsim, cluster, truth, op="all_reduce", operator="sum"):
    """The headings and rows of nccl-tests."""
    text = HEADINGS
    for row in rigsim.json("collective", "--cluster", cluster, "--op", op, *settings(truth))["results"]:
        size, bus = row["size_bytes"], row["bus_bandwidth_bytes_per_s"]
        figures = f"{row['time_s'] * 1e6:.2f} {size / row['time_s'] / 1e9:.2f} {bus / 1e9:.2f} 0"
        text += f"  {size} {size // 4} float {operator} -1 {figures} {figures}\n"
    return text


def test_it_chooses_and_recovers_three_constants_and_the_overlay_gives_what_it_reports(rigsim, tmp_path):
    files = measure(rigsim, LARGE + SMALL + SPREAD, {CLOCK: 0.75, LAUNCH: "30 us", NETWORK: 0.6})
    answer = rigsim.json("calibrate", *files, "-o", "ours.yaml")
    assert fitted(answer) == pytest.approx({CLOCK: 0.75, LAUNCH: 30e-6, NETWORK: 0.6}, rel=0.03)
    assert answer["step_time"]["mean_error_before"] > 0.15
    assert answer["step_time"]["mean_error_after"] < 0.01
    for file in files:
        (tmp_path / file).write_text((tmp_path / file).read_text() + "include: ours.yaml\n")
    again = [row["step_time_s"] for row in rigsim.json("validate", *files)["results"]]
    assert again == [row["after_s"] for row in answer["step_time"]["measurements"]]


def test_named_constants_are_recovered(rigsim):
    files = measure(rigsim, [LARGE[0], SMALL[0]], {CLOCK: 0.8, LAUNCH: "25 us"})
    answer = rigsim.json("calibrate", *files, "--fit", "sustained_clock,eager.launch_time")
    assert fitted(answer) == pytest.approx({CLOCK: 0.8, LAUNCH: 25e-6}, rel=0.005)


def test_memory_is_fitted_apart(rigsim):
    files = measure(rigsim, LARGE + SMALL, {RUNTIME: "3 GB"}, "peak_memory")
    answer = rigsim.json("calibrate", *files)
    assert fitted(answer) == pytest.approx({RUNTIME: 3e9}, rel=0.01)
    assert answer["step_time"] is None


def test_an_actor_learner_loop_needs_no_micro_batch(rigsim):
    rl = {"env": "atari", "envs": 8, "rollout_steps": 4, "epochs": 1}
    loop = {"cluster": "1xa100", "model": "nature-cnn", "rl": rl}
    files = measure(rigsim, [loop], {"cluster.host.core_speed": 0.6})
    answer = rigsim.json("calibrate", *files, "--fit", "core_speed")
    assert fitted(answer) == pytest.approx({"cluster.host.core_speed": 0.6}, rel=0.01)
    assert {"kind": "assumed", "key": "parallel"} not in rigsim.json("validate", *files)["notes_about"]


def test_a_run_that_no_constant_explains_changes_nothing(rigsim):
    scenario = json.dumps({**LARGE[1], "measured": {"step_time": "1 h"}})
    answer = rigsim.json("calibrate", "-", stdin=scenario)
    assert answer["overlay"] == {}
    assert answer["step_time"]["mean_error_after"] == answer["step_time"]["mean_error_before"] > 0.9
    assert rigsim.error("calibrate", "-", "--fit", CLOCK, stdin=scenario)["kind"] == "input"


def test_runs_that_agree_change_nothing(rigsim, tmp_path):
    files = measure(rigsim, LARGE, {})
    assert fitted(rigsim.json("calibrate", *files, "-o", "ours.yaml")) == {}
    assert yaml.safe_load((tmp_path / "ours.yaml").read_text()) is None
    rigsim("run", "-", "--advice", "none", stdin=json.dumps({**SMALL[0], "include": "ours.yaml"}))


def test_one_run_gets_one_constant_however_often_it_is_given(rigsim):
    (file,) = measure(rigsim, SPREAD[:1], {CLOCK: 0.7, NETWORK: 0.5})
    assert len(fitted(rigsim.json("calibrate", file))) == 1
    answer = rigsim.json("calibrate", *[file] * 4)
    assert list(fitted(answer)) == [NETWORK]
    assert "may be the real cause" in next(
        row["reason"] for row in answer["constants"] if row["key"] == CLOCK
    )


@pytest.mark.parametrize(
    ("copies", "named"),
    [
        (1, "sustained_clock,efficiency.memory"),
        (3, "sustained_clock,matmul_16bit"),
        (1, "kernel_floor"),
        (1, "network_bandwidth"),
        (1, "launch_time"),
        (1, "sustained_clok"),
    ],
)
def test_it_refuses_what_the_runs_cannot_determine(rigsim, tmp_path, copies, named):
    files = measure(rigsim, LARGE[1:], {}) * copies
    (tmp_path / "ours.yaml").write_text("kept")
    rigsim.refuses("calibrate", *files, "--fit", named, "-o", "ours.yaml")
    assert (tmp_path / "ours.yaml").read_text() == "kept"


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"cluster": "1xh100"}, "cluster.gpu"),
        ({"software": {"stack": "megatron"}}, "software.stack"),
        ({"parallel": "auto"}, "parallel"),
        ({"measured": None}, "measured"),
    ],
)
def test_runs_that_do_not_belong_are_refused(rigsim, change, key):
    (file,) = measure(rigsim, SMALL[:1], {})
    other = {**SMALL[0], "measured": {"step_time": "1 s"}, **change}
    assert rigsim.error("calibrate", file, "-", stdin=json.dumps(other))["key"] == key


def test_no_input_is_overwritten_and_a_failed_write_is_reported(rigsim, tmp_path):
    (file,) = measure(rigsim, SMALL[:1], {LAUNCH: "30 us"})
    (tmp_path / "old.yaml").write_text("software: {tuning: {eager: {launch_time: 9 us}}}\n")
    (tmp_path / file).write_text((tmp_path / file).read_text() + "include: old.yaml\n")
    for target in (file, "old.yaml"):
        before = (tmp_path / target).read_text()
        rigsim.refuses("calibrate", file, "-o", target)
        assert (tmp_path / target).read_text() == before
    assert "/dev/full" in rigsim("calibrate", file, "-o", "/dev/full", status=1).stderr
    answer = rigsim.json("calibrate", file, "--fit", LAUNCH)
    assert any("old.yaml:1" in note for note in answer["notes"])
    assert {"kind": "warning", "key": LAUNCH} in answer["notes_about"]


def test_links_are_recovered_from_one_node_and_from_two(rigsim, tmp_path):
    truth = {LOCAL: 0.8, LOCAL_LATENCY: 1.5, NETWORK: 0.5}
    (tmp_path / "one.txt").write_text(ranks(1, 8) + table(rigsim, "8xa100", truth))
    (tmp_path / "two.txt").write_text(ranks(2, 8) + table(rigsim, "16xa100", truth))
    answer = rigsim.json("calibrate", "one.txt", "two.txt", "--cluster", "32xa100")
    assert fitted(answer) == pytest.approx(truth, rel=0.05)


def test_a_link_that_is_not_yet_the_limit_is_found(rigsim):
    """Between two nodes, NVLink has room to spare until it is much slower than the catalogue's."""
    text = table(rigsim, "16xa100", {LOCAL: 0.55}, "all_gather", "none")
    answer = rigsim.json(
        "calibrate", "-", "--cluster", "16xa100", "--op", "all_gather", "--fit", LOCAL, stdin=text
    )
    assert fitted(answer) == pytest.approx({LOCAL: 0.55}, rel=0.01)


def test_links_that_were_measured_are_not_bent_to_suit_a_run(rigsim, tmp_path):
    files = measure(rigsim, SPREAD, {NETWORK: 0.5})
    (tmp_path / "links.txt").write_text(table(rigsim, json.dumps(SLOW_NETWORK), {NETWORK: 0.7}))
    answer = rigsim.json("calibrate", *files, "links.txt", "--op", "all_reduce")
    assert fitted(answer)[NETWORK] == pytest.approx(0.7, rel=0.02)


OLD = """#   size   count   type   redop   time   algbw   busbw  error   time   algbw   busbw  error
       0       0   float    sum   30.00    0.00    0.00  0e+00  30.00    0.00    0.00  0e+00
node:1:1 [0] NCCL INFO Launch mode Parallel
 4000000 1000000   float    sum   100.0   40.00   70.00  2e-07   50.0   80.00  140.00  2e-07
 8000000 2000000   float    sum node:1:1 [0] NCCL INFO Connected all rings
"""
ROW = " 4000000 1000000 float none -1 100.0 40.00 35.00 0\n"


@pytest.mark.parametrize("prefix", ["", "[1,0]<stdout>:", " 0: ", "node1: "])
def test_logs_are_read_as_launchers_leave_them(rigsim, prefix):
    text = "".join(f"{prefix}{line}\r\n" for line in OLD.splitlines())
    answer = rigsim.json("calibrate", "-", "--cluster", "8xa100", stdin=text)
    (row,) = answer["collective_time"]["measurements"]
    assert (row["op"], row["size_bytes"], row["measured_s"]) == ("all_reduce", 4e6, pytest.approx(1e-4))
    assert answer["notes_about"][0]["kind"] == "warning"  # of the row that was cut short


def test_several_programs_in_one_log(rigsim):
    text = "".join(
        f"# Collective test starting: {name}\n{ranks(1, 8)}{HEADINGS}{ROW}"
        f"# Collective test concluded: {name}\n"
        for name in ("alltoall_perf", "gather_perf", "all_gather_perf")
    )
    answer = rigsim.json("calibrate", "-", "--cluster", "8xh100", stdin=text)
    assert [row["op"] for row in answer["collective_time"]["measurements"]] == ["all_to_all", "all_gather"]
    assert answer["notes_about"][:2] == [
        {"kind": "warning", "key": ""},
        {"kind": "warning", "key": "cluster.gpu"},
    ]
    assert "gather_perf" in answer["notes"][0] and "A100-SXM4-80GB" in answer["notes"][1]


@pytest.mark.parametrize(
    ("text", "flags", "line"),
    [
        (OLD, [], 0),
        (OLD, ["--cluster", "4xa100"], 1),
        (OLD, ["--cluster", "1xa100"], 1),
        (OLD, ["--cluster", "8xa100", "--op", "all_gather"], 1),
        (ranks(2, 8) + OLD, ["--cluster", "8xa100"], 17),
        (ranks(1, 8).replace("Group 0", "Group 1") + OLD, ["--cluster", "8xa100"], 1),
        (HEADINGS + ROW, ["--cluster", "8xa100"], 1),
        (HEADINGS + ROW.replace(" 0\n", " 12\n"), ["--cluster", "8xa100"], 2),
        (HEADINGS.replace(" time", " cputime") + ROW, ["--cluster", "8xa100"], 1),
        (HEADINGS, ["--cluster", "8xa100"], 0),
        (ROW, ["--cluster", "8xa100"], 0),
    ],
)
def test_logs_that_cannot_be_trusted_are_refused(rigsim, text, flags, line):
    error = rigsim.error("calibrate", "-", *flags, stdin=text)
    assert (error["kind"], error["line"]) == ("input", line)

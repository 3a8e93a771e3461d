"""rigsim scale: the clusters and batches that it builds, and where it says that efficiency falls off."""

import re

import pytest

FIXED = ["--model", "gpt2", "--set", "parallel={zero: 1}"]


def rows_of(rigsim, cluster, gpus, *flags):
    return rigsim.json("scale", *FIXED, "--cluster", cluster, "--gpus", gpus, *flags)["results"]


def batches(rows):
    return [row["scenario"]["training"]["global_batch"] for row in rows]


def test_each_count_is_on_the_plan_that_run_finds(rigsim):
    job = ["--model", "gpt2", "--cluster", "dgx-a100"]
    rows = rigsim.json("scale", *job, "--gpus", "16,8")["results"]
    assert [row["gpus"] for row in rows] == [16, 8]
    for row in rows:
        alone = rigsim.json("run", *job, "--set", f"cluster.nodes={row['gpus'] // 8}")
        assert (row["plan"], row["step_time_s"]) == (alone["plan"], alone["step_time_s"])
    assert rows[1]["speedup"] == 1
    assert rows[0]["speedup"] == pytest.approx(rows[1]["step_time_s"] / rows[0]["step_time_s"])
    assert rows[0]["relative_efficiency"] == pytest.approx(rows[0]["speedup"] / 2)


@pytest.mark.parametrize(
    ("cluster", "interconnect", "layouts"),
    [
        ("8xh100", "nvswitch", [(1, 1), (1, 2), (1, 8), (2, 8)]),
        ("2xdgx-h100", "nvswitch", [(1, 1), (1, 2), (1, 8), (2, 8)]),
        ("h100", "nvswitch", [(1, 1), (1, 2), (1, 8), (2, 8)]),
        ("4xh100", "nvlink-mesh", [(1, 1), (1, 2), (2, 4), (4, 4)]),
        ("{gpu: 3090, gpus: 2, pcie: {lanes: [16, 4]}}", "pcie", [(1, 1), (1, 2), (4, 2), (8, 2)]),
        ("{gpu: 4090, nodes: 2, gpus_per_node: 1}", "pcie", [(1, 1), (2, 1), (8, 1), (16, 1)]),
        ("8xtpu-v4", "torus", [(1, 1), (1, 2), (1, 8), (1, 16)]),
    ],
)
def test_counts_fill_the_clusters_own_kind_of_node(rigsim, cluster, interconnect, layouts):
    clusters = [row["scenario"]["cluster"] for row in rows_of(rigsim, cluster, "1,2,8,16")]
    assert [(each["nodes"], each["gpus_per_node"]) for each in clusters] == layouts
    assert {each["interconnect"] for each in clusters} == {interconnect}


def test_the_default_batch_suits_every_count_that_can_run(rigsim):
    rows = rows_of(rigsim, "8xa100", "3,5,11,16")
    assert (rows[2]["gpus"], rows[2]["status"]) == (11, "impossible")
    assert batches(rows[:2] + rows[3:]) == 3 * [3 * 5 * 16]
    assert batches(rows_of(rigsim, "8xa100", "8,512")) == [512, 512]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--weak"], [64, 256, 512]),
        (["--weak", "--set", "training.global_batch=16"], [4, 16, 32]),
        (["--set", "training.global_batch=16"], [16, 16, 16]),
        (["--set", "training={accumulation: 3, micro_batch: 2}"], [48, 48, 48]),
        (["--weak", "--set", "training={accumulation: 3, micro_batch: 2}"], [12, 48, 96]),
    ],
)
def test_strong_scaling_holds_the_batch_and_weak_scaling_grows_it(rigsim, flags, expected):
    assert batches(rows_of(rigsim, "8xa100", "2,8,16", *flags)) == expected


def test_a_written_layout_is_kept_and_copied(rigsim):
    layout = "parallel={data: 4, tensor: 2, zero: 3, shard_group: 4}"
    answer = rigsim.json(
        "scale", "--model", "gpt2", "--cluster", "8xa100", "--set", layout, "--gpus", "1,4,16"
    )
    too_few, *rows = answer["results"]
    assert too_few["status"] == "impossible"
    plans = [row["scenario"]["parallel"] for row in rows]
    assert [(plan["data"], plan["tensor"], plan["shard_group"]) for plan in plans] == [(2, 2, 2), (8, 2, 4)]
    assert {"kind": "assumed", "key": "parallel"} in answer["assumptions_about"]
    assert {"kind": "remark", "key": "parallel.data"} in answer["notes_about"]


def test_the_verdict_leads_with_throughput_and_names_the_fall(rigsim):
    command = ["scale", *FIXED, "--cluster", "8xa100", "--gpus", "1..32:x2"]
    command += ["--set", "cluster.network={type: ethernet, speed: 1 Gb/s}"]
    answer = rigsim.json(*command)
    rates = [row["tokens_per_s"] for row in answer["results"]]
    headline, slower, fall = answer["verdict"]
    assert f"{rates[-1] / rates[0]:.3g}×" in headline
    assert f"{float(f'{rates[-1]:.3g}'):,.0f} tokens/s" in headline
    assert max(rates) == rates[3] and "8 GPUs" in slower and "8 GPUs" in fall
    assert answer["axes"][0]["break_even"] == "8"
    screen = rigsim(*command).stdout
    assert headline in screen.splitlines()[0]
    assert max(map(len, screen.splitlines())) <= 100


def test_speedups_count_from_the_first_count_that_fits(rigsim):
    job = ["--model", "llama-3.1-8b", "--cluster", "8xa100", "--set", "parallel={zero: 3}"]
    answer = rigsim.json(
        "scale", *job, "--set", "training={seq_len: 512, global_batch: 8}", "--gpus", "1,4,8"
    )
    assert [row["fits"] for row in answer["results"]] == [False, True, True]
    assert answer["results"][1]["speedup"] == 1


@pytest.mark.parametrize(
    ("flags", "key"),
    [
        ([], ""),
        (["--gpus", "0,1"], "cluster.gpus"),
        (["--gpus", "1,two"], "cluster.gpus"),
        (["--gpus", "1,null"], ""),
        (["--gpus", "1.5"], "cluster.gpus"),
        (["--gpus", "1..1e6"], "cluster.gpus"),
        (["--gpus", "12"], "cluster.gpus"),
        (["--gpus", "8", "--set", "clusters=[8xa100, 8xh100]"], "clusters"),
    ],
)
def test_mistakes(rigsim, flags, key):
    assert rigsim.error("scale", *FIXED, "--cluster", "8xa100", *flags)["key"] == key


def test_a_speed_up_of_thousands_has_no_exponent(rigsim):
    screen = rigsim("scale", *FIXED, "--cluster", "8xa100", "--gpus", "1,4096", "--weak").stdout
    assert len(re.findall(r"\d,\d{3}×", screen)) == 2 and "e+0" not in screen

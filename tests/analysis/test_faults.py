"""Slow GPUs, degraded links, and failures over a whole job."""

import json

import pytest
from pytest import approx

MODEL = {"layers": 8, "hidden": 4096, "heads": 32, "vocab": 8192}


def scenario(cluster="16xa100", parallel=None, **sections):
    training = {"seq_len": 2048, "accumulation": 4, "micro_batch": 2, **sections.pop("training", {})}
    return json.dumps(
        {"model": MODEL, "cluster": cluster, "parallel": parallel or {}, "training": training, **sections}
    )


def test_one_slow_gpu_sets_everyones_pace(rigsim):
    healthy = rigsim.json("run", "-", stdin=scenario())
    slowed = rigsim.json("run", "-", stdin=scenario(faults={"slow_gpus": [{"gpu": 11, "speed": "50%"}]}))
    kernels_s = healthy["breakdown_s"]["compute"] + healthy["breakdown_s"]["optimizer"]
    assert slowed["step_time_s"] == approx(healthy["step_time_s"] + kernels_s, rel=0.05)
    faults, ratio = slowed["faults"], healthy["step_time_s"] / slowed["step_time_s"]
    assert healthy["faults"] is None and faults["healthy_step_time_s"] == healthy["step_time_s"]
    assert faults["lost_gpus"] == approx(16 * (1 - ratio))
    assert faults["extra_cost_usd"] == approx(slowed["cost"]["job_usd"] - healthy["cost"]["job_usd"])


def test_scaling_is_against_a_healthy_gpu(rigsim):
    for cluster in ["1xa100", "4xa100"]:
        faults = {"slow_gpus": [{"gpu": 0, "speed": 0.5}]}
        answer = rigsim.json("run", "-", stdin=scenario(cluster, faults=faults))
        healthy = rigsim.json("run", "-", stdin=scenario(cluster))
        assert answer["scaling_efficiency"] == approx(healthy["scaling_efficiency"] / 2, rel=0.1)


@pytest.mark.parametrize(
    "parallel", [{"zero": 3}, {"tensor": 4, "pipeline": 2, "zero": 1}, {"tensor": 2, "context": 2}], ids=str
)
@pytest.mark.parametrize(
    "faults",
    [
        {"slow_gpus": [{"gpu": 5, "speed": 0.7}, {"gpu": 14, "count": 3, "speed": 0.9}]},
        {"degraded_links": [{"gpu": 9, "link": "nic", "speed": 0.01}]},
        {
            "degraded_links": [{"gpu": 2, "link": "peer", "speed": 0.05}],
            "slow_gpus": [{"gpu": 20, "speed": 0.8}],
        },
    ],
    ids=["slow", "nic", "both"],
)
def test_folding_changes_nothing(rigsim, parallel, faults):
    text = scenario("32xa100", parallel, faults=faults)
    folded = rigsim.json("run", "-", stdin=text)
    unfolded = rigsim.json("run", "-", "--set", "simulation.fold=false", stdin=text)
    assert folded["faults"]["slowdown"] > 0.01
    assert folded["step_time_s"] == approx(unfolded["step_time_s"], rel=1e-6)
    assert folded["power"]["gpus_w"] == approx(unfolded["power"]["gpus_w"], rel=1e-6)


def test_degrading_every_nic_is_a_slower_network(rigsim):
    """Two GPUs share each NIC, which must not be degraded twice."""
    cluster = {"gpu": "a100", "gpus": 16, "network": {"speed": "10 Gb/s", "nics_per_node": 4}}
    faults = {"degraded_links": [{"count": 16, "link": "nic", "speed": 0.5}]}
    degraded = rigsim.json("run", "-", stdin=scenario(cluster, faults=faults))
    slower = rigsim.json("run", "-", "--set", "cluster.network.speed=5Gb/s", stdin=scenario(cluster))
    assert degraded["step_time_s"] == approx(slower["step_time_s"], rel=0.02)


def test_a_link_that_is_not_there_gets_a_note(rigsim):
    text = scenario("4xa100", faults={"degraded_links": [{"link": "nic", "speed": 0.5}]})
    answer = rigsim.json("run", "-", stdin=text)
    assert answer["faults"]["slowdown"] == 0
    assert {"kind": "no-effect", "key": "faults.degraded_links[0]"} in answer["notes_about"]


@pytest.mark.parametrize(
    ("faults", "kind", "key"),
    [
        ({"slow_gpus": [{"gpu": 16, "speed": 0.5}]}, "impossible", "slow_gpus[0].gpu"),
        ({"slow_gpus": [{"gpu": 15, "count": 2, "speed": 0.5}]}, "impossible", "slow_gpus[0].count"),
        ({"slow_gpus": [{"gpu": 1}]}, "input", "slow_gpus[0].speed"),
        ({"slow_gpus": [{"speed": 80}]}, "input", "slow_gpus[0].speed"),
        ({"slow_gpus": [{"speed": 0}]}, "input", "slow_gpus[0].speed"),
        ({"slow_gpus": [{"count": 2, "speed": 0.5}, {"gpu": 1, "speed": 0.6}]}, "input", "slow_gpus[1].gpu"),
        ({"degraded_links": [{"speed": 0.5}]}, "input", "degraded_links[0].link"),
    ],
)
def test_bad_faults_are_refused(rigsim, faults, kind, key):
    error = rigsim.error("run", "-", stdin=scenario(faults=faults))
    assert (error["kind"], error["key"]) == (kind, f"faults.{key}")


def test_llama_3_as_meta_reported_it(rigsim):
    """16,384 H100s: 419 unexpected interruptions in 54 days, and over 90% effective training time."""
    llama = {
        "model": "llama-3.1-405b",
        "cluster": "16384xh100",
        "training": {"seq_len": 8192, "global_batch": 2048, "micro_batch": 1, "tokens": "15.6T"},
        "parallel": {"tensor": 8, "pipeline": 16, "zero": 1},
        "software": {"stack": "megatron"},
        "reliability": {},
    }
    answer = rigsim.json("run", "-", stdin=json.dumps(llama))
    found = answer["reliability"]
    assert found["failures"] * 54 / answer["job"]["days"] == approx(419, rel=0.01)
    assert 0.90 < found["goodput"] < 0.95
    lost_s = found["checkpoints_s"] + found["repeated_work_s"] + found["restarts_s"]
    assert answer["job"]["time_s"] == approx(answer["job"]["steps"] * answer["step_time_s"] + lost_s)


def test_a_checkpoint_is_the_weights_and_adams_moments(rigsim):
    text = scenario(reliability={"checkpoint_bandwidth": "100 MB/s"})
    answer = rigsim.json("run", "-", stdin=text)
    assert answer["reliability"]["checkpoint_write_s"] == approx(12 * answer["model"]["parameters"] / 1e8)
    adapters = rigsim.json("run", "-", "--set", "training.finetune=lora", stdin=text)
    assert adapters["reliability"]["checkpoint_write_s"] < answer["reliability"]["checkpoint_write_s"] / 20


def test_failures_count_only_when_asked_and_the_screen_says_so(rigsim):
    text = scenario(training={"tokens": "20T"})
    plain = rigsim.json("run", "-", stdin=text)
    assert plain["reliability"] is None and plain["job"]["days"] > 365
    assert "132 days" in rigsim("run", "-", "--details", stdin=text).stdout  # 50,700 h / 16
    counted = rigsim.json("run", "-", "--set", "reliability.gpu_mtbf=2h", stdin=text)
    goodput = counted["reliability"]["goodput"]
    assert 0.01 < goodput < 0.27  # a restart of 10 minutes survives exp(-10 / 7.5) of its attempts
    assert counted["cost"]["job_usd"] == approx(plain["cost"]["job_usd"] / goodput)
    assert counted["power"]["gpus_w"] < plain["power"]["gpus_w"]


@pytest.mark.parametrize(
    ("reliability", "key"),
    [
        ({"gpu_mtbf": "10 min"}, "gpu_mtbf"),
        ({"gpu_mtbf": "100 h", "checkpoint_interval": "30 d"}, "checkpoint_interval"),
    ],
)
def test_a_job_that_cannot_advance_is_refused(rigsim, reliability, key):
    error = rigsim.error("run", "-", stdin=scenario(training={"tokens": "20T"}, reliability=reliability))
    assert (error["kind"], error["key"]) == ("input", f"reliability.{key}")

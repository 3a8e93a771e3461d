"""What must hold of any job, tried on a seeded random one for every stack. RIGSIM_SEEDS asks for more."""

import json
import os
import random
from pathlib import Path

import pytest

STACKS = sorted(
    {path.stem for path in (Path(__file__).parents[2] / "models/stacks").glob("*.yaml")} - {"common"}
)
CASES = [(stack, seed) for seed in range(int(os.environ.get("RIGSIM_SEEDS", "1"))) for stack in STACKS]
REORDERING = 1.01  # A faster part can reorder tasks that share a link.
SEARCH = 1.02


class Case:
    """A job whose plan is left open, and a written plan from among those that its stack offers."""

    def __init__(self, rigsim, stack, seed):
        rng = random.Random(f"{stack} {seed}")
        offers = rigsim.json("show", stack)["settings"]["offers"]
        self.rigsim = rigsim
        self.job = {
            "model": rng.choice(["llama-3.2-1b", "pythia-1.4b", "qwen2.5-0.5b"]),
            "cluster.gpu": rng.choice(["a100", "h100", "l40s", "mi300x"]),
            "cluster.gpus_per_node": rng.choice([2, 4]),
            "cluster.nodes": 2,
            "cluster.network.speed": f"{rng.choice([10, 25])}Gb/s",
            "software.stack": stack,
            "training.seq_len": rng.choice([512, 1024]),
            "training.global_batch": 16,
        }
        self.plan = {
            "parallel.search": False,
            "parallel.tensor": rng.choice([1, 2]) if offers["tensor"] else 1,
            "parallel.pipeline": rng.choice([1, 2]) if offers["pipeline"] else 1,
            "parallel.zero": rng.randint(
                0, min(offers["highest_zero"], offers["highest_zero_with_pipeline"])
            ),
            "training.micro_batch": rng.choice([1, 2]),
            "training.recompute": "none",
        }
        self.written = self.run(self.plan)

    def run(self, changes=()):
        flags = [f"--set={key}={json.dumps(value)}" for key, value in (self.job | dict(changes)).items()]
        return self.rigsim.json("run", "--advice", "none", "--threads", "1", *flags)


@pytest.fixture(scope="module", params=CASES, ids=lambda case: f"{case[0]}-{case[1]}")
def case(request, module_rigsim):
    return Case(module_rigsim, *request.param)


def baseline(result):
    return result["samples_per_s"] / result["gpus"] / result["scaling_efficiency"]


def test_a_faster_network_is_no_slower_and_scales_no_worse(case):
    faster = case.run(case.plan | {"cluster.network.speed": "400Gb/s"})
    assert faster["step_time_s"] < case.written["step_time_s"]
    assert 0 < case.written["scaling_efficiency"] < faster["scaling_efficiency"] < 1


def test_a_slow_gpu_is_no_faster(case):
    slowed = case.run(case.plan | {"faults.slow_gpus": [{"gpu": 1, "speed": 0.5}]})
    assert case.written["step_time_s"] <= slowed["step_time_s"] * REORDERING


def test_recomputing_takes_no_more_memory(case):
    recomputed = case.run(case.plan | {"training.recompute": "full"})
    assert recomputed["memory"]["allocated_bytes"] <= case.written["memory"]["allocated_bytes"]


def test_the_parts_sum_to_the_whole(case):
    result = case.written
    assert sum(result["breakdown_s"].values()) == pytest.approx(result["step_time_s"])
    assert sum(result["memory"]["parts_bytes"].values()) == pytest.approx(result["memory"]["total_bytes"])
    assert 0 < result["mfu"] < 1


def test_the_chosen_plan_starts_has_room_and_beats_a_written_one(case):
    chosen = case.run()
    assert chosen["admitted"] and not chosen["memory"]["tight"]
    assert chosen["search"]["most_time_missed"] < SEARCH - 1
    if case.written["admitted"] and not case.written["memory"]["tight"]:
        assert chosen["step_time_s"] <= case.written["step_time_s"] * SEARCH
    assert baseline(chosen) == pytest.approx(baseline(case.written))


def test_the_baseline_is_one_gpu_with_endless_memory(case):
    alone = {key: value for key, value in case.job.items() if not key.startswith("cluster.")}
    alone |= {"cluster.gpu": {"base": case.job["cluster.gpu"], "memory": "4096GiB"}, "cluster.gpus": 1}
    result = case.rigsim.json(
        "run", "--advice=none", *(f"--set={k}={json.dumps(v)}" for k, v in alone.items())
    )
    assert baseline(case.written) == pytest.approx(result["samples_per_s"], rel=0.002)


def step_time_s(rigsim, job, *settings):
    flags = [f"--set={setting}" for setting in settings]
    return rigsim.json("run", "-", "--advice", "none", *flags, stdin=json.dumps(job))["step_time_s"]


def test_nvlink_does_not_slow_a_ring_over_tcp(rigsim):
    network = {"type": "ethernet", "speed": "10 Gb/s", "nics_per_node": 4}
    job = {
        "model": "bert-large",
        "cluster": {"gpu": "h200", "gpus_per_node": 8, "nodes": 2, "network": network},
        "parallel": {},
        "training": {"micro_batch": 2, "global_batch": 32},
    }
    assert step_time_s(rigsim, job) <= REORDERING * step_time_s(rigsim, job, "cluster.interconnect=pcie")


def test_a_better_datasheet_does_not_slow_convolutions(rigsim):
    gpu = {"memory": "80 GiB", "memory_bandwidth": "2 TB/s"}
    job = {"model": "efficientnet-b0", "cluster": {"gpu": gpu}, "training": {"micro_batch": 256}}
    job["input"] = {"loader": "synthetic"}
    times = [step_time_s(rigsim, job, f"cluster.gpu.flops.bf16={rate}TFLOP/s") for rate in (240, 270, 300)]
    assert times[1] <= REORDERING * times[0] and times[2] <= REORDERING * times[1]

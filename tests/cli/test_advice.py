"""The bottleneck and the remedies of `run`."""

import json
import re
import shlex

import pytest

PARAMETERS = 8_030_261_248  # Llama 3.1 8B


def applied(rigsim, arguments, remedy):
    flags = [word for setting in remedy["settings"] for word in ("--set", setting)]
    return rigsim.json("run", *arguments, *flags, "--advice", "none")


def check_remedies(rigsim, arguments, result):
    """Each remedy's own settings give its figures, fit, and change the job only if it says so.

    Returns the remedies by each of their settings.
    """
    assert result["advice"]["remedies"]
    for remedy in result["advice"]["remedies"]:
        again = applied(rigsim, arguments, remedy)
        assert again["fits"]
        assert again["plan"] == remedy["plan"]
        assert again["step_time_s"] == pytest.approx(remedy["step_time_s"], rel=1e-6)
        assert again["memory"]["total_bytes"] == remedy["memory_total_bytes"]
        if result["fits"]:
            assert again["samples_per_s"] >= 1.03 * result["samples_per_s"]
        same_job = all(
            again["scenario"]["training"][key] == result["scenario"]["training"][key]
            for key in ("global_batch", "seq_len", "precision", "gradients", "optimizer", "finetune")
        )
        assert same_job == (remedy["changes"] != "job")
    return {setting: remedy for remedy in result["advice"]["remedies"] for setting in remedy["settings"]}


def test_two_nodes_on_slow_ethernet(rigsim, root):
    arguments = [root / "scenarios" / "two-nodes-10gbe.yaml"]
    result = rigsim.json("run", *arguments)
    advice = result["advice"]
    assert advice["complete"]
    remedies = check_remedies(rigsim, arguments, result)
    assert remedies["parallel.shard_group=8"]["changes"] == "plan"
    assert advice["gain_over_one_node"] == pytest.approx(1 / remedies["cluster.gpus=8"]["speedup"])

    assert "10 Gb/s Ethernet" in result["bottleneck"]
    # Eight micro-batches on each GPU, and each one's gradients are summed in fp32.
    gradients = float(re.search(r"([\d.]+) GB of gradients", result["bottleneck"])[1])
    assert gradients == pytest.approx(8 * 4 * PARAMETERS / 1e9, rel=0.005)

    network = [
        "cluster.network.type=roce",
        "cluster.network.speed=800Gb/s",
        "cluster.network.nics_per_node=8",
    ]
    fastest = applied(rigsim, arguments, {"settings": network})
    enough = max(remedy["samples_per_s"] for remedy in advice["remedies"] if network[0] in remedy["settings"])
    assert enough <= fastest["samples_per_s"] <= 1.03 * enough
    assert 100e9 / 8 < advice["enough_network_bytes_per_s"] < 8 * 800e9 / 8


def test_an_8b_model_on_one_4090(rigsim, root):
    arguments = [root / "scenarios" / "8b-on-one-4090.yaml"]
    result = rigsim.json("run", *arguments)
    assert not result["fits"]
    assert result["advice"]["complete"]
    qlora = check_remedies(rigsim, arguments, result)["training.finetune=qlora"]
    assert qlora["changes"] == "job"
    lean = ["training.finetune=qlora", "training.recompute=full", "training.micro_batch=1"]
    memory = applied(rigsim, arguments, {"settings": lean})["memory"]
    assert memory["allocated_bytes"] < qlora["memory_least_bytes"] <= memory["total_bytes"]
    assert result["advice"]["largest_seq_len"] == 0
    # Adam takes 16 bytes for each parameter.
    assert 0.5 < result["advice"]["largest_parameters"] * 16 / (24 * 2**30) < 1


def test_the_longest_context_fits_and_a_longer_one_does_not(rigsim):
    job = ["--model", "llama-3.2-1b", "--cluster", "2xa100", "--set", "parallel={zero: 0}"]
    job += ["--set", "training={seq_len: 65536, micro_batch: 1, accumulation: 2}"]
    result = rigsim.json("run", *job)
    check_remedies(rigsim, job, result)
    longest = result["advice"]["largest_seq_len"]
    for tokens, fits in ((longest, True), (longest + 128, False)):
        assert applied(rigsim, job, {"settings": [f"training.seq_len={tokens}"]})["fits"] == fits


def test_a_job_that_overfills_the_host_is_offered_ram(rigsim):
    job = ["--model", "llama-3.1-8b", "--cluster", "1x4090", "--set", "cluster.host.memory=32GiB"]
    job += ["--set", "training={offload: all, seq_len: 512, global_batch: 4}"]
    remedies = check_remedies(rigsim, job, rigsim.json("run", *job))
    assert any(setting.startswith("cluster.host.memory=") for setting in remedies)


def test_the_named_link_is_the_one_that_carries_the_blamed_traffic(rigsim):
    """Offloaded weights keep PCIe busiest, but beside the kernels. The wait is for tensor traffic."""
    scenario = {
        "model": "llama-3.1-8b",
        "cluster": {
            "gpu": "h100",
            "nodes": 1,
            "gpus_per_node": 8,
            "pcie": {"generation": 4, "gpus_per_switch": 4},
        },
        "training": {"global_batch": 64, "micro_batch": 16, "offload": "all", "finetune": "lora"},
        "parallel": {"tensor": 8},
        "software": {"compile": True},
    }
    result = rigsim.json("run", "-", "--advice", "none", stdin=json.dumps(scenario))
    assert "PCIe" in result["busiest_links"][0]["kind"]
    share = result["breakdown_s"]["tensor_communication"] / result["step_time_s"]
    assert f"{share:.0%}" in result["bottleneck"]
    assert "NVLink" in result["bottleneck"] and "PCIe" not in result["bottleneck"]


def test_a_short_pipeline_is_blamed_on_its_bubble(rigsim):
    job = ["--model", "llama-3.1-8b", "--cluster", "4xa100", "--set", "software.stack=megatron"]
    job += ["--set", "parallel={pipeline: 4}", "--set", "training={global_batch: 4, micro_batch: 1}"]
    result = rigsim.json("run", *job)
    share = result["breakdown_s"]["pipeline_bubble"] / result["step_time_s"]
    assert f"{share:.0%}" in result["bottleneck"]
    assert "parallel.chunks=2" in check_remedies(rigsim, job, result)


def test_remedies_are_not_credited_with_the_absence_of_jitter(rigsim):
    job = ["--model", "gpt2", "--cluster", "2x3090", "--set", "parallel={zero: 3}", "--advice", "more"]
    job += ["--set", "training={global_batch: 8, micro_batch: 1}"]
    steady = rigsim.json("run", *job)["advice"]
    assert steady["remedies"]
    assert rigsim.json("run", *job, "--set", "simulation.jitter=0.5")["advice"] == steady


def test_levels_of_advice(rigsim):
    job = ["--model", "llama-3.1-8b", "--cluster", "8xa100", "--set", "parallel={zero: 3}"]
    job += ["--set", "training={global_batch: 16, micro_batch: 1}"]
    none, usual, more = (rigsim.json("run", *job, "--advice", level) for level in ("none", "usual", "more"))
    assert none["advice"] is None
    assert not usual["advice"]["complete"]
    assert more["advice"]["complete"]
    assert "software.compile=true" in check_remedies(rigsim, job, more)
    assert {**more, "advice": None} == none
    rigsim.refuses("run", *job, "--advice", "mor")


def test_the_screen_gives_flags_that_can_be_pasted(rigsim, root):
    scenario = root / "scenarios" / "two-nodes-10gbe.yaml"
    screen = rigsim("run", scenario, "--details").stdout
    assert screen == rigsim("run", scenario, "--details", "--threads", "5").stdout
    assert max(map(len, screen.splitlines())) <= 100
    pasted = re.findall(r"^  \d+\. (--set .*)$", screen.replace("\\\n", ""), re.MULTILINE)
    remedies = rigsim.json("run", scenario)["advice"]["remedies"]
    assert [shlex.split(line)[1::2] for line in pasted] == [remedy["settings"] for remedy in remedies]
    first_screen = rigsim("run", scenario).stdout.replace("\\\n", "")
    brief = re.findall(r"^     (--set .*)$", first_screen, re.MULTILINE)
    shown = [remedies[list(map(shlex.split, pasted)).index(shlex.split(line))] for line in brief]
    assert len(shown) == 3
    assert "hardware" in {remedy["changes"] for remedy in shown}


def test_more_gpus_do_not_move_a_default_batch(rigsim):
    """Three GPUs round the batch to 255, and more of them would round it to something else."""
    job = ["--model", "llama-3.1-8b", "--cluster", "3x4090", "--set", "training.seq_len=512"]
    remedies = check_remedies(rigsim, job, rigsim.json("run", *job))
    assert "training.finetune=qlora" in remedies
    job = ["--model", "gpt2", "--cluster", "{gpu: a100, nodes: 3, gpus_per_node: 1}", "--set", "parallel={}"]
    job += ["--set", "cluster.network={type: ethernet, speed: 1 Gb/s}"]
    assert (
        "training.global_batch=255"
        in check_remedies(rigsim, job, rigsim.json("run", *job))["cluster.gpus=1"]["settings"]
    )

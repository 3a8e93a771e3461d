"""Reinforcement learning of language models, from a scenario to its phases."""

import json

import pytest
from pytest import approx

JOB = {
    "model": "llama-3.2-1b",
    "cluster": "4xh100",
    "rl": {"algorithm": "grpo", "prompts": 32, "samples_per_prompt": 4, "tokens_per_pass": 4096},
    "inference": {
        "prompt_tokens": 200,
        "output_tokens": {"mean": 300, "deviation": 250, "max": 1000},
        "tensor": 1,
    },
    "parallel": {"zero": 3},
}
PARAMETERS = 1_235_814_400


def arguments(changes):
    return ["run", "-", "--advice", "none", *(f"--set={change}" for change in changes)]


@pytest.fixture(scope="module")
def step(module_rigsim):
    return lambda *changes: module_rigsim.json(*arguments(changes), stdin=json.dumps(JOB))


@pytest.fixture(scope="module")
def plain(step):
    return step()


@pytest.mark.parametrize(
    "changes",
    [(), ("rl.actor_gpus=2",), ("rl.algorithm=ppo", "rl.minibatches=2", "parallel={pipeline: 2}")],
    ids=str,
)
def test_in_step_the_phases_add_up(step, changes):
    result = step(*changes)
    assert sum(result["phases_s"].values()) == approx(result["step_time_s"], rel=0.01)
    assert result["tokens_per_s"] == approx(128 * 500 / result["step_time_s"])


def test_an_asynchronous_step_is_the_slower_side_and_the_hand_over(step):
    apart, beside = step("rl.actor_gpus=2"), step("rl.actor_gpus=2", "rl.mode=async")
    handover_s = apart["grpo"]["handover_s"]
    generating_s = apart["phases_s"]["generation"] - handover_s
    learning_s = apart["step_time_s"] - generating_s - handover_s
    assert beside["step_time_s"] == approx(max(generating_s, learning_s) + handover_s, rel=0.01)
    assert step("rl.actor_gpus=2", "rl.mode=async", "rl.queue=4")["step_time_s"] < 0.8 * beside["step_time_s"]


def test_generation_ends_with_the_longest_response(step, plain):
    even, longest = step("inference.output_tokens=300"), step("inference.output_tokens=1000")
    assert plain["grpo"]["longest_response_tokens"] == approx(1000, rel=0.02)
    seconds = [result["phases_s"]["generation"] for result in (even, plain, longest)]
    assert seconds == sorted(seconds) and seconds[1] > (seconds[0] + seconds[2]) / 2 * 0.85
    assert plain["grpo"]["tail_share"] > 0.1 > even["grpo"]["tail_share"]


def test_memory_is_the_larger_of_the_phases(step, plain):
    capacity = plain["memory"]["capacity_bytes"]
    learner_bytes = (4 + 8 + 2) * PARAMETERS / 4  # fp32 weights, Adam and the reference, sharded
    assert plain["memory"]["allocated_bytes"] == approx(0.6 * capacity + learner_bytes, rel=0.02)
    awake = step("rl.sleeps=false")["memory"]
    assert awake["allocated_bytes"] > plain["memory"]["allocated_bytes"] + 1e9


def test_parked_state_leaves_the_gpu_and_crosses_pcie(step, plain):
    parked = step("rl.parked=[weights, optimizer]")
    moved_bytes = (4 + 8) * PARAMETERS / 4
    saved_bytes = plain["memory"]["allocated_bytes"] - parked["memory"]["allocated_bytes"]
    assert saved_bytes == approx(moved_bytes, rel=0.01)
    assert parked["memory"]["host_bytes"] == approx(4 * moved_bytes, rel=0.01)
    assert parked["breakdown_s"]["offload"] > 2 * moved_bytes / 64e9


@pytest.mark.parametrize(
    ("changes", "phase", "least", "most"),
    [
        (["rl.reference=false"], "reference", 0, 0),
        (["rl.epochs=3"], "update", 2, 3),
        (["rl.minibatches=8"], "update", 1.01, 3),
        (["rl.tokens_per_pass=1200"], "update", 1.1, 4),
        (["rl.padded_to=1200"], "update", 1.5, 4),
        (["rl.prompts=256"], "update", 4, 8),
        (["rl.samples_per_prompt=32"], "log_prob", 2, 8),
        (["inference.cuda_graphs=false"], "generation", 1.2, 10),
        (["rl.parked=reference"], "reference", 1.01, 5),
    ],
    ids=str,
)
def test_each_key_moves_its_phase(step, plain, changes, phase, least, most):
    assert least <= step(*changes)["phases_s"][phase] / plain["phases_s"][phase] <= most


def test_ppo_adds_a_critic(step, plain):
    ppo, slow = step("rl.algorithm=ppo"), step("rl.algorithm=ppo", "rl.critic_micro_batch=1")
    assert (
        plain["phases_s"]["critic_update"] == 0 < ppo["phases_s"]["critic_update"] < ppo["phases_s"]["update"]
    )
    assert slow["phases_s"]["critic_update"] > 1.5 * ppo["phases_s"]["critic_update"]
    assert slow["phases_s"]["update"] == approx(ppo["phases_s"]["update"])


def test_the_search_chooses_the_generators_layout_and_the_split(step):
    chosen = step("rl.mode=async", "parallel=auto", "inference.tensor=null")
    for actors, tensor in [(1, 1), (2, 1), (2, 2), (3, 1)]:
        rival = step("rl.mode=async", f"rl.actor_gpus={actors}", f"inference.tensor={tensor}")
        assert chosen["step_time_s"] <= 1.01 * rival["step_time_s"]
    assert chosen["grpo"]["generating_gpus"] + chosen["grpo"]["learning_gpus"] == 4


def test_a_generator_that_overflows_its_share_does_not_fit(step):
    assert not step("inference.memory_fraction=0.03")["fits"]


def test_a_results_scenario_reads_back(module_rigsim, plain):
    again = module_rigsim.json(*arguments([]), stdin=json.dumps(plain["scenario"]))
    assert again["phases_s"] == plain["phases_s"]


@pytest.mark.parametrize(
    "change",
    [
        "training.seq_len=512",
        "inference.concurrency=4",
        "inference.tensor=3",
        "rl.env=atari",
        "rl.parked=[gradients]",
        "rl.queue=2",
        "rl.actor_gpus=4",
        "rl.padded_to=100",
        "rl.minibatches=500",
    ],
)
def test_what_cannot_be_meant_is_refused_at_its_key(rigsim, change):
    assert rigsim.error(*arguments([change]), stdin=json.dumps(JOB))["key"] == change.split("=")[0]

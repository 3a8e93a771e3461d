"""What a stack admits, as advice and written plans meet it."""

import json

import pytest


def run(rigsim, stack, **parallel):
    scenario = {
        "model": "gpt2-xl",
        "cluster": {
            "gpu": "a100",
            "nodes": 2,
            "gpus_per_node": 8,
            "network": {"type": "ethernet", "speed": "10 Gb/s"},
        },
        "training": {"global_batch": 128, "micro_batch": 1},
        "software": {"stack": stack},
        "parallel": parallel,
    }
    return rigsim.json("run", "-", stdin=json.dumps(scenario))


@pytest.mark.parametrize(("stack", "offered"), [("pytorch", True), ("native", False)])
def test_advice_proposes_hybrid_sharding_only_where_it_is_offered(rigsim, stack, offered):
    assert ("parallel.shard_group=8" in json.dumps(run(rigsim, stack, zero=3)["advice"])) == offered


@pytest.mark.parametrize(("stack", "offered"), [("pytorch", True), ("native", False)])
def test_a_written_plan_that_is_not_offered_runs_with_a_warning(rigsim, stack, offered):
    notes = run(rigsim, stack, zero=3, shard_group=8)["notes_about"]
    assert ("parallel.shard_group" in json.dumps(notes)) != offered


def small(stack, model=(), training=(), **parallel):
    shape = {"layers": 4, "hidden": 768, "heads": 12, "kv_heads": 4, "vocab": 8192, "positions": "rotary"}
    return {
        "model": {"type": "transformer", **shape, "tied_embeddings": False, **dict(model)},
        "cluster": {"gpu": "a100", "nodes": 3, "gpus_per_node": 8},
        "training": {"seq_len": 1536, "global_batch": 24, "micro_batch": 1, **dict(training)},
        "software": {"stack": stack},
        "parallel": parallel,
    }


EXPERTS = {"experts": 8, "top_k": 2}
BY_HEADS = {"context_exchange": "all-to-all"}
# A plan that its framework refuses, the key at fault, and what mends it.
REFUSALS = [
    (small("megatron", tensor=3), "parallel.tensor", {"tensor": 2}),
    (small("megatron", EXPERTS, tensor=2), "parallel.sequence", {"sequence": True}),
    (small("megatron", context=6, **BY_HEADS), "parallel.context_exchange", {"context": 4}),
    (small("megatron", {"sliding_window": 512}, context=2), "parallel.context_exchange", BY_HEADS),
    (small("megatron", (), {"micro_batch": 2}, pipeline=2, chunks=2), "parallel.chunks", {"chunks": 1}),
    (small("torchtitan", zero=1), "parallel.zero", {"zero": 2}),
    (small("torchtitan", context=2), "parallel.zero", {"zero": 3}),
    (small("torchtitan", {"tied_embeddings": True}, pipeline=2), "parallel.pipeline", {"pipeline": 1}),
    (small("torchtitan", EXPERTS, expert=8, zero=3, shard_group=4), "parallel.expert", {"shard_group": 8}),
    (small("deepspeed", zero=2, shard_group=8), "parallel.shard_group", {"zero": 3}),
    (small("deepspeed", (), {"offload": "all"}, zero=2), "parallel.zero", {"zero": 3}),
    (small("transformers", zero=1), "parallel.zero", {"zero": 2}),
    (small("pytorch", zero=1, tensor=2), "parallel.zero", {"tensor": 1}),
    (small("pytorch", (), {"finetune": "qlora"}, tensor=2), "parallel.tensor", {"tensor": 1}),
]


@pytest.mark.parametrize(("scenario", "key", "mended"), REFUSALS)
def test_a_plan_that_its_framework_refuses_is_not_admitted(rigsim, scenario, key, mended):
    refused, admitted = (
        rigsim.json("run", "-", "--advice", "none", stdin=json.dumps({**scenario, "parallel": plan}))
        for plan in (scenario["parallel"], scenario["parallel"] | mended)
    )
    assert (refused["admitted"], admitted["admitted"]) == (False, True)
    assert {"kind": "warning", "key": key} in refused["notes_about"]


def test_a_search_around_a_pinned_key_keeps_to_a_framework_that_has_it(rigsim):
    """Under pytorch only a plain loop has ZeRO-1, and that splits nothing else."""
    plans = rigsim.json("plan", "-", "--top", "50", stdin=json.dumps(small("pytorch", zero=1)))["results"]
    assert {(plan["admitted"], plan["scenario"]["parallel"]["data"]) for plan in plans} == {(True, 24)}


@pytest.mark.parametrize(
    ("stack", "offered", "withheld"),
    [("pytorch", "finetune=qlora", "offload=optimizer"), ("megatron", "finetune=lora", "finetune=qlora")],
)
def test_advice_offers_only_what_starts(rigsim, stack, offered, withheld):
    job = [
        "--model",
        "llama-2-7b",
        "--cluster",
        "1x4090",
        "--set",
        "training={seq_len: 512, global_batch: 4}",
    ]
    advice = json.dumps(rigsim.json("run", *job, "--set", f"software.stack={stack}")["advice"])
    assert offered in advice
    assert withheld not in advice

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

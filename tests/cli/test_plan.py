"""The plan search, through `run` and `plan`. No test depends on which plan wins today."""

import csv
import io
import itertools
import json
import re

import pytest

SMALL = {
    "model": {"type": "transformer", "layers": 4, "hidden": 2048, "heads": 16, "vocab": 32000},
    "cluster": {"gpu": {"base": "a100", "memory": "8 GiB"}, "nodes": 2, "gpus_per_node": 2},
    "training": {"seq_len": 2048, "global_batch": 8},
    "software": {"stack": "megatron"},
}
BATCH_ASSUMED = {"kind": "assumed", "key": "training.global_batch"}


def changed(**sections):
    return {
        **SMALL,
        **{name: {**SMALL.get(name, {}), **keys} for name, keys in sections.items()},
    }


def answer(rigsim, command, scenario, *flags):
    return rigsim.json(command, "-", *flags, stdin=json.dumps(scenario))


def run(rigsim, scenario):
    return answer(rigsim, "run", scenario, "--advice", "none")


def written_out_plans(rigsim):
    """Every plan that Megatron offers for SMALL, listed without the search's help."""
    for tensor, pipeline, chunks, sequence, zero, micro_batch, recompute in itertools.product(
        (1, 2, 4), (1, 2, 4), (1, 2), (False, True), (0, 1), (1, 2, 4, 8), ("none", "full")
    ):
        data = 4 // (tensor * pipeline)
        idle = (sequence and tensor == 1) or (chunks > 1 and pipeline != 2) or (zero and data == 1)
        if data and not idle and 8 % (data * micro_batch) == 0:
            parallel = {"tensor": tensor, "pipeline": pipeline, "chunks": chunks, "sequence": sequence}
            training = {"micro_batch": micro_batch, "recompute": recompute}
            yield run(rigsim, changed(parallel={**parallel, "zero": zero}, training=training))


def test_the_search_finds_what_running_every_plan_finds(rigsim):
    every = list(written_out_plans(rigsim))
    times = sorted(
        result["step_time_s"] for result in every if result["admitted"] and not result["memory"]["tight"]
    )
    assert 5 < len(times) < len(every)
    assert run(rigsim, SMALL)["step_time_s"] == times[0]
    assert [row["step_time_s"] for row in answer(rigsim, "plan", SMALL)["results"]] == times[:5]

    cramped = run(rigsim, changed(cluster={"gpu": {"base": "a100", "memory": "2 GiB"}}))
    least = min(
        result["memory"]["allocated_bytes"] + result["memory"]["parts_bytes"]["runtime"] for result in every
    )
    assert not cramped["fits"]
    assert cramped["memory"]["total_bytes"] == pytest.approx(least, rel=0.02)


def test_the_resolved_scenario_gives_the_same_answer(rigsim):
    first = run(rigsim, SMALL)
    again = run(rigsim, first["scenario"])
    for field in ("plan", "step_time_s", "memory", "breakdown_s", "scenario"):
        assert again[field] == first[field]


@pytest.mark.parametrize(
    ("section", "key", "value"),
    [
        ("parallel", "tensor", 4),
        ("parallel", "data", 2),
        ("parallel", "context", 2),
        ("parallel", "zero", 3),
        ("parallel", "schedule", "gpipe"),
        ("training", "micro_batch", 2),
        ("training", "recompute", "full"),
    ],
)
def test_plan_keeps_what_is_given_and_the_job(rigsim, section, key, value):
    rows = answer(rigsim, "plan", changed(**{section: {key: value}}))["results"]
    assert len({row["plan"] for row in rows}) == len(rows) > 1
    for row in rows:
        training = row["scenario"]["training"]
        assert row["scenario"][section][key] == value
        assert (training["global_batch"], training["offload"], training["finetune"]) == (8, "none", "full")
        assert "no-effect" not in [note["kind"] for note in row["notes_about"]]


def test_a_written_out_plan_gets_only_its_micro_batch_chosen(rigsim):
    chosen = run(rigsim, changed(parallel={"tensor": 2}))
    fixed = [run(rigsim, changed(parallel={"tensor": 2}, training={"micro_batch": n})) for n in (1, 2, 4)]
    assert chosen["scenario"]["parallel"] == fixed[0]["scenario"]["parallel"]
    assert chosen["step_time_s"] == min(result["step_time_s"] for result in fixed if result["fits"])


def test_a_stack_is_offered_only_its_own_plans(rigsim):
    found = answer(rigsim, "plan", changed(software={"stack": "deepspeed"}), "--top", "100")
    assert {row["scenario"]["parallel"]["tensor"] for row in found["results"]} == {1}
    unoffered = [row for row in found["alternatives"] if row["scenario"] is None]
    assert unoffered and all("DeepSpeed" in row["why"] for row in unoffered)


def test_accumulation_with_a_micro_batch_fixes_the_batch(rigsim):
    scenario = {**SMALL, "training": {"seq_len": 2048, "accumulation": 3, "micro_batch": 1}}
    rows = answer(rigsim, "plan", scenario, "--top", "20")["results"]
    assert {row["scenario"]["training"]["global_batch"] for row in rows} == {3 * 1 * 4}
    fewer = [row for row in rows if row["scenario"]["parallel"]["data"] < 4]
    assert fewer
    assert all(BATCH_ASSUMED in row["assumptions_about"] for row in fewer)


def test_accumulation_alone_is_kept_and_says_so(rigsim):
    rows = answer(rigsim, "plan", {**SMALL, "training": {"seq_len": 512, "accumulation": 3}})["results"]
    for row in rows:
        training, data = row["scenario"]["training"], row["scenario"]["parallel"]["data"]
        assert training["global_batch"] == 3 * training["micro_batch"] * data
        assert BATCH_ASSUMED in row["assumptions_about"]
    rates = [row["samples_per_s"] for row in rows]
    assert rates == sorted(rates, reverse=True)


@pytest.mark.parametrize("model", ["gpt2", "resnet-50"])
@pytest.mark.parametrize("gpus", [3, 7, 127])
def test_awkward_counts_run_or_name_a_batch_that_does(rigsim, model, gpus):
    scenario = {"model": model, "cluster": {"gpu": "a100", "nodes": gpus, "gpus_per_node": 1}}
    assert run(rigsim, scenario)["fits"]
    scenario |= {"training": {"global_batch": 256}, "software": {"stack": "deepspeed"}}
    below = 256 // gpus * gpus
    error = rigsim.error("run", "-", stdin=json.dumps(scenario))
    assert (error["kind"], error["key"]) == ("impossible", "training.global_batch")
    assert {str(below), str(below + gpus)} <= set(re.findall(r"\d+", error["message"]))


def test_an_impossible_pin_is_refused_with_its_reason(rigsim):
    error = rigsim.error("plan", "-", stdin=json.dumps(changed(parallel={"tensor": 3})))
    assert (error["kind"], error["key"]) == ("impossible", "parallel.tensor")
    assert rigsim.error("plan", "-", "--top", "0", stdin=json.dumps(SMALL))["key"] == "--top"


def test_every_format_shows_the_same_rows_at_any_thread_count(rigsim):
    text = json.dumps(SMALL)
    outputs = {rigsim("plan", "-", "--json", "--threads", n, stdin=text).stdout for n in (1, 2, 7)}
    assert len(outputs) == 1
    plans = [row["plan"] for row in json.loads(outputs.pop())["results"]]
    table = csv.DictReader(io.StringIO(rigsim("plan", "-", "--csv", stdin=text).stdout))
    assert [row["plan"] for row in table] == plans
    screen = rigsim("plan", "-", stdin=text).stdout
    assert plans[0] in " ".join(screen.split())
    assert max(map(len, screen.splitlines())) <= 100


def test_plan_says_why_plain_data_parallelism_loses(rigsim):
    found = rigsim.json("plan", "--model", "llama-3.1-8b", "--cluster", "8xa100")
    unsharded = {"data": 8, "zero": 0}.items()
    plain = next(row for row in found["alternatives"] if unsharded <= row["scenario"]["parallel"].items())
    assert plain["memory"]["total_bytes"] > 16 * 8.03e9  # weights, gradients and Adam's state
    assert plain["why"] and not plain["fits"]


def test_a_chosen_plan_leaves_the_headroom_or_is_the_roomiest(rigsim):
    plans = [result for result in written_out_plans(rigsim) if result["admitted"]]
    for result in plans:
        memory = result["memory"]
        assert memory["headroom"] == pytest.approx(1 - memory["needed_bytes"] / memory["capacity_bytes"])
        assert result["search"] is None
    fastest = min((result for result in plans if result["fits"]), key=lambda result: result["step_time_s"])
    most = max(result["memory"]["headroom"] for result in plans)
    assert run(rigsim, changed(parallel={"headroom": 0}))["plan"] == fastest["plan"]

    wanted = (fastest["memory"]["headroom"] + most) / 2
    roomy = run(rigsim, changed(parallel={"headroom": wanted}))
    assert roomy["step_time_s"] == min(r["step_time_s"] for r in plans if r["memory"]["headroom"] >= wanted)
    assert not roomy["memory"]["tight"]

    cramped = answer(rigsim, "run", changed(parallel={"headroom": 0.9}))
    assert cramped["fits"] and cramped["memory"]["tight"]
    assert cramped["memory"]["headroom"] == most
    gain = cramped["search"]["without_headroom"]
    assert gain["speedup"] == pytest.approx(cramped["step_time_s"] / fastest["step_time_s"], rel=0.02)


@pytest.mark.parametrize(
    ("model", "cluster", "stack", "batch", "rival"),
    [
        # Tensor groups of 6 straddle nodes of 8, and expert groups of 32 straddle racks of 72.
        ("gpt3-175b", "192xa100", "nanotron", 96, {"tensor": 8, "pipeline": 24, "sequence": True}),
        ("qwen3-30b-a3b", "2xgb200-nvl72", "megatron", 144, {"expert": 8, "pipeline": 2, "zero": 1}),
    ],
)
def test_the_search_finishes_where_groups_straddle_nodes(rigsim, model, cluster, stack, batch, rival):
    job = ["run", "--model", model, "--cluster", cluster, "--advice", "none"]
    job += [f"--set=software.stack={stack}", f"--set=training.global_batch={batch}"]
    job += ["--set=cluster.network.speed=25Gb/s"]
    chosen, written = rigsim.json(*job), rigsim.json(*job, f"--set=parallel={json.dumps(rival)}")
    assert chosen["search"]["most_time_missed"] < 0.02
    assert chosen["search"]["plans_simulated"] < 20
    assert chosen["step_time_s"] <= written["step_time_s"]

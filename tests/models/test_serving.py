"""Serving and embedding, from a scenario to its answers."""

import json
import re

import pytest
from pytest import approx

LLAMA_8B_CACHE_BYTES = 2 * 32 * 8 * 128 * 2  # keys and values, layers, heads, their size, bf16
LLAMA_8B_PARAMETERS = 8_030_261_248


def scenario(model="llama-3.1-8b", cluster="1xh100", parallel=None, **inference):
    whole = {"model": model, "cluster": cluster, "inference": inference}
    return whole | ({"parallel": parallel} if parallel else {})


@pytest.fixture
def serve(rigsim):
    def run(*arguments, **keys):
        return rigsim.json("run", "-", stdin=json.dumps(scenario(*arguments, **keys)))

    return run


def test_one_request_cannot_beat_the_memory_that_holds_its_weights(serve):
    result = serve(cluster="1x4090", batch=1, prompt_tokens=16, output_tokens=101)
    figures = result["inference"]
    streamed_s = 2 * (LLAMA_8B_PARAMETERS - 128256 * 4096) / 1008e9
    assert streamed_s < figures["time_per_output_token_s"] < 1.5 * streamed_s
    whole_s = figures["time_to_first_token_s"] + 100 * figures["time_per_output_token_s"]
    assert result["step_time_s"] == approx(whole_s) == sum(result["breakdown_s"].values())
    assert figures["output_tokens_per_s"] == approx(101 / whole_s)
    rent_usd = result["cost"]["rent_usd_per_h"] * whole_s / 3600
    assert result["cost"]["million_tokens_usd"] == approx(rent_usd * 1e6 / 101)


def test_the_cache_is_what_the_fraction_leaves(serve):
    results = [serve(batch=1, memory_fraction=fraction) for fraction in (0.5, 0.9)]
    small, large = (result["inference"]["cache_tokens"] for result in results)
    memory = results[1]["memory"]
    assert large - small == approx(0.4 * memory["capacity_bytes"] / LLAMA_8B_CACHE_BYTES, abs=2)
    assert memory["total_bytes"] == approx(0.9 * memory["capacity_bytes"])
    assert memory["parts_bytes"]["weights"] == approx(2 * LLAMA_8B_PARAMETERS, rel=1e-3)
    narrow = serve(batch=1, memory_fraction=0.9, kv_cache="fp8")
    assert narrow["inference"]["cache_tokens"] == approx(2 * large, abs=2)


def test_latent_attention_caches_one_vector_on_every_rank(serve):
    result = serve("deepseek-v3", "8xh200", {"tensor": 8}, weights="fp8", batch=1)
    token_bytes = result["memory"]["parts_bytes"]["kv_cache"] / result["inference"]["cache_tokens"]
    assert token_bytes == approx(61 * (512 + 64) * 2, rel=1e-4)


def test_it_fits_with_its_longest_context_and_no_more(serve):
    longest = serve(cluster="1x4090", batch=1)["inference"]["longest_context_tokens"]
    fits = [
        serve(cluster="1x4090", batch=1, prompt_tokens=longest + more, output_tokens=2) for more in (-2, 0)
    ]
    assert [result["fits"] for result in fits] == [True, False]
    assert fits[1]["memory"]["needed_bytes"] > fits[1]["memory"]["capacity_bytes"]


def test_a_small_cache_is_served_in_turns_or_overflows(serve):
    load = {"cluster": "1x4090", "batch": 64, "prompt_tokens": 500, "output_tokens": 1500}
    evicting, reserving = serve(**load)["inference"], serve(engine="tensorrt-llm", **load)["inference"]
    assert evicting["preemptions"] > 0 == reserving["preemptions"]
    assert reserving["largest_batch"] == approx(reserving["cache_tokens"] // 2000, abs=1)
    assert not serve(engine="llama.cpp", **load)["fits"]


def test_closed_loop_clients_obey_littles_law(serve):
    lengths = {"mean": 200, "deviation": 80, "max": 600}
    figures = serve(concurrency=12, requests=1200, prompt_tokens=lengths, output_tokens=lengths)["inference"]
    assert figures["requests_per_s"] * figures["latency_s"] == approx(12, rel=0.02)
    assert figures["latency_p50_s"] < figures["latency_p90_s"] < figures["latency_p99_s"]
    rates = [point["requests_per_s"] for point in figures["curve"]]
    assert len(rates) > 5 and rates[:-1] == sorted(rates[:-1])


def test_an_overloaded_server_is_called_overloaded(serve):
    most = serve(request_rate=1, requests=50)["inference"]["most_requests_per_s"]
    under, over = (serve(request_rate=share * most, requests=6000) for share in (0.7, 1.3))
    assert (under["shortfall"], over["shortfall"]) == (None, "overloaded")
    assert under["inference"]["requests_per_s"] == approx(0.7 * most, rel=0.05)
    assert over["inference"]["requests_per_s"] == approx(most, rel=0.1)


def test_the_highest_rate_meets_the_targets_and_a_higher_one_does_not(serve):
    targets = {"time_to_first_token": "300 ms", "time_per_output_token": "20 ms"}
    rate = serve(targets=targets)["inference"]["target_requests_per_s"]
    at, above = (serve(targets=targets, request_rate=share * rate) for share in (1, 1.1))
    assert at["shortfall"] is None and at["inference"]["time_per_output_token_p90_s"] <= 0.02
    assert above["shortfall"] and above["inference"]["share_on_target"] < 0.9
    assert serve(targets={"time_per_output_token": "1 ms"})["inference"]["target_requests_per_s"] == 0


@pytest.mark.parametrize(
    ("change", "faster"),
    [
        ({"weights": "fp8"}, True),
        ({"weights": "int4"}, True),
        ({"kv_cache": "fp8"}, True),
        ({"shared_prompt_tokens": 900}, True),
        ({"engine": "tensorrt-llm"}, True),
        ({"cuda_graphs": False}, False),
        ({"max_batch": 4}, False),
        ({"max_batch_tokens": 64}, False),
    ],
    ids=str,
)
def test_each_setting_moves_the_throughput_its_way(serve, change, faster):
    ratio = serve(batch=16, **change)["tokens_per_s"] / serve(batch=16)["tokens_per_s"]
    assert ratio > 1.01 if faster else ratio < 0.99


def test_replicas_multiply_and_cards_that_take_turns_do_not(serve):
    one = serve(concurrency=8)["tokens_per_s"]
    assert serve(cluster="4xh100", parallel={"data": 4}, concurrency=32)["tokens_per_s"] == approx(4 * one)
    turns = {"engine": "llama.cpp", "batch": 1, "prompt_tokens": 1}
    split = serve(cluster="4xh100", parallel={"pipeline": 4}, **turns)
    assert split["tokens_per_s"] == approx(serve(**turns)["tokens_per_s"], rel=0.02)


def test_tensor_parallelism_runs_over_the_real_links_and_their_faults(rigsim):
    job = scenario("llama-3.1-70b", "4xh100", {"tensor": 4}, batch=32, output_tokens=8)
    healthy = rigsim.json("run", "-", stdin=json.dumps(job))
    for change in ("cluster.interconnect=pcie", "faults.slow_gpus=[{gpu: 1, speed: 60%}]"):
        worse = rigsim.json("run", "-", "--set", change, stdin=json.dumps(job))
        assert worse["inference"]["latency_s"] > 1.2 * healthy["inference"]["latency_s"]


def test_the_search_splits_a_model_that_one_gpu_cannot_hold(serve):
    result = serve("llama-3.1-70b", "4xh100", concurrency=8)
    assert result["fits"] and result["scenario"]["parallel"]["tensor"] == 4


def test_an_encoder_embeds_without_a_cache(serve):
    result = serve("bert-large", engine="tei", prompt_tokens=256, requests=4000)
    assert result["memory"]["parts_bytes"]["kv_cache"] == 0
    assert result["inference"]["output_tokens_per_s"] is None
    flops = 24 * (24 * 1024**2 + 4 * 256 * 1024)  # of a token
    assert result["mfu"] == approx(result["tokens_per_s"] * flops / 989e12, rel=0.01)


@pytest.mark.parametrize(
    "load", [{"request_rate": 2, "requests": 40}, {"task": "embed", "batch": 4}], ids=str
)
def test_a_results_scenario_reads_back(rigsim, serve, load):
    result = serve(cluster="2xh100", prompt_tokens={"mean": 300}, **load)
    assert rigsim.json("run", "-", stdin=json.dumps(result["scenario"]))["inference"] == result["inference"]


@pytest.mark.parametrize(
    ("document", "key"),
    [
        (scenario(batch=4, concurrency=4), "inference.concurrency"),
        (scenario(concurrency=4, request_rate=1), "inference.request_rate"),
        (scenario(batch=4, requests=40), "inference.requests"),
        (scenario(concurrency=8, requests=4), "inference.requests"),
        (scenario(prompt_tokens=10, shared_prompt_tokens=11), "inference.shared_prompt_tokens"),
        (scenario(task="embed", output_tokens=5), "inference.output_tokens"),
        (scenario(engine="tei"), "inference.engine"),
        (scenario(engine="vlm"), "inference.engine"),
        (scenario(tensor=2), "inference.tensor"),
        (scenario(speculative_decoding=True), "inference.speculative_decoding"),
        (scenario(disaggregated=True), "inference.disaggregated"),
        (scenario("bert-base", task="generate"), "inference.task"),
        (scenario("resnet-50", batch=1), "model"),
        (scenario(parallel={"zero": 3}), "parallel.zero"),
        (scenario(cluster="2xh100", parallel={"tensor": 2}, engine="llama.cpp"), "parallel.tensor"),
        (scenario(batch=1) | {"training": {"seq_len": 5}}, "training"),
        (scenario(batch=1) | {"software": {"stack": "megatron"}}, "software.stack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_meant_is_refused_at_its_key(rigsim, document, key):
    assert rigsim.error("run", "-", stdin=json.dumps(document))["key"] == key


@pytest.mark.parametrize(
    ("load", "paced"), [({"request_rate": 2}, True), ({"request_rate": 900}, False), ({}, False)]
)
def test_scaling_is_quoted_only_where_the_gpus_set_the_throughput(serve, load, paced):
    result = serve(cluster="2xh100", parallel={"data": 2}, requests=400, **load)
    assert result["paced"] == paced and result["scaling_efficiency"] > 0
    assert ("Scaling efficiency" in " ".join(result["verdict"])) != paced


def test_studies_of_a_paced_service_quote_no_efficiency(rigsim):
    job = ["--model=llama-3.1-8b", "--set=inference={request_rate: 2, requests: 400}"]
    curve = rigsim("scale", *job, "--cluster=2xh100", "--gpus=1,2").stdout
    assert "The request rate" in curve and "50%" not in curve
    offers = rigsim("compare", *job, "2xh100", "2xa100", "--details").stdout
    assert re.search(r"scaling .*\n2× H100 SXM +- ", offers)

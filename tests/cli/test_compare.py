"""rigsim compare. The clusters differ by so much, or so little, that no refit changes a verdict."""

import csv
import json
import os
import pty
import signal
import subprocess

import pytest
from pytest import approx

FIXED = ["--set=parallel={}", "--set=training.micro_batch=8"]
GPT2 = ["compare", "--model", "gpt2", *FIXED]


def flowed(screen):
    assert max(map(len, screen.splitlines())) <= 100
    return " ".join(screen.split())


def test_rows_are_runs_at_one_batch_in_the_order_asked(rigsim):
    answer = rigsim.json(*GPT2, "3xa100", "1xt4", "8xh100")
    rows = answer["results"]
    assert [row["gpus"] for row in rows] == [3, 1, 8]
    assert {row["scenario"]["training"]["global_batch"] for row in rows} == {192}
    alone = rigsim.json("run", "-", stdin=json.dumps(rows[0]["scenario"]))
    assert set(alone) < set(rows[0]) and alone["cost"] == rows[0]["cost"]
    fastest = answer["fastest"]
    assert (fastest["index"], fastest["next_label"]) == (2, rows[0]["label"])
    assert fastest["saving"] == approx(1 - rows[2]["step_time_s"] / rows[0]["step_time_s"])


def test_csv_holds_the_jsons_figures_and_threads_change_nothing(rigsim):
    command = [*GPT2, "2x4080", "4xa100", "4xh100", "--set", "training.precision=fp8"]
    assert (
        rigsim(*command, "--json", "--threads=1").stdout == rigsim(*command, "--json", "--threads=5").stdout
    )
    rows = rigsim.json(*command)["results"]
    unrented, impossible, priced = csv.DictReader(rigsim(*command, "--csv").stdout.splitlines())
    assert float(priced["cost_usd"]) == rows[2]["cost"]["job_usd"]
    assert float(priced["days"]) == rows[2]["job"]["days"]
    assert unrented["cost_usd"] == "" and rows[0]["cost"]["job_usd"] is None
    assert impossible["status"] == "impossible" and impossible["reason"] == rows[1]["reason"]
    assert rows[1]["reason_key"] == "training.precision"
    assert rows[1]["step_time_s"] is None and rows[1]["fits"] is False


def test_a_clear_gap_is_called_and_a_small_one_is_not(rigsim):
    prices = "--set=economics.gpu_rent=1"
    clear = rigsim.json(*GPT2, "1xa100", "8xh100", prices)
    for winner in (clear["fastest"], clear["cheapest"]):
        assert (winner["index"], winner["too_close_to_call"]) == (1, False)
        assert winner["label"] in clear["verdict"][0]
    assert f"{clear['fastest']['saving']:.0%}" in " ".join(clear["verdict"])
    close = rigsim.json(*GPT2, "1xa100", "{gpu: {base: a100, memory_bandwidth: 1.95 TB/s}, name: B}", prices)
    assert 0 < close["fastest"]["saving"] < close["fastest"]["speed_up_error"]
    assert close["fastest"]["too_close_to_call"] and close["cheapest"]["too_close_to_call"]


def test_a_purchase_price_is_in_no_doubt(rigsim):
    clusters = [
        f"{{gpu: a100, name: shop {price}, economics: {{node_price: {price}}}}}" for price in (50500, 50000)
    ]
    cheapest = rigsim.json(*GPT2, *clusters, "--basis", "purchase")["cheapest"]
    assert (cheapest["label"], cheapest["too_close_to_call"]) == ("shop 50000", False)


def test_what_does_not_fit_or_has_no_price_never_wins(rigsim):
    small = "{gpu: {base: h100, memory: 2 GiB}, gpus: 8, economics: {gpu_rent: 0.01}}"
    answer = rigsim.json(*GPT2, small, "1x4080", "1xa100")
    assert not answer["results"][0]["fits"]
    assert answer["fastest"]["index"] != 0 and answer["cheapest"]["index"] == 2
    assert answer["results"][1]["cost"]["job_usd"] is None
    assert rigsim.json(*GPT2, small, "1xa100")["fastest"]["index"] == 1
    hopeless = rigsim.json(*GPT2, small, small)
    assert hopeless["fastest"] is None and hopeless["cheapest"] is None


def test_a_batch_that_would_flip_the_verdict_is_named(rigsim):
    """Two nodes on a slow network win only when they have much to compute between exchanges."""
    one = rigsim.json("run", "--model", "gpt2", "--cluster", "1xa100", *FIXED)
    gradient_bits = 32 * one["model"]["parameters"]
    speed = f"{gradient_bits / (0.4 * one['step_time_s'] * 2):.0f} b/s"
    pair = f"{{gpu: a100, nodes: 2, gpus_per_node: 1, name: two, network: {{speed: {speed}}}}}"
    command = [*GPT2, "1xa100", pair, "--set=software.overlap_data=false", "--set=training.gradients=fp32"]
    answer = rigsim.json(*command)
    smaller, larger = answer["what_if"][:2]  # a quarter of the batch, and four times it
    assert answer["fastest"]["index"] == smaller["fastest"]["index"] == 0 and not smaller["flips"]
    assert larger["flips"] and larger["fastest"]["label"] == "two"
    assert larger["change"] in flowed(rigsim(*command).stdout)


def test_the_other_stack_and_wiring_are_simulated(rigsim):
    command = [*GPT2, "--set=parallel.zero=3"]
    tried = rigsim.json(*command, "2x3090", "4xh100")["what_if"]
    savings = [change["fastest"]["saving"] for change in tried]
    bridged = rigsim.json(*command, "{gpu: 3090, gpus: 2, interconnect: nvlink-pairs}", "4xh100")
    switched = rigsim.json(*command, "2x3090", "{gpu: h100, gpus: 4, interconnect: nvswitch}")
    megatron = rigsim.json(*command, "2x3090", "4xh100", "--set=software.stack=megatron")
    for alone in (bridged, switched, megatron):
        assert alone["fastest"]["saving"] in savings
    assert len(bridged["what_if"]) == len(tried) - 1


def test_twins_get_labels_that_differ(rigsim):
    twins = [f"{{gpu: 3090, gpus: 2, interconnect: {wiring}}}" for wiring in ("pcie", "nvlink-pairs")]
    labels = [row["label"] for row in rigsim.json(*GPT2, *twins, "1xt4", "1xt4")["results"]]
    assert "pcie" in labels[0] and "nvlink-pairs" in labels[1]
    assert len(set(labels)) == 4


def test_limits_choose_among_the_clusters_given(rigsim):
    job = [
        *GPT2,
        "1x3090",
        "8xh100",
        "--set=training.tokens=100B",
        "--set=clusters.0.economics.gpu_rent=0.01",
    ]
    slow, fast = rigsim.json(*job)["results"]
    assert rigsim.json(*job, f"--deadline={slow['job']['days'] * 1.01}d")["cheapest"]["index"] == 0
    hurried = f"--deadline={slow['job']['days'] * 0.99}d"
    assert rigsim.json(*job, hurried)["cheapest"]["index"] == 1
    assert rigsim.json(*job, f"--budget=${fast['cost']['job_usd'] * 0.99}")["fastest"]["index"] == 0
    neither = rigsim.json(*job, "--deadline=1min")
    assert neither["cheapest"] is None and neither["deadline_s"] == 60


@pytest.mark.unsanitized
@pytest.mark.parametrize(("limit", "basis"), [("--budget=30000", "purchase"), ("--deadline=3d", "on-demand")])
def test_the_bounds_lose_no_card(rigsim, limit, basis):
    """The oracle simulates one, two, four and eight of every card."""
    job = [*GPT2, "--set=training={tokens: 20B, accumulation: 4, micro_batch: 4}"]
    job += [f"--set=economics.basis={basis}"]
    devices = rigsim.json("list", "devices")["devices"]
    clusters = ",".join(f"{count}x{device['name']}" for device in devices for count in (1, 2, 4, 8))
    rows = rigsim.json("sweep", *job[1:], f"--vary=cluster={clusters}")["results"]
    rows = [
        row
        for row in rows
        if row["fits"] and row["cost"]["job_usd"] and row["scenario"]["cluster"]["nodes"] == 1
    ]
    assert len(rows) > 75
    listed = rigsim.json(*job, limit)["results"]
    if basis == "purchase":
        found = [row["job"]["time_s"] for row in listed]
        best = min(row["job"]["time_s"] for row in rows if row["cost"]["job_usd"] <= 30000)
        assert all(row["cost"]["job_usd"] <= 30000 for row in listed)
    else:
        found = [row["cost"]["job_usd"] for row in listed]
        best = min(row["cost"]["job_usd"] for row in rows if row["job"]["days"] <= 3)
        assert all(row["job"]["days"] <= 3 for row in listed)
    assert len(found) >= 6 and found == sorted(found) and found[0] <= best
    assert not {3, 5, 7} & {row["gpus"] for row in listed}


@pytest.mark.unsanitized
def test_a_deadline_takes_the_nodes_it_needs_and_a_hopeless_budget_shows_the_nearest(rigsim):
    job = [*GPT2, "--set=training={tokens: 1T, accumulation: 4, micro_batch: 4}", "--deadline=5d"]
    winner = rigsim.json(*job)["results"][0]
    assert winner["scenario"]["cluster"]["nodes"] > 1 and winner["job"]["days"] <= 5
    hopeless = rigsim.json(*job, "--budget=10")
    assert hopeless["cheapest"] is None and hopeless["fastest"] is None
    assert winner["label"] in " ".join(hopeless["verdict"])


@pytest.mark.unsanitized
def test_a_winner_that_may_miss_the_deadline_is_joined_by_a_safe_size(rigsim):
    job = [*GPT2, "--set=training={tokens: 20B, accumulation: 4, micro_batch: 4}"]
    relaxed = rigsim.json(*job, "--deadline=1y")["results"][0]
    deadline_s = 1.01 * relaxed["job"]["time_s"]
    answer = rigsim.json(*job, f"--deadline={deadline_s}s")
    first, *others = answer["results"]
    assert first["label"] == relaxed["label"] and first["range"]["time_high_s"] > deadline_s
    safe = [row for row in others if row["range"]["time_high_s"] <= deadline_s]
    assert first["scenario"]["cluster"]["gpu"] in [row["scenario"]["cluster"]["gpu"] for row in safe]
    assert any(row["label"] in answer["verdict"][1] for row in safe)


@pytest.mark.unsanitized
def test_ones_own_cluster_joins_the_catalogue_with_its_own_price(rigsim):
    answer = rigsim.json(
        *GPT2, "{gpu: b200, gpus: 8, name: mine}", "--set=economics.node_price=1", "--budget=4000"
    )
    mine, *others = answer["results"]
    assert answer["cost_basis"] == "purchase" and mine["label"] == "mine"
    assert others and all(row["cost"]["price_usd"] > 1000 for row in others)


@pytest.mark.parametrize(
    ("arguments", "kind", "key"),
    [
        (["--deadline=30d"], "input", ""),
        (["--deadline=30"], "input", "--deadline"),
        (["--budget=-5"], "input", "--budget"),
        (["--budget=5000", "--set=economics.gpu_price=1"], "input", "economics.gpu_price"),
        (["1xt4", "{gpu: a100, economics: {basis: spot}}"], "input", "economics.basis"),
        (["1xt4", "2xt4", "--basis=cheap"], "unknown-name", "economics.basis"),
        ([], "input", "cluster"),
    ],
)
def test_bad_requests_are_refused(rigsim, arguments, kind, key):
    error = rigsim.error(*GPT2, *arguments)
    assert (error["kind"], error["key"]) == (kind, key)


def test_an_interruption_keeps_the_finished_rows(rigsim):
    """The progress bar, which only a terminal gets, says when a row is done."""
    screen, terminal = pty.openpty()
    command = [rigsim.path, "compare", "--model=llama-3.1-8b", "--json", "--threads=1", *["64xh100"] * 40]
    environment = {**rigsim.environment, "NO_COLOR": "", "TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        while b" 1 of 40" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        answer = json.load(process.stdout)
    os.close(screen)
    states = [row["status"] for row in answer["results"]]
    assert process.returncode == -signal.SIGINT and (states[0], states[-1]) == ("done", "unfinished")
    assert "interrupted" in answer["verdict"][0]  # a transcript cannot interrupt


def test_an_unchecked_device_must_lead_by_both_ranges(rigsim):
    described = "{name: new, gpu: {memory: 80 GiB, memory_bandwidth: 3 TB/s, flops: {bf16: 600 TFLOP/s}}}"
    answer = rigsim.json(*GPT2, described, "1xa100")
    new, known = (row["range"] for row in answer["results"])
    assert answer["fastest"]["label"] == "new"
    assert answer["fastest"]["too_close_to_call"] == (new["time_high_s"] >= known["time_low_s"])
    assert answer["fastest"]["speed_up_error"] > new["error"]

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
    assert impossible["status"] == "impossible" and "no fp8" in impossible["reason"]
    assert rows[1]["step_time_s"] is None and rows[1]["fits"] is False


def test_a_clear_gap_is_called_and_a_small_one_is_not(rigsim):
    prices = "--set=economics.gpu_rent=1"
    clear = flowed(rigsim(*GPT2, "1xa100", "8xh100", prices).stdout)
    assert clear.startswith("8× H100 SXM finishes ") and "% less to rent" in clear.split("Bought")[0]
    close = rigsim.json(*GPT2, "1xa100", "{gpu: {base: a100, memory_bandwidth: 1.95 TB/s}, name: B}", prices)
    assert close["verdict"][0].startswith("Too close to call on speed")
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
    assert "cannot be compared" in answer["verdict"][1]
    assert flowed(rigsim(*GPT2, small, "1xa100").stdout).startswith("Only 1× A100 SXM 80GB can run the job")
    assert rigsim(*GPT2, small, small).stdout.startswith("The job fits on none of these.")


def test_a_batch_that_would_flip_the_verdict_is_named(rigsim):
    """Two nodes on a slow network win only when they have much to compute between exchanges."""
    one = rigsim.json("run", "--model", "gpt2", "--cluster", "1xa100", *FIXED)
    gradient_bits = 32 * one["model"]["parameters"]
    speed = f"{gradient_bits / (0.4 * one['step_time_s'] * 2):.0f} b/s"
    pair = f"{{gpu: a100, nodes: 2, gpus_per_node: 1, name: two, network: {{speed: {speed}}}}}"
    command = [*GPT2, "1xa100", pair, "--set=software.overlap_data=false", "--set=training.gradients=fp32"]
    answer = rigsim.json(*command)
    changes = {change["change"]: change for change in answer["what_if"]}
    assert answer["fastest"]["index"] == changes["a global batch of 64"]["fastest"]["index"] == 0
    assert changes["a global batch of 1024"]["flips"] and not changes["a global batch of 64"]["flips"]
    assert "With a global batch of 1024, two finishes" in flowed(rigsim(*command).stdout)


def test_the_other_stack_and_wiring_are_simulated(rigsim):
    command = [*GPT2, "--set=parallel.zero=3"]
    changes = {change["change"]: change for change in rigsim.json(*command, "2x3090", "4xh100")["what_if"]}
    assert "4× H100 SXM on NVSwitch" in changes
    bridged = rigsim.json(*command, "{gpu: 3090, gpus: 2, interconnect: nvlink-pairs}", "4xh100")
    assert changes["2× RTX 3090 on NVLink bridges"]["fastest"]["saving"] == bridged["fastest"]["saving"]
    assert not any("bridges" in change["change"] for change in bridged["what_if"])
    megatron = rigsim.json(*command, "2x3090", "4xh100", "--set=software.stack=megatron")
    assert changes["Megatron Core"]["fastest"]["saving"] == megatron["fastest"]["saving"]


def test_twins_get_labels_that_differ_and_unequal_batches_are_flagged(rigsim):
    twins = [f"{{gpu: 3090, gpus: 2, interconnect: {wiring}}}" for wiring in ("pcie", "nvlink-pairs")]
    labels = [row["label"] for row in rigsim.json(*GPT2, *twins, "1xt4", "1xt4")["results"]]
    assert labels[:2] == ["2× RTX 3090 (interconnect pcie)", "2× RTX 3090 (interconnect nvlink-pairs)"]
    assert len(set(labels)) == 4
    assert "batches that DIFFER" in flowed(
        rigsim(*GPT2, "1xt4", "2xt4", "--set=training.accumulation=2").stdout
    )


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
    hurried = flowed(rigsim(*job, f"--deadline={slow['job']['days'] * 0.99}d").stdout)
    assert ": 8× H100 SXM, which takes" in hurried and "too slow" in hurried
    assert rigsim.json(*job, f"--budget=${fast['cost']['job_usd'] * 0.99}")["fastest"]["index"] == 0
    neither = rigsim.json(*job, "--deadline=1min")
    assert (
        neither["cheapest"] is None and neither["verdict"][0] == "None of these can do the job within 1 min."
    )


@pytest.mark.unsanitized
@pytest.mark.parametrize(("limit", "basis"), [("--budget=30000", "purchase"), ("--deadline=3d", "on-demand")])
def test_the_bounds_lose_no_card(rigsim, limit, basis):
    """The oracle simulates one to eight of every card."""
    job = [*GPT2, "--set=training={tokens: 20B, accumulation: 4, micro_batch: 4}", "--basis", basis, limit]
    rows = []
    for device in rigsim.json("list", "devices")["devices"]:
        clusters = [f"{count}x{device['name']}" for count in range(1, 9)]
        result = rigsim(*job, *clusters, "--json", status=None)
        rows += json.loads(result.stdout)["results"] if result.returncode == 0 else []
    rows = [
        row
        for row in rows
        if row["fits"] and row["cost"]["job_usd"] and row["scenario"]["cluster"]["nodes"] == 1
    ]
    assert len(rows) > 150
    listed = rigsim.json(*job)["results"]
    if basis == "purchase":
        found = [row["job"]["time_s"] for row in listed]
        best = min(row["job"]["time_s"] for row in rows if row["cost"]["job_usd"] <= 30000)
        assert all(row["cost"]["job_usd"] <= 30000 for row in listed)
    else:
        found = [row["cost"]["job_usd"] for row in listed]
        best = min(row["cost"]["job_usd"] for row in rows if row["job"]["days"] <= 3)
        assert all(row["job"]["days"] <= 3 for row in listed)
    assert len(found) >= 6 and found == sorted(found) and found[0] <= best


@pytest.mark.unsanitized
def test_a_deadline_takes_the_nodes_it_needs_and_a_hopeless_budget_shows_the_nearest(rigsim):
    job = [*GPT2, "--set=training={tokens: 1T, accumulation: 4, micro_batch: 4}", "--deadline=5d"]
    winner = rigsim.json(*job)["results"][0]
    assert winner["scenario"]["cluster"]["nodes"] > 1 and winner["job"]["days"] <= 5
    screen = flowed(rigsim(*job, "--budget=10").stdout)
    assert screen.startswith("Nothing in the catalogue can do the job within 5 days and $10.00.")
    assert f"The nearest shown is {winner['label']}," in screen


@pytest.mark.unsanitized
def test_a_winner_that_may_miss_the_deadline_is_joined_by_a_safe_size(rigsim):
    job = [*GPT2, "--set=training={tokens: 20B, accumulation: 4, micro_batch: 4}"]
    relaxed = rigsim.json(*job, "--deadline=1y")["results"][0]
    deadline_s = 1.01 * relaxed["job"]["time_s"]
    answer = rigsim.json(*job, f"--deadline={deadline_s}s")
    first, *others = answer["results"]
    assert first["label"] == relaxed["label"] and "misses the deadline; " in answer["verdict"][1]
    assert any(
        row["scenario"]["cluster"]["gpu"] == first["scenario"]["cluster"]["gpu"]
        and row["range"]["time_high_s"] <= deadline_s
        for row in others
    )


@pytest.mark.unsanitized
def test_ones_own_cluster_joins_the_catalogue_with_its_own_price(rigsim):
    answer = rigsim.json(
        *GPT2, "{gpu: b200, gpus: 8, name: mine}", "--set=economics.node_price=1", "--budget=4000"
    )
    mine, *others = answer["results"]
    assert answer["cost_basis"] == "purchase" and mine["label"] == "mine"
    assert others and all(row["cost"]["price_usd"] > 1000 for row in others)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--deadline=30d"], "needs the job's length"),
        (["--deadline=30"], "needs a unit"),
        (["--budget=-5"], "--budget"),
        (["--budget=5000", "--set=economics.gpu_price=1"], "describes one cluster"),
        (["1xt4", "{gpu: a100, economics: {basis: spot}}"], "set the basis once"),
        (["1xt4", "2xt4", "--basis=cheap"], "on-demand"),
        ([], "cluster: missing"),
    ],
)
def test_bad_requests_are_refused(rigsim, arguments, message):
    assert message in rigsim.refuses(*GPT2, *arguments)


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
    assert "interrupted" in answer["verdict"][0]

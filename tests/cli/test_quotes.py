"""Quotes in a currency, mixes of workloads, and what a verdict must not be read without."""

import json
import re

import pytest
from pytest import approx

YEAR_H = 365.25 * 24
PLAN = {"parallel": {}, "training": {"micro_batch": 8, "global_batch": 64}}
# With no upkeep, resale or electricity, an hour of a machine that always works costs price / hours.
PLAIN = {"maintenance": 0, "resale": 0, "electricity_price": 0, "utilisation": 1, "lifetime": "1 year"}
SMALL = {"name": "small", "model": "gpt2"}
IMAGES = {"name": "images", "model": "resnet-18"}


def quotes(prices=(20000, 90000), currency=None, **more):
    clusters = [
        {"name": name, "gpu": gpu, "gpus": gpus, "economics": {"price": price}}
        for name, gpu, gpus, price in zip("AB", ("a100", "h100"), (1, 2), prices, strict=True)
    ]
    economics = PLAIN | (currency or {})
    return json.dumps({"model": "gpt2", **PLAN, "economics": economics, "clusters": clusters, **more})


def offers(answer):
    return {offer["label"]: offer for offer in answer["ranking"]["offers"]}


def test_quoted_prices_are_ranked_by_the_cost_when_owned(rigsim):
    answer = rigsim.json("compare", "-", stdin=quotes())
    assert (answer["ranking"]["by"], answer["ranking"]["cost_basis"]) == ("cost", "owned")
    assert answer["cost_basis"] == "on-demand"
    costs = [row["cost"]["price_usd"] * row["job"]["time_s"] / 3600 / YEAR_H for row in answer["results"]]
    assert [offer["cost_usd"] for offer in answer["ranking"]["offers"]] == approx(sorted(costs), rel=1e-3)


def test_the_matching_price_flips_the_ranking(rigsim):
    first, second = rigsim.json("compare", "-", stdin=quotes((20000, 200000)))["ranking"]["offers"]
    assert (first["label"], second["label"]) == ("A", "B")
    matching = second["matching_price_factor"] * 200000
    for factor, leader in ((1.01, "A"), (0.99, "B")):
        answer = rigsim.json("compare", "-", stdin=quotes((20000, factor * matching)))
        assert answer["ranking"]["lead"]["label"] == leader
        assert answer["ranking"]["lead"]["too_close_to_call"]


def test_a_currency_changes_the_screen_and_no_dollar_field(rigsim):
    euros = quotes((16000, 72000), {"currency": "eur", "exchange_rate": 0.8})
    answer, dollars = (rigsim.json("compare", "-", stdin=text) for text in (euros, quotes()))
    assert answer["ranking"] == dollars["ranking"]
    row = answer["results"][0]
    assert (row["cost"]["currency"], row["scenario"]["economics"]["price"]) == ("EUR", 16000)
    assert rigsim.json("run", "-", stdin=json.dumps(row["scenario"]))["cost"] == row["cost"]
    screen = rigsim("compare", "-", "--details", stdin=euros).stdout
    assert "€72,000" in screen and "$" not in screen
    assert rigsim.json("compare", "-", "--budget", "40k", stdin=euros)["budget_usd"] == approx(50000)


def test_lengths_add_up(rigsim):
    mix = [SMALL | {"training": {"tokens": 1e9}}, IMAGES | {"training": {"samples": 5e6}}]
    answer = rigsim.json("compare", "-", stdin=quotes(workloads=mix))
    rows = answer["results"]
    assert [row["varied"] for row in rows[1:3]] == [
        {"offer": "A", "workload": "images"},
        {"offer": "B", "workload": "small"},
    ]
    time_s = 1e9 / rows[2]["tokens_per_s"] + 5e6 / rows[3]["samples_per_s"]
    assert offers(answer)["B"]["time_s"] == approx(time_s)


def test_shares_weigh_the_ratios_of_speed_in_any_order_of_offers(rigsim):
    scenario = json.loads(quotes(workloads=[SMALL | {"share": "75%"}, IMAGES | {"share": "25%"}]))
    answer = rigsim.json("compare", "-", stdin=json.dumps(scenario))
    a_text, a_images, b_text, b_images = (row["samples_per_s"] for row in answer["results"])
    gain = (b_text / a_text) ** 0.75 * (b_images / a_images) ** 0.25
    times_s = {label: offer["time_s"] for label, offer in offers(answer).items()}
    assert times_s == approx({"B": 30 * 86400, "A": 30 * 86400 * gain})
    scenario["clusters"].reverse()
    again = offers(rigsim.json("compare", "-", stdin=json.dumps(scenario)))
    assert {label: offer["time_s"] for label, offer in again.items()} == approx(times_s)


def test_an_offer_that_cannot_run_one_workload_is_not_ranked(rigsim):
    mix = [SMALL | {"share": 9}, SMALL | {"share": 1, "training": {"precision": "fp8"}}]
    assert list(offers(rigsim.json("compare", "-", stdin=quotes(workloads=mix)))) == ["B"]


def test_a_flag_wins_over_a_workloads_own_key(rigsim):
    mix = [SMALL | {"share": 1, "training": {"seq_len": 512}}]
    rows = rigsim.json("compare", "-", "--set", "training.seq_len=256", stdin=quotes(workloads=mix))[
        "results"
    ]
    assert {row["scenario"]["training"]["seq_len"] for row in rows} == {256}


@pytest.mark.parametrize(
    ("more", "key"),
    [
        ({"currency": {"currency": "EUR"}}, "economics.currency"),
        ({"currency": {"currency": "euros", "exchange_rate": 1}}, "economics.currency"),
        ({"currency": {"exchange_rate": 2}}, "economics.exchange_rate"),
        ({"currency": {"electricity_price": 25}}, "economics.electricity_price"),
        ({"workloads": []}, "workloads"),
        ({"workloads": [SMALL]}, "workloads"),
        ({"workloads": [SMALL | {"share": 1}, IMAGES]}, "workloads"),
        ({"workloads": [SMALL | {"share": 1, "cluster": "1xt4"}]}, "workloads[0].cluster"),
        ({"workloads": [SMALL | {"share": 1, "training": {"tokens": 1e9}}]}, "workloads[0].share"),
    ],
)
def test_mistakes(rigsim, more, key):
    assert rigsim.error("compare", "-", stdin=quotes(**more))["key"] == key


def test_only_compare_takes_a_mix(rigsim):
    assert rigsim.error("run", "-", stdin=quotes(workloads=[SMALL | {"share": 1}]))["key"] == "workloads"


def test_a_price_with_a_point_for_thousands_is_questioned(rigsim):
    for price, warned in (("180.000", True), ("180000", False), ("1800.50", False)):
        answer = rigsim.json("run", "--model=gpt2", "--cluster=1xa100", f"--set=economics.node_price={price}")
        assert ({"kind": "warning", "key": "economics.node_price"} in answer["notes_about"]) == warned


@pytest.mark.parametrize(
    "command",
    [
        "compare 8xa100-vs-4xh100",
        "compare three-quotes",
        "run one-slow-gpu",
        "run 8b-on-one-4090",
        "sweep oversubscription",
    ],
)
def test_the_first_screen_fits_a_screen(rigsim, root, command):
    name, scenario = command.split()
    assert len(rigsim(name, root / f"scenarios/{scenario}.yaml").stdout.splitlines()) <= 30


def test_a_sweep_of_the_networks_type_names_what_else_moved(rigsim):
    job = ["--model=gpt2", "--cluster=16xh100", "--set=parallel={}", "--set=training.micro_batch=8"]
    sweep = ["sweep", *job, "--vary=cluster.network.type=ethernet,infiniband"]
    moved = {"kind": "warning", "key": "cluster.network.nics_per_node"}
    assert moved in rigsim.json(*sweep)["notes_about"]
    assert moved not in rigsim.json(*sweep, "--set=cluster.network.nics_per_node=2")["notes_about"]


def test_an_oversubscription_sweep_says_what_the_other_case_costs(rigsim):
    job = ["--model=llama-3.1-8b", "--cluster=8xdgx-h100", "--set=parallel={zero: 3}"]
    job += ["--set=training={micro_batch: 1, global_batch: 64}", "--set=cluster.network.nodes_per_leaf=2"]
    answer = rigsim.json("sweep", *job, "--vary=cluster.network.oversubscription=1,16")
    harsh = ["--set=cluster.placement=scattered", "--set=cluster.network.routing=ecmp"]
    other = rigsim.json("run", *job, *harsh, "--set=cluster.network.oversubscription=16", "--advice=none")
    loss = 1 - other["tokens_per_s"] / answer["results"][1]["tokens_per_s"]
    assert loss > 0.05 and f"{loss:.0%}" in answer["verdict"][-1]


def test_a_sentence_names_a_workload_and_its_offers_without_a_colon(rigsim, root):
    screen = " ".join(rigsim("compare", root / "scenarios/three-quotes.yaml", "--details").stdout.split())
    assert "images on Offer A, Offer C: The torchvision loader" in screen
    assert not re.search(r"Offer .: (images|fine-tuning)", screen.partition("Assumes")[2])

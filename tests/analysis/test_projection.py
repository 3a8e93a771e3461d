"""Time, power and cost. Figures are worked out from the step time, so no fitted constant matters."""

import json

import pytest
import yaml
from pytest import approx

HOURS_A_YEAR = 8766


@pytest.fixture
def run(rigsim):
    def answer(cluster="4xh100", model="gpt2", training=None, **sections):
        training = {"accumulation": 2, "micro_batch": 8, **(training or {})}
        scenario = {"model": model, "cluster": cluster, "parallel": {}, "training": training, **sections}
        return rigsim.json("run", "-", "--advice=none", stdin=json.dumps(scenario))

    return answer


@pytest.mark.parametrize(
    ("model", "length", "samples", "unit"),
    [
        ("gpt2", {}, 1e9 / 1024, "tokens"),
        ("gpt2", {"tokens": "10B"}, 1e10 / 1024, "tokens"),
        ("gpt2", {"steps": 1000}, 64_000, "tokens"),
        ("gpt2", {"samples": 5000}, 5000, "tokens"),
        ("resnet-18", {}, 1e6, "images"),
        ("resnet-18", {"epochs": 2}, 2 * 1_281_167, "images"),
    ],
)
def test_the_jobs_length_gives_its_time(run, model, length, samples, unit):
    answer = run(model=model, training=length)
    job, span = answer["job"], answer["range"]
    assert (job["unit"], job["length_stated"]) == (unit, bool(length))
    assert job["time_s"] == approx(samples / 64 * answer["step_time_s"]) == job["days"] * 86400
    assert span["step_time_low_s"] < answer["step_time_s"] < span["step_time_high_s"]
    assert span["time_high_s"] / job["time_s"] == approx(span["step_time_high_s"] / answer["step_time_s"])
    assert span["cost_low_usd"] / answer["cost"]["job_usd"] == approx(span["time_low_s"] / job["time_s"])


def test_reinforcement_learning_counts_environment_steps_and_cpu_nodes(rigsim):
    scenario = "{model: nature-cnn, cluster: 1xh100, rl: {env: atari, mode: async, envs: 16, cpu_nodes: 2}}"
    answer = rigsim.json("run", "-", stdin=scenario)
    assert answer["job"]["unit"] == "environment steps"
    assert answer["job"]["time_s"] == approx(1e6 / answer["samples_per_s"])
    assert answer["cost"]["job_usd"] is None and "cpu_node_rent" in answer["cost"]["rent_source"]
    prices = "economics={gpu_rent: 2, cpu_node_rent: 0.5}"
    assert rigsim.json("run", "-", "--set", prices, stdin=scenario)["cost"]["rent_usd_per_h"] == 3


@pytest.mark.parametrize("basis", ["on-demand", "reserved", "spot", "owned", "purchase"])
def test_money_follows_from_the_stated_terms(run, basis):
    terms = {"node_price": 100_000, "gpu_rent": 2.5, "reserved_discount": "25%", "spot_discount": "50%"}
    terms |= {"lifetime": "2 years", "utilisation": "50%", "maintenance": "10%", "resale": "30%"}
    answer = run(economics={**terms, "electricity_price": 0.2, "pue": 1.5, "basis": basis})
    cost, hours = answer["cost"], answer["job"]["time_s"] / 3600
    electricity = answer["power"]["mean_w"] / 1000 * 1.5 * 0.2  # an hour
    fixed = 100_000 - 30_000 + 2 * 10_000
    expected = {
        "on-demand": 10 * hours,
        "reserved": 7.5 * hours,
        "spot": 5 * hours,
        "owned": (fixed / HOURS_A_YEAR + electricity) * hours,
        "purchase": 100_000 + electricity * hours,
    }
    assert cost["basis"] == basis
    assert cost["job_usd"] == approx(expected[basis]) == cost[basis.replace("-", "_") + "_usd"]
    assert cost["step_usd"] * answer["job"]["steps"] == approx(cost["job_usd"])
    assert cost["ownership_usd"] == approx(fixed + electricity * HOURS_A_YEAR)


def test_at_break_even_owning_costs_what_renting_does(run):
    use = run()["cost"]["break_even_utilisation"]
    cost = run(economics={"utilisation": use})["cost"]
    assert cost["owned_usd"] == approx(cost["on_demand_usd"])
    assert run(economics={"gpu_rent": 0.001})["cost"]["break_even_utilisation"] is None


@pytest.mark.parametrize(
    ("nodes", "network", "ports"),
    [
        (1, None, 0),
        (8, {}, 64),  # one switch
        (128, {}, 3 * 1024),  # a leaf's port down, one up, and the spine's
        (128, {"oversubscription": 4}, 1024 + 512),
        (128, {"topology": "single-switch"}, 1024),
        (512, {}, 5 * 4096),
    ],
)
def test_the_price_includes_the_switch_ports(run, nodes, network, ports):
    cluster = {"system": "dgx-h100", "nodes": nodes, "network": network}
    cost = run(cluster, economics={"node_price": 300_000, "port_price": 1000})["cost"]
    assert (cost["price_usd"], cost["network_price_usd"]) == (nodes * 300_000 + ports * 1000, ports * 1000)


def test_catalogue_prices_are_for_the_whole_machine_and_dated(run, root):
    devices, boards = (
        yaml.load((root / f"topologies/catalog/{name}.yaml").read_text(), yaml.CSafeLoader)
        for name in ("devices", "boards")
    )
    device, rest = devices["rtx-3090"], boards["desktop"]["rest_price"]
    cost = run("2x3090")["cost"]
    assert (cost["price_usd"], cost["rent_usd_per_h"]) == (2 * device["price"] + rest, 2 * device["rent"])
    assert str(device["price_date"]) in cost["price_source"] and device["rent_date"] in cost["rent_source"]
    bridged = {"gpu": "3090", "gpus": 2, "interconnect": "nvlink-pairs"}
    cost = run(bridged, economics={"gpu_price": 700, "bridge_price": 90, "price_date": "May 2031"})["cost"]
    assert cost["price_usd"] == 1400 + rest + 90 and "May 2031" in cost["price_source"]


@pytest.mark.parametrize(
    ("cluster", "unknown", "source", "key"),
    [
        ("1x4080", ["job_usd", "spot_usd", "rent_usd_per_h"], "rent_source", "gpu_rent"),
        ("p5.48xlarge", ["price_usd", "owned_usd", "purchase_usd"], "price_source", "node_price"),
        (
            {"gpu": "h100", "gpus": 16, "network": {"speed": "7 Gb/s"}},
            ["price_usd"],
            "price_source",
            "port_price",
        ),
        (
            {"gpu": "4090", "gpus": 2, "other_gpus": [{"gpu": "4080"}]},
            ["job_usd"],
            "rent_source",
            "node_rent",
        ),
    ],
)
def test_a_missing_price_is_null_and_names_its_key(run, cluster, unknown, source, key):
    cost = run(cluster)["cost"]
    assert [cost[name] for name in [*unknown, "break_even_utilisation"]] == [None] * (len(unknown) + 1)
    assert f"economics.{key}" in cost[source]
    assert run(cluster, economics={key: 5})["cost"][unknown[0]] > 0


def test_power_adds_up_and_stays_under_the_rating(run):
    answer = run("2xdgx-h100", economics={"pue": 1.25, "voltage": 200})
    power = answer["power"]
    assert power["mean_w"] == approx(power["gpus_w"] + power["hosts_w"] + power["network_w"])
    assert power["rated_w"] == approx(2 * 10_200 + power["network_w"]) and power["network_w"] > 0
    assert 0.2 * 16 * 700 < power["gpus_w"] < 16 * 700
    assert power["energy_kwh"] == approx(1.25 * power["mean_w"] * answer["job"]["time_s"] / 3.6e6)
    assert power["tokens_per_kwh"] == approx(1e9 / power["energy_kwh"])
    assert power["cooling_btu_per_h"] == approx(power["mean_w"] * 3600 / 1055.06, rel=1e-3)
    assert power["node_circuit_a"] == approx(10_200 / 200 / 0.8)


def test_power_follows_activity_and_the_cap(run):
    busy = run("16xh100")["power"]
    waiting = run({"gpu": "h100", "gpus": 16, "network": {"type": "ethernet", "speed": "1 Gb/s"}})["power"]
    assert waiting["gpus_w"] < 0.5 * busy["gpus_w"] and waiting["energy_kwh"] > busy["energy_kwh"]
    capped = run({"gpu": {"base": "h100", "power_limit": "300 W"}, "gpus": 16})["power"]
    assert capped["gpus_w"] <= 16 * 300 < busy["gpus_w"]
    assert capped["rated_w"] == approx(busy["rated_w"] - 16 * 400)


def test_unknown_power_is_null_until_it_is_given(run):
    answer = run("4xtpu-v5e")
    assert answer["power"]["mean_w"] is None and answer["cost"]["job_usd"] > 0
    cluster = {"gpu": {"base": "tpu-v5e", "power": "200 W"}, "gpus": 4}
    assert run(cluster, economics={"host_power": "500 W"})["power"]["rated_w"] == 1300


def test_mixed_cards_go_at_the_slower_ones_pace_and_are_each_paid_for(run):
    fast, slow = run("2x4090"), run("2x3090")
    mixed = run({"gpu": "4090", "gpus": 2, "other_gpus": [{"gpu": "3090"}]})
    assert mixed["step_time_s"] == approx(slow["step_time_s"], rel=0.03)
    for part, name in [("cost", "price_usd"), ("cost", "rent_usd_per_h"), ("power", "rated_w")]:
        assert mixed[part][name] == approx((fast[part][name] + slow[part][name]) / 2)
    # The RTX 4090 does the same work, and waits at a fifth of its 450 W for the rest of the step.
    working = fast["step_time_s"] / mixed["step_time_s"]
    faster_w = working * fast["power"]["gpus_w"] / 2 + (1 - working) * 90
    assert mixed["power"]["gpus_w"] == approx(faster_w + slow["power"]["gpus_w"] / 2, rel=0.02)


def test_the_resolved_scenario_gives_the_same_money(rigsim, run):
    first = run(
        "2xdgx-a100",
        training={"tokens": "1T"},
        economics={"basis": "owned", "gpu_rent": 1},
        reliability={"restart": "1 h"},
        faults={"slow_gpus": [{"speed": 0.9}]},
    )
    again = rigsim.json("run", "-", stdin=json.dumps(first["scenario"]))
    for part in ["job", "range", "power", "cost", "reliability", "faults"]:
        assert first[part] and again[part] == first[part]


@pytest.mark.parametrize(
    ("economics", "kind", "key"),
    [
        ("{gpu_price: 1, node_price: 2}", "input", "node_price"),
        ("{gpu_rent: -1}", "input", "gpu_rent"),
        ("{pue: 0.9}", "input", "pue"),
        ("{lifetime: 3}", "input", "lifetime"),
        ("{basis: rent}", "unknown-name", "basis"),
    ],
)
def test_bad_terms_are_refused(rigsim, economics, kind, key):
    error = rigsim.error("run", "-", stdin=f"{{model: gpt2, cluster: 1xh100, economics: {economics}}}")
    assert (error["kind"], error["key"]) == (kind, f"economics.{key}")


@pytest.mark.parametrize("offload", ["none", "optimizer", "all"])
@pytest.mark.parametrize("parallel", [{"zero": 3}, {"zero": 3, "tensor": 2}])
def test_a_checkpoint_holds_each_adapter_once_wherever_it_is_kept(run, offload, parallel):
    answer = run(
        training={"finetune": "lora", "lora_rank": 16, "offload": offload},
        parallel=parallel,
        reliability={"checkpoint_bandwidth": "1 MB/s"},
    )
    # Inputs and outputs of GPT-2's four projections, in each of 12 layers.
    adapters = 12 * 16 * 768 * ((1 + 3) + (1 + 1) + (1 + 4) + (4 + 1))
    assert answer["reliability"]["checkpoint_write_s"] == approx(12 * adapters / 1e6)

"""Each question of docs/start.md is answered by its command. The bounds are wide enough for any refit."""

import json
import re
import shlex

import h5py
import pytest

GIB = 2**30


@pytest.fixture
def ask(rigsim, root):
    """The answer to the command in the page's table that has these words, and its screen as one line."""
    commands = re.findall(r"\? \| `rigsim (.*?)` \|", (root / "docs/start.md").read_text())
    assert len(commands) == 7

    def answer(words):
        [command] = [command for command in commands if words in command]
        path = rigsim.folder / "answer.h5"
        text = rigsim(*shlex.split(command), "-o", path, cwd=root).stdout
        text = text.replace(str(path), path.name)
        assert max(map(len, text.splitlines())) <= 100
        assert not re.search(r"reduce-scatter|all-gather|all-reduce|\bnan\b|\binf\b", text)
        with h5py.File(path) as file:
            found, screen = json.loads(file["summary"][()]), " ".join(text.split())
        assert found["verdict"][0] in screen
        return found, screen

    return answer


def shows(screen, value, form="#"):
    """Whether the value stands, rounded, where `form` has its #."""
    figures = re.findall(re.escape(form).replace(r"\#", r"(\d[\d,]*(?:\.\d+)?)"), screen)
    return any(float(figure.replace(",", "")) == pytest.approx(value, rel=0.03) for figure in figures)


def remedy(answer, setting):
    return next(remedy for remedy in answer["advice"]["remedies"] if setting in remedy["settings"])


def test_a100_or_h100(ask):
    answer, screen = ask("4xh100")
    rows = answer["results"]
    assert answer["fastest"]["label"] == min(rows, key=lambda row: row["job"]["days"])["label"]
    assert answer["cheapest"]["label"] == min(rows, key=lambda row: row["cost"]["job_usd"])["label"]
    assert [row["gpus"] for row in rows] == [8, 4] and answer["what_if"]
    assert len({row["scenario"]["training"]["global_batch"] for row in rows}) == 1
    for row in rows:
        days, cost = row["job"]["days"], row["cost"]
        assert 2 < days < 8 and 0.1 < cost["break_even_utilisation"] < 1
        assert row["label"] in screen and shows(screen, days)
        assert shows(screen, cost["job_usd"], "$#") and shows(screen, cost["price_usd"], "$#")
        assert shows(screen, 100 * cost["break_even_utilisation"], "#%")


def test_three_quotes(ask):
    answer, screen = ask("quotes")
    assert len(answer["results"]) == 6 and all(row["fits"] for row in answer["results"])
    assert all(shows(screen, price, "€#") for price in (118_000, 139_000, 82_000))
    assert "would lead" in screen


def test_a_bridge_pays_under_fsdp_but_hardly_under_ddp(ask):
    answer, screen = ask("nvlink")
    rates = {tuple(row["varied"].values()): row["tokens_per_s"] for row in answer["results"]}
    assert 1 < rates["nvlink-pairs", 0] / rates["pcie", 0] < 1.2
    assert rates["nvlink-pairs", 3] / rates["pcie", 3] > 1.4
    assert all(shows(screen, rate) for rate in rates.values())


def test_two_nodes_on_ethernet(ask):
    answer, screen = ask("10gbe")
    advice = answer["advice"]
    assert advice["gain_over_one_node"] < 0.5 and shows(screen, advice["gain_over_one_node"], "#×")
    assert answer["breakdown_s"]["data_communication"] > answer["step_time_s"] / 2 and "10 Gb/s" in screen
    # The weights are 16 GB, and each step gathers them more than once.
    assert max(map(float, re.findall(r"([\d.]+) GB\b", answer["bottleneck"]))) > 16
    within_nodes = remedy(answer, "parallel.shard_group=8")
    assert within_nodes["speedup"] > 2 and within_nodes["label"] in screen
    assert advice["enough_network_bytes_per_s"] > 10e9 / 8


def test_an_8b_model_on_one_4090(ask):
    answer, screen = ask("4090")
    needed_gib = answer["memory"]["needed_bytes"] / GIB
    assert not answer["fits"] and needed_gib > 100 and shows(screen, needed_gib, "# GiB")
    assert remedy(answer, "training.finetune=qlora")["memory_total_bytes"] <= 24 * GIB
    assert "--set training.finetune=qlora" in screen


@pytest.mark.unsanitized
def test_the_cheapest_way_within_30_days(ask):
    answer, screen = ask("--deadline")
    cheapest = answer["results"][answer["cheapest"]["index"]]
    days, usd = cheapest["job"]["days"], cheapest["cost"]["job_usd"]
    assert days <= 30 and shows(screen, days, "# days")
    # 2.2e21 FLOPs, at the few hundred TFLOP/s that two or three dollars an hour rent.
    assert 1000 < usd < 15_000 and shows(screen, usd, "$#")


@pytest.mark.unsanitized
def test_one_slow_gpu_among_512(ask):
    answer, screen = ask("slow-gpu")
    faults = answer["faults"]
    assert 0.10 < faults["slowdown"] <= 0.25 and shows(screen, 100 * faults["slowdown"], "#%")
    assert faults["lost_gpus"] > 40 and shows(screen, faults["lost_gpus"])
    assert shows(screen, faults["extra_time_s"] / 86400, "# days")
    assert shows(screen, faults["extra_cost_usd"], "$#")

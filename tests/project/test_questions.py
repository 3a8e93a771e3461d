"""Each command of docs/questions.md answers its question. The bounds are wide enough for any refit."""

import re
import shlex

import pytest


@pytest.fixture
def ask(rigsim, root):
    """The screen of the page's command with this number, as one line."""
    commands = re.findall(r"```sh\nrigsim (.*)\n```", (root / "docs/questions.md").read_text())
    assert len(commands) == 6

    def screen(number):
        text = rigsim(*shlex.split(commands[number - 1]), cwd=root).stdout
        assert max(map(len, text.splitlines())) <= 100
        assert not re.search(r"reduce-scatter|all-gather|all-reduce|\bnan\b|\binf\b", text)
        return " ".join(text.split())

    return screen


def number(pattern, screen):
    found = re.search(pattern.replace("#", r"([\d,.]*\d)"), screen)
    assert found, f"{pattern} is not in: {screen}"
    return float(found[1].replace(",", ""))


def test_a100_or_h100(ask):
    screen = ask(1)
    assert re.match(r"Too close to call on speed|\S+ \w+ SXM.* finishes \d+% sooner", screen)
    assert re.search(r"% (less|more) to rent\..*Bought, ", screen) and "days (range)" in screen
    for name in ["8× A100 SXM 80GB", "4× H100 SXM"]:
        assert 2 < number(rf"{name} \d+/80 GiB [\d,]+ # \(", screen) < 8
        assert 10 < number(rf"{name} \$[\d.]+ \$[\d,]+ \$[\d,]+ #% use", screen) < 100
    assert "the same global batch" in screen and "4× H100 SXM on NVSwitch" in screen


def test_a_bridge_pays_under_fsdp_but_hardly_under_ddp(ask):
    screen = ask(2)
    rates = {
        (wiring, zero): number(rf" {wiring} {zero} # ", screen)
        for wiring in ["pcie", "nvlink-pairs"]
        for zero in [0, 3]
    }
    assert 1 < rates["nvlink-pairs", 0] / rates["pcie", 0] < 1.2
    assert rates["nvlink-pairs", 3] / rates["pcie", 3] > 1.4
    assert "With zero=0: nvlink-pairs is" in screen and "With zero=3: nvlink-pairs is" in screen


def test_two_nodes_on_ethernet(ask):
    screen = ask(3)
    assert number("2 nodes deliver #× the throughput of 1", screen) < 0.5
    assert number("gather # GB of weights", screen) > 16 and "10 Gb/s" in screen
    assert "shard within each node" in screen and re.search(r"No gain beyond .{0,12}Gb/s", screen)


def test_an_8b_model_on_one_4090(ask):
    screen = ask(4)
    assert number("^Does not fit: # GiB needed", screen) > 100
    assert number(r"What fits.* QLoRA [a-z ]+ # GiB", screen) <= 24
    assert "--set training.finetune=qlora" in screen


@pytest.mark.unsanitized
def test_the_cheapest_way_within_30_days(ask):
    screen = ask(5)
    assert number("^Cheapest within 30 days: .*?, which takes # days", screen) <= 30
    # 2.2e21 FLOPs, at the few hundred TFLOP/s that two or three dollars an hour rent.
    assert 1000 < number(r"and costs \$# to rent", screen) < 15_000


@pytest.mark.unsanitized
def test_one_slow_gpu_among_512(ask):
    screen = ask(6)
    assert 10 < number("^With GPU 77 at 80% speed, every step takes #% longer", screen) <= 25
    assert number("wastes the work of # of the 512", screen) > 40
    assert re.search(r"adds [\d.]+ days and \$[\d,]+ \(on-demand\) for 1T tokens", screen)

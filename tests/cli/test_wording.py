"""What a buyer reads: the same units everywhere, surprises explained, and nothing said twice."""

import re

import pytest

FIXED = ["--set=parallel={}", "--set=training.micro_batch=8"]
LOOP = ["--model=nature-cnn", "--set=rl={env: atari, envs: 16, rollout_steps: 8}"]


def flowed(rigsim, *arguments):
    screen = rigsim(*arguments).stdout
    assert max(map(len, screen.splitlines())) <= 100
    return " ".join(screen.split())


@pytest.mark.parametrize(
    "command",
    [
        ["run", "--cluster=2xa100"],
        ["plan", "--cluster=2xa100"],
        ["scale", "--cluster=2xa100", "--gpus=1,2"],
        ["compare", "2xa100", "1xh100"],
    ],
)
@pytest.mark.parametrize(("job", "unit"), [(["--model=resnet-50"], "images/s"), (LOOP, "env steps/s")])
def test_every_screen_counts_the_same_thing(rigsim, command, job, unit):
    screen = flowed(rigsim, *command, *job)
    assert unit in screen.replace("environment steps/s", "env steps/s") and "samples/s" not in screen
    assert not re.search(r"\d{4} (images|env\w* steps)/s", screen)


def test_the_verdict_groups_its_digits(rigsim):
    answer = rigsim.json("run", "--model=gpt2", "--cluster=8xa100", *FIXED)
    shown = re.search(r"(\d{1,3}(,\d{3})+) tokens/s", answer["verdict"][0])[1]
    assert int(shown.replace(",", "")) == pytest.approx(answer["tokens_per_s"], rel=0.005)


def test_a_grid_lists_long_plans_beneath(rigsim):
    command = ["sweep", "--model=llama-3.2-3b", "--cluster=16xa100"]
    command += ["--vary=cluster.network.speed=10Gb/s,400Gb/s", "--vary=cluster.network.nics_per_node=1,8"]
    command += ["--vary=training.global_batch=32,256"]
    answer = rigsim.json(*command)
    screen = rigsim(*command).stdout
    plans = dict(re.findall(r"^  Plan (\d+): (.*)\.$", screen, re.MULTILINE))
    numbers = re.findall(r"^ +\d+ Gb/s .* (\d+)$", screen, re.MULTILINE)
    for number, row in zip(numbers, answer["results"], strict=True):
        assert set(plans[number].split(", ")) <= set(row["plan"].split(", "))


def test_a_wrapped_plan_breaks_at_its_commas(rigsim):
    plan = ["--set=parallel={zero: 2}", "--set=training.micro_batch=4"]
    screen = rigsim("compare", "--model=llama-3.2-1b", *plan, "8xmi300x", "16xa100").stdout
    assert screen.count("micro-batch 4") == 2


def test_an_odd_vocabulary_is_worth_padding(rigsim):
    def settings(*more):
        answer = rigsim.json("run", "--model=gpt2", "--cluster=2xa100", *FIXED, "--advice=more", *more)
        return [remedy["settings"] for remedy in answer["advice"]["remedies"]]

    assert ["model.vocab=50304"] in settings()
    assert "model.vocab" not in str(settings("--set=model.vocab=50304"))


def test_wiring_that_one_gpu_never_uses_does_not_widen_its_range(rigsim):
    for cluster, widened in (("2xgaudi2", True), ("1xgaudi2", False)):
        causes = rigsim.json("run", "--model=gpt2", *FIXED, "--cluster", cluster)["range"]["widened_because"]
        assert any("cluster.interconnect" in cause for cause in causes) == widened


def test_a_sweep_does_not_race_text_against_images(rigsim):
    command = ["sweep", "--model=gpt2", "--cluster=2xa100", *FIXED, "--vary=model=resnet-50,gpt2"]
    (sentence,) = rigsim.json(*command)["verdict"]
    assert not re.search(r"\d", sentence)
    assert "samples/s" in flowed(rigsim, *command)


@pytest.mark.parametrize(("seq_len", "assumed"), [(512, False), (1024, True)])
def test_a_longest_sample_is_assumed_only_within_the_sequence(rigsim, seq_len, assumed):
    lengths = ["--set=training.lengths={mean: 100}", f"--set=training.seq_len={seq_len}"]
    screen = flowed(rigsim, "run", "--model=gpt2", "--cluster=1xa100", *FIXED, *lengths, "--details")
    assert ("Lengths of at most 919 tokens" in screen) == assumed


@pytest.mark.parametrize("job", [FIXED, ["--set=inference={batch: 4}"]])
@pytest.mark.parametrize(
    ("cluster", "basis", "said"),
    [
        ("1xrtx-pro-6000", "on-demand", "unknown without a rent: none is known"),
        ("1xrtx-pro-6000", "owned", "on the owned basis; rent unknown, price $"),
        ("1xtpu-v4", "owned", "unknown without a price: none is known"),
    ],
)
def test_an_unknown_cost_says_what_it_lacks(rigsim, job, cluster, basis, said):
    command = ["run", "--model=gpt2", f"--cluster={cluster}", f"--set=economics.basis={basis}", *job]
    assert said in flowed(rigsim, *command)
    assert not re.search(r"unknown (an hour|on the|owned|\()", flowed(rigsim, *command, "--details"))

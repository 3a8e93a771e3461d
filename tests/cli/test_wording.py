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
    assert unit in screen and "samples/s" not in screen
    assert not re.search(r"\d{4} (images|env\w* steps)/s", screen)


def test_the_verdict_groups_its_digits(rigsim):
    answer = rigsim.json("run", "--model=gpt2", "--cluster=8xa100", *FIXED)
    shown = re.search(r"(\d{1,3}(,\d{3})+) tokens/s", answer["verdict"][0])[1]
    assert int(shown.replace(",", "")) == pytest.approx(answer["tokens_per_s"], rel=0.005)


def test_scaling_above_100_percent_is_explained(rigsim):
    """A step of few tokens is in large part the update of the weights, which the GPUs share."""
    job = ["--model=llama-3.1-8b", "--set=training.global_batch=8", "--set=parallel={zero: 2}"]
    answer = rigsim.json("run", *job, "--cluster=8xh100")
    assert answer["scaling_efficiency"] > 1.01
    assert "Scaling passes 100%" in answer["verdict"][-1]
    assert flowed(rigsim, "compare", *job, "8xh100", "8xh200").count("Scaling passes 100%") == 1
    assert "passes 100%" not in flowed(rigsim, "run", *job, "--cluster=8x3090")


def test_a_long_comparison_describes_its_leaders_and_the_search_once(rigsim):
    clusters = ["1x3090", "8xa100", "8xh100", "8xh200", "8xv100"]
    screen = flowed(rigsim, "compare", "--model=llama-3.2-3b", *clusters)
    assumes = screen[screen.index("Assumes") :]
    assert assumes.count("(parallel)") == 1
    assert "H200 SXM: one node" in assumes and assumes.count(": one node") <= 3
    assert "fp16" in assumes  # the V100's, although it is not described
    assert "--json has the hardware" in assumes


def test_a_grid_gives_one_cause_and_lists_long_plans_beneath(rigsim):
    command = ["sweep", "--model=llama-3.2-3b", "--cluster=16xa100"]
    command += ["--vary=cluster.network.speed=10Gb/s,400Gb/s", "--vary=cluster.network.nics_per_node=1,8"]
    command += ["--vary=training.global_batch=32,256"]
    answer = rigsim.json(*command)
    verdict = " ".join(answer["verdict"])
    assert verdict.count("That is") == 1 and verdict.count(" At ") == 1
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
        return {remedy["label"]: remedy["settings"] for remedy in answer["advice"]["remedies"]}

    assert settings()["pad the vocabulary"] == ["model.vocab=50304"]
    assert "pad the vocabulary" not in settings("--set=model.vocab=50304")


def test_wiring_that_one_gpu_never_uses_does_not_widen_its_range(rigsim):
    assert "cluster.interconnect" in flowed(rigsim, "run", "--model=gpt2", *FIXED, "--cluster=2xmi300x")
    assert "cluster.interconnect" not in flowed(rigsim, "run", "--model=gpt2", *FIXED, "--cluster=1xmi300x")


def test_scaling_that_comes_from_padding_says_so(rigsim):
    job = ["--model=gpt2", "--cluster=2xh100", "--set=model.layers=2", "--set=parallel={tensor: 2}"]
    answer = rigsim.json("run", *job)
    assert answer["scaling_efficiency"] > 1.01 and "pads the vocabulary" in answer["verdict"][-1]
    assert rigsim.json("run", *job, "--set=model.vocab=50432")["scaling_efficiency"] < 1


def test_a_sweep_does_not_race_text_against_images(rigsim):
    command = ["sweep", "--model=gpt2", "--cluster=2xa100", *FIXED, "--vary=model=resnet-50,gpt2"]
    (sentence,) = rigsim.json(*command)["verdict"]
    assert "do not compare" in sentence
    assert "samples/s" in flowed(rigsim, *command)

"""Fine-tuning's keys, from a scenario to its answer."""

import json

import pytest

GIB = 2**30
LORA = {"finetune": "lora", "lora_rank": 8}
VARIED = {"lengths": {"mean": 300, "deviation": 200}, "seq_len": 2048, "micro_batch": 8, "global_batch": 8}


def scenario(model="qwen2.5-0.5b", gpu="a100-sxm-80gb", software=None, **training):
    return {
        "model": model,
        "cluster": {"gpu": gpu, "gpus": 1},
        "training": {"seq_len": 1024, "micro_batch": 2, "global_batch": 2, **training},
        "software": {"stack": "transformers", **(software or {})},
        "parallel": {"data": 1},
    }


@pytest.fixture
def run(rigsim):
    def run(document=None, **keys):
        return rigsim.json("run", "-", "--advice=none", stdin=json.dumps(document or scenario(**keys)))

    return run


def about(notes):
    return {(note["kind"], note["key"]) for note in notes}


# The peaks that PyTorch 2.13 and Transformers 5.27 reach on meta tensors.
@pytest.mark.parametrize(
    ("gib", "keys"),
    [
        (15.404, {"seq_len": 512, "micro_batch": 8, "global_batch": 8, **LORA}),
        (8.376, {"seq_len": 512, "weights": "fp32", "recompute": "full"}),
        (17.825, {"model": "gemma-2-2b", "lora_targets": "qv", **LORA}),
        (12.316, {"model": "gpt2", "micro_batch": 8, "global_batch": 8, "weights": "fp32", "dropout": True}),
    ],
)
def test_the_peak_is_pytorchs(run, gib, keys):
    assert run(**keys)["memory"]["allocated_bytes"] / GIB == pytest.approx(gib, rel=0.01)


def test_an_update_that_is_not_fused_holds_one_more_copy(run):
    tiny = {"model": "mistral-7b", "seq_len": 64}
    fused, named = run(**tiny), run(optimizer="adam-bf16", **tiny)
    assert fused["memory"]["allocated_bytes"] == pytest.approx(8 * 7.2417e9, rel=0.005)
    assert named["memory"]["allocated_bytes"] == pytest.approx(10 * 7.2417e9, rel=0.005)
    assert ("assumed", "training.fused_optimizer") in about(named["assumptions_about"])
    assert run(optimizer="adam-bf16", fused_optimizer=True, **tiny)["memory"] == fused["memory"]


def test_time_follows_the_mean_and_memory_the_longest_batch(run):
    keys = {"model": "mistral-7b", "recompute": "full", **LORA, **VARIED}
    padded, grouped, joined = run(**keys), run(group_by_length=True, **keys), run(padding_free=True, **keys)
    even = run(**{**keys, "lengths": 300})
    assert joined["step_time_s"] == pytest.approx(even["step_time_s"], rel=0.03)
    assert even["step_time_s"] < grouped["step_time_s"] < padded["step_time_s"] / 1.5
    assert padded["tokens_per_s"] == pytest.approx(8 * 300 / padded["step_time_s"], rel=0.01)
    peaks = [each["memory"]["allocated_bytes"] for each in (even, joined, padded)]
    assert peaks == sorted(set(peaks))
    assert grouped["memory"]["allocated_bytes"] == pytest.approx(peaks[-1], rel=0.01)


def test_dpo_runs_both_of_a_pair_and_a_reference(run):
    keys = {"model": "mistral-7b", **LORA, "lora_targets": "qv"}
    pairs, doubled = run(objective="dpo", **keys), run(micro_batch=4, global_batch=4, **keys)
    # With frozen weights the backward pass costs about what the forward pass does.
    assert pairs["step_time_s"] / doubled["step_time_s"] == pytest.approx(1.45, abs=0.1)


def test_narrower_products_are_faster(run):
    keys = {"model": "llama-3.1-8b", "gpu": "b200", "software": {"stack": "megatron"}, "seq_len": 8192}
    steps = [
        run(**keys, **LORA, **more)["step_time_s"]
        for more in (
            {"precision": "bf16"},
            {"precision": "fp8", "fp8_scaling": "block"},
            {"precision": "fp8"},
            {"precision": "fp8", "attention_precision": "fp8"},
            {"precision": "fp4", "attention_precision": "fp8"},
        )
    ]
    assert steps == sorted(set(steps), reverse=True)


def test_the_written_scenario_gives_the_same_answer(run):
    first = run(
        recompute="full", offload=["optimizer", "activations"], software={"sharding": "deepspeed"}, **VARIED
    )
    for answer in (first, run(), run(software={"stack": "unsloth"}, finetune="qlora", recompute="full")):
        again = run(answer["scenario"])
        assert (again["step_time_s"], again["memory"]) == (answer["step_time_s"], answer["memory"])


def test_the_usual_words_are_understood(run):
    software = {"stack": "HuggingFace", "attention": "sdpa"}
    typed = run(optimizer="AdamW", recompute=True, precision="bfloat16", software=software)["scenario"]
    assert typed == run(optimizer="adam", recompute="full")["scenario"]
    assert run(gpu="v100", software=software)["scenario"] == run(gpu="v100")["scenario"]


@pytest.mark.parametrize(
    ("key", "keys"),
    [
        ("weights", {"weights": "fp8"}),
        ("weights", {"weights": "bf16", "precision": "fp32"}),
        ("weights", {"weights": "fp4", "finetune": "qlora"}),
        ("autocast", {"autocast": False}),
        ("offload", {"offload": ["activations", "disk"]}),
        ("objective", {"objective": "dpo", "model": "resnet-50"}),
        ("lengths", {"lengths": 100, "model": "resnet-50"}),
        ("precision", {"precision": "fp4"}),
    ],
)
def test_what_cannot_be_names_its_key(rigsim, key, keys):
    assert rigsim.error("run", "-", stdin=json.dumps(scenario(**keys)))["key"] == f"training.{key}"


def test_idle_keys_are_noted(run):
    idle = {
        "lora_targets": "qv",
        "fp8_scaling": "row",
        "attention_precision": "fp8",
        "padding_free": True,
        "recompute_layers": 2,
    }
    assert about(run(**idle)["notes_about"]) >= {("no-effect", f"training.{key}") for key in idle}

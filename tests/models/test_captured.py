"""Captured models without PyTorch: their files, the engine's use of them, and the zoo's."""

import json
from pathlib import Path

import pytest

# It is never regenerated: later releases must open it. A 4×4 convolution makes 256 tokens
# of 256 values from 64×64 pixels; four blocks follow, each a norm and causal attention in two heads; then 10
# classes.
VERSION_1 = Path(__file__).parents[1] / "files" / "version-1-model.json"
BLOCK_PARAMETERS = 2 * 256 + 4 * (256 * 256 + 256)
PARAMETERS = (48 + 1 + 2) * 256 + 4 * BLOCK_PARAMETERS + 257 * 10
FLOPS = 2 * (256 * 48 * 256 + 4 * (4 + 2) * 256**3 + 2560)


def scenario(model=VERSION_1, cluster="1xa100", **sections):
    sections["training"] = {"global_batch": 512, "micro_batch": 64, "recompute": "none"} | sections.get(
        "training", {}
    )
    sections["parallel"] = {"zero": 0} | sections.get("parallel", {})
    return json.dumps({"model": str(model), "cluster": cluster, "input": {"loader": "synthetic"}, **sections})


def simulate(rigsim, *arguments, **sections):
    return rigsim.json("run", "-", "--advice", "none", stdin=scenario(*arguments, **sections))


def activations(answer):
    return answer["memory"]["parts_bytes"]["activations"]


def edited(tmp_path, path, value):
    document = owner = json.loads(VERSION_1.read_text())
    for key in path[:-1]:
        owner = owner[key]
    owner[path[-1]] = value
    (tmp_path / "edited.json").write_text(json.dumps(document))
    return tmp_path / "edited.json"


def test_a_file_of_version_1_opens(rigsim):
    model = simulate(rigsim)["model"]
    assert (model["name"], model["parameters"]) == ("version-1", PARAMETERS)
    assert model["forward_flops_per_sample"] == FLOPS


def test_the_file_may_be_saved_by_an_editor_and_found_from_a_resolved_scenario(rigsim, tmp_path):
    text = json.dumps(json.loads(VERSION_1.read_text()), indent=1, sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "my model").write_text(text, encoding="utf-16")
    answer = simulate(rigsim, "./my model")
    assert answer["step_time_s"] == simulate(rigsim)["step_time_s"]
    again = rigsim.json("run", "-", "--advice", "none", stdin=json.dumps(answer["scenario"]), cwd="/")
    assert again["step_time_s"] == answer["step_time_s"]


def test_memory_follows_the_saved_tensors(rigsim):
    """A block keeps the norm's input, the two products' inputs and the queries, keys and values. Under
    autocast its input is in 16 bits too, since a convolution made it, but the norm keeps an fp32 copy."""
    tensor = 64 * 256 * 256
    for training, block_bytes in (
        ({"precision": "tf32"}, 6 * 4 * tensor),
        ({"weights": "bf16"}, 6 * 2 * tensor),
        ({}, (4 + 5 * 2) * tensor),
    ):
        assert 4 * block_bytes < activations(simulate(rigsim, training=training)) < 5.2 * block_bytes


def test_unfused_attention_keeps_its_scores_unless_they_are_recomputed(rigsim):
    scores = 64 * 2 * 256 * 256
    fused = simulate(rigsim)
    unfused = simulate(rigsim, software={"attention": "unfused"})
    selective = simulate(rigsim, software={"attention": "unfused"}, training={"recompute": "selective"})
    assert activations(unfused) - activations(fused) == pytest.approx(4 * (4 + 2) * scores, rel=0.25)
    assert activations(unfused) - activations(selective) == pytest.approx(3 * (4 + 2) * scores, rel=0.01)
    assert fused["step_time_s"] < unfused["step_time_s"] < selective["step_time_s"]


def test_recomputation_trades_time_for_memory(rigsim):
    answers = [simulate(rigsim, training={"recompute": name}) for name in ("none", "per-op", "full")]
    assert activations(answers[0]) > activations(answers[1]) > activations(answers[2])
    assert answers[0]["step_time_s"] < answers[1]["step_time_s"] < answers[2]["step_time_s"]


def test_the_state_is_sharded_and_offloaded(rigsim):
    def state(**sections):
        return simulate(rigsim, VERSION_1, "4xa100", **sections)["memory"]["parts_bytes"]

    assert state()["optimizer"] == 8 * PARAMETERS
    assert state(parallel={"zero": 3})["weights"] == 4 * PARAMETERS / 4
    assert state(parallel={"zero": 3}, training={"offload": "optimizer"})["optimizer"] == 0


def test_a_compiler_and_channels_last_save_time(rigsim):
    plain = simulate(rigsim)["breakdown_s"]["compute"]
    assert simulate(rigsim, software={"compile": True})["breakdown_s"]["compute"] < 0.9 * plain
    assert simulate(rigsim, software={"layout": "nhwc"})["breakdown_s"]["compute"] < plain


def test_fp8_speeds_up_wide_linear_layers(rigsim):
    def compute(precision):
        training = {"global_batch": 1, "micro_batch": 1, "precision": precision}
        answer = simulate(rigsim, "flux.1-dev", "1xb200", training=training, software={"compile": True})
        return answer["breakdown_s"]["compute"]

    assert 0.5 < compute("fp8") / compute("bf16") < 0.95


def test_the_search_offers_only_data_parallelism(rigsim):
    plans = rigsim.json(
        "plan", "--model", "llava-1.5-7b", "--cluster", "8xa100", "--set", "software.stack=megatron"
    )
    assert plans["results"]
    assert all(row["plan"].startswith("data 8, ") for row in plans["results"])


def test_the_timeline_shows_the_modules_names(rigsim, tmp_path):
    rigsim("run", "-", "--advice", "none", "--trace", "trace.json", stdin=scenario())
    names = {event.get("name") for event in json.loads((tmp_path / "trace.json").read_text())["traceEvents"]}
    assert {"stem.0: convolution", "blocks.*.qkv: addmm", "head: mm"} <= names


def test_images_come_through_the_loader(rigsim):
    job = json.loads(scenario()) | {"input": {"workers_per_node": 1, "cpu_time_per_sample": "10 ms"}}
    answer = rigsim.json("run", "-", "--advice", "none", stdin=json.dumps(job))
    assert answer["samples_per_s"] == pytest.approx(100, rel=0.02)


@pytest.mark.parametrize(
    ("section", "key", "value"),
    [
        ("parallel", "tensor", 2),
        ("parallel", "pipeline", 2),
        ("parallel", "context", 2),
        ("parallel", "expert", 2),
        ("training", "finetune", "lora"),
        ("training", "image_size", 128),
        ("training", "seq_len", 128),
        ("training", "tokens", 1e9),
    ],
)
def test_what_the_recording_cannot_say_is_refused(rigsim, section, key, value):
    error = rigsim.error("run", "-", stdin=scenario(VERSION_1, "2xa100", **{section: {key: value}}))
    assert error["key"] == f"{section}.{key}"


def test_a_missing_mode_is_refused_or_noted(rigsim, tmp_path):
    modes = json.loads(VERSION_1.read_text())["modes"]
    path = edited(tmp_path, ["modes"], {"autocast": modes["autocast"]})
    error = rigsim.error("run", "-", stdin=scenario(path, training={"precision": "fp32"}))
    assert error["key"] == "training.precision"
    notes = simulate(rigsim, path, training={"weights": "bf16"})["notes_about"]
    assert {"kind": "approximated", "key": "training.weights"} in notes


LAYER = ["modes", "half", "layers", 1]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["version"], 2),
        (["surprise"], 1),
        (["parameters"], 5),
        (["batch"], 0),
        (["own_mode"], "fp64"),
        (["operators", 0, 0], "teleport"),
        (["operators", 0, 2], 3.5),
        (["operators", 0, 4], [1, -1]),
        (["operators", 0, 4], 1e300),
        (["operators", 0], ["matmul", "mm", 2]),
        (["modes", "half", "order", 0], 99),
        (["modes", "half", "order"], [1] * 4097),
        ([*LAYER, "steps"], []),
        ([*LAYER, "steps", 0, 4], [10**6]),
        ([*LAYER, "steps", 0, 4], [0] * 500_000),
        ([*LAYER, "trained"], "many"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_damaged_file_is_refused(rigsim, tmp_path, path, value):
    error = rigsim.error("run", "-", stdin=scenario(edited(tmp_path, path, value)))
    assert (error["kind"], error["key"]) == ("input", "model")


def test_a_cut_file_is_refused_at_its_last_line(rigsim, tmp_path):
    (tmp_path / "cut.json").write_text("\n".join(VERSION_1.read_text().splitlines()[:20]))
    assert rigsim.error("run", "-", stdin=scenario("cut.json"))["line"] == 20


# The parameters that the libraries count, and PyTorch's own count of a sample's forward GFLOPs.
@pytest.mark.parametrize(
    ("name", "parameters", "gflops"),
    [
        ("sd-1.5", 859_520_964, 803.27),
        ("sdxl", 2_567_463_684, 6761.24),
        ("flux.1-dev", 11_901_408_320, 74384.65),
        ("dit-xl-2", 749_826_464, 237.33),
        ("wan2.1-t2v-1.3b", 1_418_996_800, 283001.79),
        ("mask-rcnn-r50", 44_454_513, 268.58),
        ("retinanet-r50", 34_068_119, 303.08),
        ("detr-r50", 41_524_768, 120.34),
        ("deeplabv3-r50", 42_004_074, 357.44),
        ("segformer-b0", 3_752_694, 16.776),
        ("videomae-base", 86_534_800, 360.69),
        ("whisper-small", 241_734_912, 429.88),
        ("clip-vit-b-32", 151_277_313, 14.777),
        ("swin-tiny", 28_288_354, 8.9811),
        ("llava-1.5-7b", 7_063_427_072, 14487.66),
    ],
)
def test_the_zoo(rigsim, name, parameters, gflops):
    answer = simulate(rigsim, name, "8xh100", training={"global_batch": 8, "micro_batch": 1})
    assert answer["model"]["parameters"] == parameters
    # Mask R-CNN's proposals are random.
    tolerance = 0.05 if name == "mask-rcnn-r50" else 1e-4
    assert answer["model"]["forward_flops_per_sample"] == pytest.approx(gflops * 1e9, rel=tolerance)
    assert {"kind": "assumed", "key": "model"} in answer["assumptions_about"]


def test_per_op_recomputation_does_not_keep_a_layers_result_twice(rigsim):
    """Each of VGG's layers is one convolution, whose result is the next one's checkpoint."""
    none, per_op = (simulate(rigsim, "vgg-16", training={"recompute": name}) for name in ("none", "per-op"))
    assert activations(per_op) <= activations(none)

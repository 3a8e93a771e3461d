"""Built-in transformers and Hugging Face configs, through rigsim show."""

import json
from pathlib import Path

import pytest
import yaml

COUNTS = yaml.safe_load(Path(__file__).with_name("hugging_face_counts.yaml").read_text())


@pytest.fixture
def show(rigsim, tmp_path):
    """The card of a config, saved as the config.json of a folder."""

    def show_config(config):
        (tmp_path / "modèle").mkdir(exist_ok=True)
        (tmp_path / "modèle/config.json").write_text(json.dumps(config, indent=1))
        return rigsim.json("show", "./modèle")

    return show_config


@pytest.mark.parametrize("entry", COUNTS, ids=lambda entry: entry.get("class", entry["model_type"]))
def test_parameters_equal_those_that_transformers_builds(show, entry):
    config = {key: value for key, value in entry.items() if key not in ("class", "parameters", "inexact")}
    if "class" in entry:
        config["architectures"] = [entry["class"]]
    margin = entry["parameters"] * 5e-4 if entry.get("inexact") else 0
    assert abs(show(config)["parameters"] - entry["parameters"]) <= margin


def test_a_nested_text_model_is_simulated_alone_and_says_so(show):
    text = {"num_hidden_layers": 34, "hidden_size": 2560, "intermediate_size": 10240, "sliding_window": 1024}
    card = show({"model_type": "gemma3", "text_config": text, "vision_config": {"hidden_size": 1152}})
    assert (card["name"], card["parameters"]) == ("modèle", 3_880_263_168)
    assert any("text_config" in note for note in card["notes"])
    assert any("head_dim 256" in note for note in card["notes"])


@pytest.mark.parametrize(
    ("config", "window", "full_every"),
    [
        ({"model_type": "mistral"}, 4096, 0),
        ({"model_type": "mistral", "sliding_window": None}, 0, 0),
        ({"model_type": "qwen2", "sliding_window": 512}, 0, 0),
        ({"model_type": "gpt_oss"}, 128, 2),
        ({"model_type": "llama4", "text_config": {"model_type": "llama4_text"}}, 8192, 4),
        ({"model_type": "gemma2"}, 4096, 2),
        ({"model_type": "gemma3_text", "num_hidden_layers": 12, "sliding_window": 512}, 512, 6),
        ({"model_type": "gemma2", "num_hidden_layers": 2, "layer_types": ["full_attention"] * 2}, 0, 0),
    ],
)
def test_sliding_windows(show, config, window, full_every):
    settings = show(config)["settings"]
    assert (settings["sliding_window"], settings["full_attention_every"]) == (window, full_every)


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        ('{\n"model_type": "rwkv", "hidden_size": 768}', "model_type", 2),
        ('{"architectures": ["WhisperModel"]}', "architectures", 1),
        ('{"model_type": "llama",\n"hidden_act": "tanh"}', "hidden_act", 2),
        ('{"model_type": "llama",\n"hidden_size": null}', "hidden_size", 2),
        ('{"model_type": "qwen3", "num_hidden_layers": 1,\n"layer_types": ["hyena"]}', "layer_types", 2),
        ('{"model_type": "qwen3",\n"layer_types": ["full_attention"]}', "layer_types", 2),
        ('{"model_type": "deepseek_v3",\n"n_shared_experts": "two"}', "n_shared_experts", 2),
        ('{"model_type": "bert",\n"add_cross_attention": true}', "add_cross_attention", 2),
        ('{"peft_type": "LORA"}', "model_type", 1),
        ('{"model_type": "llama",\n"hidden_size": -1}', "hidden_size", 2),
        ('{"model_type": "llama", "hidden_size": NaN}', "hidden_size", 1),
        ('{"model_type": "llama",\n\n"num_key_value_heads": 5}', "model.kv_heads", 3),
        ('{"model_type": "llama", "model_type": "t5"}', "", 1),
        ("version 1\noid sha256:00", "", 1),
        ("", "", 0),
    ],
)
def test_a_config_that_cannot_be_followed_is_refused(rigsim, tmp_path, text, key, line):
    (tmp_path / "c.json").write_text(text)
    error = rigsim.error("show", "c.json")
    assert error["key"] == key
    assert error["message"].startswith(f"c.json:{line}: " if line else "c.json: ")


# Exact counts are those of the published checkpoints; the makers of GPT-3 and DeepSeek-V3 give three figures.
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("gpt2", 124_439_808),
        ("gpt3-175b", pytest.approx(175e9, rel=0.005)),
        ("EleutherAI/pythia-1.4b-deduped", 1_414_647_808),
        ("TinyLlama", 1_100_048_384),
        ("bert-base-uncased", 109_482_240),
        ("llama2-7b", 6_738_415_616),
        ("meta-llama/Llama-3.1-8B-Instruct", 8_030_261_248),
        ("mistral-7b", 7_241_732_096),
        ("Mixtral 8x7B", 46_702_792_704),
        ("qwen2.5-14b", 14_770_033_664),
        ("qwen3-30b-a3b", 30_532_122_624),
        ("gemma-2-9b-it", 9_241_705_984),
        ("phi-3-mini", 3_821_079_552),
        ("deepseek-v3", pytest.approx(671e9, rel=0.001)),
        ("Qwen/Qwen3-30B-A3B-Instruct-2507", 30_532_122_624),
        ("Qwen/Qwen3-Next-80B-A3B-Thinking", 79_674_391_296),
        ("openai/gpt-oss-20b", 20_914_757_184),
        ("unsloth/Meta-Llama-3.1-8B-Instruct-bnb-4bit", 8_030_261_248),
        ("microsoft/phi-4", 14_659_507_200),
        ("t5-small", 60_506_624),
        ("vit-l-16", 304_326_632),
    ],
)
def test_built_in_models_have_their_published_size(rigsim, name, parameters):
    assert rigsim.json("show", name)["parameters"] == parameters


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        (
            {
                "model_type": "qwen2",
                "num_hidden_layers": 5,
                "use_sliding_window": True,
                "max_window_layers": 2,
            },
            {"mixers": "AAWWW", "sliding_window": 4096},
        ),
        ({"model_type": "qwen3_next"}, {"mixers": "RRRA", "recurrence": "delta", "attention_gate": True}),
        (
            {"model_type": "nemotron_h", "hybrid_override_pattern": "M*-E"},
            {"layers": 4, "mixers": "RA--", "feed_forwards": "--DE", "activation": "relu"},
        ),
        ({"model_type": "llama4_text", "interleave_moe_layer_step": 2}, {"feed_forwards": "DE"}),
        ({"model_type": "deepseek_v3"}, {"dense_layers": 3, "dense_ffn": 18432}),
        ({"architectures": ["Qwen2MoeForCausalLM"]}, {"experts": 60}),
        ({"architectures": ["Qwen2ForRewardModel"]}, {"head": "score", "classes": 1}),
        ({"architectures": ["MistralModel"]}, {"head": "embedding"}),
        (
            {"model_type": "llama", "quantization_config": {"quant_method": "awq", "bits": 4}},
            {"quantised": "int4"},
        ),
        ({"model_type": "llama", "quantization_config": {"load_in_8bit": True}}, {"quantised": "int8"}),
        ({"model_type": "llama", "quantization_config": {"quant_algo": "NVFP4"}}, {"quantised": "fp4"}),
        (
            {"text_config": {"model_type": "llama"}, "quantization_config": {"quant_method": "fp8"}},
            {"quantised": "fp8"},
        ),
    ],
)
def test_what_a_config_means(show, config, settings):
    found = show(config)["settings"]
    assert {key: found[key] for key in settings} == settings


def caveats(rigsim, model, **options):
    """The model's size, and the kinds of the notes about it."""
    job = ["--cluster", "1xh200", "--set", "training.micro_batch=1", "--set", "training.global_batch=1"]
    result = rigsim.json("run", "--model", model, *job, "--advice", "none", **options)
    kinds = {note["kind"] for note in result["notes_about"] if note["key"] == "model"}
    return result["model"]["parameters"], kinds


SMALL = {
    "num_hidden_layers": 2,
    "hidden_size": 64,
    "num_attention_heads": 4,
    "intermediate_size": 100,
    "vocab_size": 1000,
    "max_position_embeddings": 4096,
    "tie_word_embeddings": True,
}
SMALL_PARAMETERS = 1000 * 64 + 2 * (4 * 64 * 64 + 3 * 64 * 100 + 2 * 64) + 64


@pytest.mark.parametrize(
    ("config", "kinds"),
    [
        ({"model_type": "llama"}, set()),
        ({"model_type": "not_yet_invented"}, {"approximated"}),
        ({"model_type": "llama", "architectures": ["LlavaLlamaForCausalLM"]}, {"approximated"}),
        ({"model_type": "llama", "vision_config": {"depth": 2}}, {"approximated"}),
    ],
)
def test_what_is_not_known_or_not_counted_runs_with_a_note(rigsim, tmp_path, config, kinds):
    (tmp_path / "c.json").write_text(json.dumps({**SMALL, **config}))
    assert caveats(rigsim, "c.json") == (SMALL_PARAMETERS, kinds)


def test_a_multimodal_name_is_its_text_model_with_a_note(rigsim):
    assert caveats(rigsim, "qwen2.5-vl-3b") == (3_085_938_688, {"approximated"})
    assert caveats(rigsim, "qwen2.5-3b") == (3_085_938_688, set())


def test_a_sentence_transformers_folder_has_no_output_layer(show, tmp_path):
    (tmp_path / "modèle/1_Pooling").mkdir(parents=True)
    assert show({"architectures": ["Qwen3ForCausalLM"]})["settings"]["head"] == "embedding"


@pytest.mark.parametrize(
    ("variable", "below"), [("HF_HUB_CACHE", "."), ("HF_HOME", "hub"), ("HOME", ".cache/huggingface/hub")]
)
def test_a_hub_name_is_found_in_the_cache(rigsim, tmp_path, variable, below):
    repository = tmp_path / "cache" / below / "models--Acme--Tiny-1"
    for revision, layers in (("aaa", 1), ("bbb", 2), ("ccc", 3)):
        (repository / "snapshots" / revision).mkdir(parents=True)
        config = {**SMALL, "model_type": "llama", "num_hidden_layers": layers}
        (repository / "snapshots" / revision / "config.json").write_text(json.dumps(config))
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("bbb")
    unset = dict.fromkeys(["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME", "XDG_CACHE_HOME"], "")
    env = {**unset, variable: str(tmp_path / "cache")}
    assert caveats(rigsim, "acme/tiny-1", env=env) == (SMALL_PARAMETERS, {"remark"})
    assert rigsim.json("show", "Acme/Tiny-1", env=env)["name"] == "Tiny-1"
    assert (
        rigsim.error("run", "--model", "acme/tiny-2", "--cluster", "1xh200", env=env)["kind"]
        == "unknown-name"
    )


def test_a_misspelt_hub_name_stops_a_sweep(rigsim):
    error = rigsim.error("sweep", "--cluster", "1xh200", "--vary", "model=gpt2,meta-llama/Lama-3-8B")
    assert error["kind"] == "unknown-name"


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ("mixers: AX", "mixers"),
        ("mixers: W", "mixers"),
        ("mixers: RA", "mixers"),
        ("recurrence: delta", "recurrence"),
        ("mixers: R, recurrence: delta, state_heads: 4", "recurrence"),
        ("feed_forwards: DE", "feed_forwards"),
        ("shared_kv_layers: 12", "shared_kv_layers"),
        ("classes: 3", "classes"),
    ],
)
def test_layers_that_lack_their_keys_are_refused(rigsim, keys, key):
    assert (
        rigsim.error("run", "--model", f"{{base: gpt2, {keys}}}", "--cluster", "1xh200")["key"]
        == f"model.{key}"
    )

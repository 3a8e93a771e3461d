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


@pytest.mark.parametrize("entry", COUNTS, ids=lambda entry: entry["class"])
def test_parameters_equal_those_that_transformers_builds(show, entry):
    config = {key: value for key, value in entry.items() if key not in ("class", "parameters")}
    assert show({**config, "architectures": [entry["class"]]})["parameters"] == entry["parameters"]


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
        ({"model_type": "qwen2", "use_sliding_window": True, "max_window_layers": 16}, 4096, 2),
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
        ('{\n"model_type": "mamba"}', "model_type", 2),
        ('{"model_type": "llama", "architectures": ["LlavaLlamaForCausalLM"]}', "architectures", 1),
        ('{"model_type": "llama4", "text_config": {"model_type": "llama4_text"}}', "model_type", 1),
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
        ("t5-small", 60_506_624),
        ("vit-l-16", 304_326_632),
    ],
)
def test_built_in_models_have_their_published_size(rigsim, name, parameters):
    assert rigsim.json("show", name)["parameters"] == parameters

"""Fine-tuning recipes, with the defaults of the frameworks that they are for."""

import json

import pytest

MODEL = "Qwen/Qwen2.5-0.5B"
AXOLOTL = f"base_model: {MODEL}\n"
FACTORY = f"model_name_or_path: {MODEL}\nstage: sft\nbf16: true\n"
TRL = f"model_name_or_path: {MODEL}\ndataset_name: chats\n"
TORCHTUNE = """model: {_component_: torchtune.models.qwen2_5.%sqwen2_5_0_5b%s}
optimizer: {_component_: torch.optim.AdamW, fused: true}
size: 3
batch_size: ${size}
dtype: bf16
"""
ZERO3 = "distributed_type: DEEPSPEED\ndeepspeed_config: {zero_stage: 3}\nnum_processes: 4\nnum_machines: 2\n"
QUICK = ("--advice", "none")

CASES = {
    "axolotl": (AXOLOTL, "seq_len=512 micro_batch=1 recompute=none finetune=full optimizer=adam-bf16 zero=0"),
    "axolotl qlora": (
        AXOLOTL + "adapter: qlora\nlora_r: 4\nlora_target_modules: [q_proj, k_proj, v_proj]\nrl: dpo\n"
        "optimizer: adamw_bnb_8bit\nsequence_len: 1_024\nflash_attention: true\n",
        "finetune=qlora lora_rank=4 lora_targets=qkv optimizer=adam-8bit objective=dpo seq_len=1024 "
        "attention=flash2",
    ),
    "axolotl fsdp": (
        AXOLOTL + "fsdp_config: {reshard_after_forward: false, activation_checkpointing: true}\n",
        "zero=2 recompute=full weights=bf16",
    ),
    "llama-factory": (FACTORY, "finetune=lora lora_rank=8 lora_targets=all recompute=full seq_len=2048"),
    "llama-factory full": (FACTORY + "finetuning_type: full\n", "weights=fp32 optimizer=adam micro_batch=8"),
    "llama-factory pairs": (
        FACTORY.replace("sft", "dpo") + "pref_loss: orpo\nper_device_train_batch_size: 3\n",
        "micro_batch=6 objective=None",
    ),
    "trl": (TRL, "seq_len=1024 precision=bf16 weights=fp32 recompute=full chunked_loss=True"),
    "trl lora": (TRL + "use_peft: true\nbeta: 0.1\n", "lora_targets=qv lora_rank=16 objective=dpo"),
    "torchtune": (
        TORCHTUNE % ("", ""),
        "stack=pytorch micro_batch=3 finetune=full optimizer=adam-bf16 zero=3 fused_optimizer=True",
    ),
    "torchtune qlora": (
        TORCHTUNE % ("qlora_", ", lora_attn_modules: [q_proj, k_proj, v_proj, output_proj], lora_rank: 4"),
        "finetune=qlora lora_targets=attention lora_rank=4",
    ),
    "trainer": (
        f"torchrun train.py --model_name_or_path {MODEL} --fp16 --fsdp 'shard_grad_op auto_wrap' "
        "--optim adamw_torch --model_max_length 128",
        "stack=transformers precision=fp16 zero=2 recompute=none fused_optimizer=False seq_len=128",
    ),
    "swift": (
        f"NPROC_PER_NODE=2 swift sft --model {MODEL} --deepspeed zero2_offload "
        "--per_device_train_batch_size 3",
        "finetune=lora zero=2 sharding=deepspeed offload=optimizer accumulation=3 precision=bf16",
    ),
    "swift megatron": (
        f"NPROC_PER_NODE=2 megatron sft --model {MODEL} --tensor_model_parallel_size 2 "
        "--sequence_parallel false",
        "stack=megatron tensor=2 sequence=False zero=1 global_batch=16 recompute=selective dropout=False",
    ),
}


def keys_of(scenario):
    return {**scenario["training"], **scenario["parallel"], **scenario["software"]}


@pytest.mark.parametrize("case", CASES)
def test_a_recipe_and_its_frameworks_defaults(rigsim, case):
    text, expected = CASES[case]
    scenario = rigsim.json("import", "--cluster", "2xa100", stdin=text)
    wanted = dict(pair.split("=") for pair in expected.split())
    assert {key: str(keys_of(scenario).get(key)) for key in wanted} == wanted
    assert scenario["model"] == MODEL


def test_run_and_compare_take_a_recipe_as_it_is(rigsim, tmp_path):
    (tmp_path / "recipe.yaml").write_text(AXOLOTL + "sample_packing: true\nneftune: 5\nwandb_project: x\n")
    imported = rigsim("import", "recipe.yaml").stdout
    piped = rigsim.json("run", "-", "--cluster", "2xa100", *QUICK, stdin=imported)
    direct = rigsim.json("run", "recipe.yaml", "--cluster", "2xa100", *QUICK)
    assert direct["step_time_s"] == piped["step_time_s"]
    assert {"kind": "approximated", "key": "imported"} in direct["notes_about"]
    assert rigsim.json("import", "recipe.yaml")["imported"]["not_modelled"] == ["neftune: 5"]
    assert [row["gpus"] for row in rigsim.json("compare", "recipe.yaml", "2xa100", "1xh100")["results"]] == [
        2,
        1,
    ]
    assert rigsim.error("run", "recipe.yaml")["key"] == "cluster"


def test_an_open_question_stands_beside_the_answer_until_it_is_answered(rigsim):
    run = ("run", "-", "--cluster", "1xa100", *QUICK)
    warning = {"kind": "warning", "key": "training.lengths"}
    assert warning in rigsim.json(*run, stdin=AXOLOTL)["notes_about"]
    answered = rigsim.json(*run, "--set", "training.lengths=100", stdin=AXOLOTL)
    assert warning not in answered["notes_about"]


def test_a_model_that_is_not_known_is_asked_for(rigsim):
    recipe = "base_model: someone/own-model\nreward_model: true\n"
    assert rigsim.error("run", "-", "--cluster", "1xa100", stdin=recipe)["key"] == "model"
    result = rigsim.json("run", "-", "--cluster", "1xa100", "--model", MODEL, *QUICK, stdin=recipe)
    assert result["scenario"]["model"]["head"] == "score"


def test_a_grpo_recipe_counts_its_prompts_from_the_gpus(rigsim):
    recipe = TRL + "num_generations: 4\nper_device_train_batch_size: 2\ngradient_accumulation_steps: 3\n"
    recipe += "steps_per_generation: 6\nmax_prompt_length: 32\nmax_completion_length: 16\nbeta: 0.04\n"
    scenario = rigsim.json("run", "-", "--cluster", "2xa100", *QUICK, stdin=recipe)["scenario"]
    expected = {"algorithm": "grpo", "prompts": 2 * 6 * 2 // 4, "minibatches": 2, "reference": True}
    assert expected.items() <= scenario["rl"].items()
    assert scenario["inference"]["engine"] == "transformers"


@pytest.mark.parametrize("order", [1, -1])
def test_an_accelerate_config_adds_to_a_recipe_in_either_order(rigsim, tmp_path, order):
    (tmp_path / "sft.yaml").write_text(TRL)
    (tmp_path / "zero3.yaml").write_text(ZERO3)
    scenario = rigsim.json("import", *["sft.yaml", "zero3.yaml"][::order], "--gpu", "a100")
    assert scenario["cluster"] == {"gpus": 4, "gpus_per_node": 2, "gpu": "a100"}
    assert [keys_of(scenario)[key] for key in ("zero", "sharding", "weights")] == [3, "deepspeed", "bf16"]


def test_the_files_that_a_command_or_a_recipe_names_are_read(rigsim, tmp_path):
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/sft.yaml").write_text(FACTORY + "deepspeed: examples/ds_z3.json\ncutoff_len: 99\n")
    command = "CUDA_VISIBLE_DEVICES=0,1 llamafactory-cli train examples/sft.yaml cutoff_len=77"
    guessed = rigsim.json("import", stdin=command)
    assert {"key": "parallel.zero", "assumed": "3"}.items() <= guessed["imported"]["questions"][0].items()
    config = {"train_batch_size": "auto", "bf16": {"enabled": "auto"}, "zero_optimization": {"stage": 2}}
    (tmp_path / "examples/ds_z3.json").write_text(json.dumps(config))
    scenario = rigsim.json("import", "--gpu", "a100", stdin=command)
    assert [keys_of(scenario)[key] for key in ("zero", "seq_len", "precision")] == [2, 77, "bf16"]
    assert [entry["key"] for entry in scenario["imported"]["questions"]] == ["training.lengths"]
    assert scenario["cluster"]["gpus_per_node"] == 2


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        (AXOLOTL + "\nmicro_batch_size: two\n", "micro_batch_size", 3),
        (AXOLOTL + "sample_packing: perhaps\n", "sample_packing", 2),
        (AXOLOTL + "adapter: lora\nlora_dropout: 5\n", "lora_dropout", 3),
        (AXOLOTL + "sequence_len: 99999999\n", "training.seq_len", 2),
        (AXOLOTL + "adapter: lora.\n", "adapter", 2),
        (AXOLOTL + "rl: ebft\n", "rl", 2),
        (AXOLOTL + "a: [\n", "", 3),
        (ZERO3.replace("4", "5"), "num_machines", 4),
    ],
)
def test_a_bad_recipe_is_refused_at_its_line(rigsim, text, key, line):
    error = rigsim.error("import", "--cluster", "1xa100", stdin=text)
    assert (error["kind"], error["key"], error["line"]) == ("input", key, line)

"""rigsim export, and the way back through rigsim import."""

import json
import os
import subprocess

import pytest

STACKS = {"trainer": "transformers"}
SMALL = "{base: llama-3.2-1b, layers: 7, tied_embeddings: false}"
EXPERTS = "{base: deepseek-v2-lite, layers: 4}"
PIPELINE = "parallel={tensor: 2, sequence: true, pipeline: 2, chunks: 2, zero: %d}"


def job(target, model, *settings, cluster="8xh100"):
    stack = f"software.stack={STACKS.get(target, target)}"
    settings = (stack, "training.seq_len=512", "training.global_batch=16", *settings)
    return ["--model", model, "--cluster", cluster, *(word for text in settings for word in ("--set", text))]


def words_of(script, tmp_path):
    """What a real shell passes to the launcher."""
    launcher = tmp_path / "torchrun"
    launcher.write_text('#!/bin/sh\nprintf "%s\\0" "$@"\n')
    launcher.chmod(0o755)
    names = dict.fromkeys(("NODE_RANK", "MASTER_ADDR", "MODULE", "CONFIG"), "0")
    environment = {**names, "PATH": f"{tmp_path}:{os.defpath}"}
    done = subprocess.run(
        ["sh", "-c", script], env=environment, cwd=tmp_path, capture_output=True, check=True
    )
    return done.stdout.decode().split("\0")[:-1]


def after(words, flag):
    return words[words.index(flag) + 1]


@pytest.mark.parametrize(
    ("target", "model", "settings"),
    [
        ("megatron", SMALL, (PIPELINE % 1, "training.micro_batch=1", "training.recompute=selective")),
        ("megatron", EXPERTS, ("parallel={expert: 8, zero: 1}", "training.precision=fp8")),
        (
            "megatron",
            "{base: mistral-7b, layers: 2, sliding_window: 128}",
            ("parallel={context: 2, context_exchange: all-to-all}",),
        ),
        ("megatron", "gpt2", ("training.dropout=true", "training.recompute=full")),
        ("deepspeed", "llama-3.2-1b", ("parallel.zero=3", "training.offload=all")),
        ("deepspeed", "llama-3.2-1b", ()),
        ("trainer", "llama-3.2-1b", ()),
        ("trainer", "llama-3.2-1b", ("parallel.zero=3", "training.weights=fp32", "training.packing=true")),
        ("trainer", "llama-3.2-1b", ("parallel={tensor: 2, zero: 3, shard_group: 2}",)),
        ("trainer", "llama-3.2-1b", ("software.sharding=deepspeed", "parallel.zero=2")),
        ("trainer", "llama-3.2-1b", ("training.finetune=qlora", "training.objective=dpo")),
    ],
)
def test_the_round_trip_keeps_the_step_time(rigsim, target, model, settings):
    flags = job(target, model, *settings)
    text = rigsim("export", *flags, "--to", target).stdout
    rest = ("--model", model, "--cluster", "8xh100", "--set", "training.seq_len=512")
    imported = rigsim("import", *(rest if target == "deepspeed" else ("--gpu", "h100")), stdin=text).stdout
    back = rigsim.json("run", "-", "--advice", "none", stdin=imported)
    assert back["step_time_s"] == rigsim.json("run", *flags, "--advice", "none")["step_time_s"]


def test_the_layer_split_is_written_out(rigsim, tmp_path):
    scripts = {
        target: rigsim(
            "export", *job(target, SMALL, PIPELINE % zero, "training.micro_batch=1"), "--to", target
        )
        for target, zero in (("megatron", 1), ("torchtitan", 3))
    }
    layout = after(words_of(scripts["megatron"].stdout, tmp_path), "--pipeline-model-parallel-layout")
    counts = [int(stage.strip("EL").removeprefix("t*") or 0) for stage in layout.split("|")]
    assert (len(counts), sum(counts), layout[0], layout[-1]) == (4, 7, "E", "L")
    words = words_of(scripts["torchtitan"].stdout, tmp_path)
    start = words.index("--parallelism.module_fqns_per_model_part") + 1
    modules = ",".join(words[start : start + 4]).split(",")
    assert modules == ["tok_embeddings", *(f"layers.{layer}" for layer in range(7)), "norm", "lm_head"]
    assert after(words, "--training.num_tokens_per_train_step") == str(16 * 512)
    assert after(words, "--parallelism.data_parallel_shard_degree") == "2"


def test_an_open_plan_is_chosen_under_the_frameworks_own_stack(rigsim):
    flags = ("--model", "llama-3.2-3b", "--cluster", "2xl40s", "--set", "training.global_batch=4")
    result = rigsim("export", *flags, "--to", "deepspeed", "--set", "training.recompute=full")
    chosen = rigsim.json(
        "run", *flags, "--set", "software.stack=deepspeed", "--set", "training.recompute=full"
    )
    assert json.loads(result.stdout)["zero_optimization"]["stage"] == chosen["scenario"]["parallel"]["zero"]
    assert "training.recompute: full" in result.stderr  # its config has no place for that


@pytest.mark.parametrize(
    ("target", "model", "setting", "key"),
    [
        ("megatron", "gpt2", "training.finetune=lora", "training.finetune"),
        ("megatron", "gpt2", "parallel={pipeline: 2, schedule: gpipe}", "parallel.schedule"),
        ("megatron", "{base: gemma-2-2b, layers: 2}", "parallel.zero=1", "model.norms_per_layer"),
        ("torchtitan", SMALL, "training.optimizer=adam-8bit", "training.optimizer"),
        ("deepspeed", "gpt2", "training.precision=fp8", "training.precision"),
        ("trainer", SMALL, "parallel={pipeline: 2}", "parallel.pipeline"),
    ],
)
def test_what_a_framework_cannot_do_is_refused_by_name(rigsim, target, model, setting, key):
    error = rigsim.error("export", *job(target, model, setting), "--to", target)
    assert (error["kind"], error["key"]) == ("impossible", key)


def test_deepspeed_under_the_trainer_leaves_the_learning_rate_to_it(rigsim, tmp_path):
    flags = job("trainer", SMALL, "software.sharding=deepspeed", "parallel.zero=2")
    words = words_of(rigsim("export", *flags, "--to", "trainer").stdout, tmp_path)
    config = json.loads((tmp_path / after(words, "--deepspeed")).read_text())
    assert config["optimizer"]["params"]["lr"] == "auto"


def test_a_users_text_stays_text(rigsim, tmp_path):
    name = "it's $(touch a) `touch b`\ntouch c #"
    model = json.dumps({"name": name, "layers": 2, "hidden": 128, "heads": 2, "vocab": 100})
    script = rigsim("export", *job("trainer", model), "--to", "trainer").stdout
    assert after(words_of(script, tmp_path), "--model_name_or_path").split() == name.split()
    assert not list(tmp_path.glob("[abc]"))

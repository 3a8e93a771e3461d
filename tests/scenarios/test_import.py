"""rigsim import, on small files in the manner of each program."""

import json

import pytest
import yaml

JOB = ("--model", "gpt2", "--cluster", "8xa100")
SHAPE = "--num-layers 8 --hidden-size 768 --num-attention-heads 12"
SCRIPT = f"""#!/bin/bash
# --num-layers 99
export NCCL_IB_SL=1
MODEL=({SHAPE}
    --swiglu --normalization RMSNorm --disable-bias-linear --position-embedding-type rope
    --group-query-attention --num-query-groups 4 --untie-embeddings-and-output-weights)
DATA="--data-path /data/my_text --vocab-size 1000 --lr 3e-4"
torchrun --nproc_per_node=8 --nnodes 2 pretrain_gpt.py "${{MODEL[@]}}" $DATA \\
    --tensor-model-parallel-size 2 --pipeline-model-parallel-size 2 --sequence-parallel \\
    --num-layers-per-virtual-pipeline-stage 2 --seq-length 512 --micro-batch-size 2 \\
    --global-batch-size 64 --train-iters 100 --bf16 --hidden-dropout 0.0 --attention-dropout 0 \\
    --recompute-activations --use-distributed-optimizer --cpu-offloading-num-layers 3 2>&1 | tee log
"""


def matrix(gpus, link, nics=(), affinity=lambda gpu: "0-7,16-23"):
    """What nvidia-smi prints. `link` gives two GPUs' cell; each of `nics` lists the GPUs beside it."""
    names = [f"GPU{gpu}" for gpu in range(gpus)] + [f"NIC{nic}" for nic in range(len(nics))]
    lines = ["\t\x1b[4m" + "\t".join(names) + "\tCPU Affinity\tNUMA Affinity\x1b[0m"]
    for a in range(gpus):
        cells = [" X " if a == b else link(min(a, b), max(a, b)) for b in range(gpus)]
        cells += ["PXB" if a in near else "SYS" for near in nics]
        lines.append("\t".join([names[a], *cells, affinity(a), "0"]))
    return "\n".join(lines) + "\n\nLegend:\n\n  X    = Self\n"


def cube(a, b):
    return "NV2" if b - a == 4 else "NV1" if a // 4 == b // 4 else "SYS"


@pytest.mark.parametrize(
    ("config", "batch"),
    [
        ({"train_batch_size": 64, "gradient_accumulation_steps": 2}, {"global_batch": 64, "micro_batch": 4}),
        ({"train_batch_size": 64}, {"global_batch": 64, "micro_batch": 8}),
        ({"train_micro_batch_size_per_gpu": 3}, {"micro_batch": 3, "accumulation": 1}),
        (
            {"train_batch_size": "64", "train_micro_batch_size_per_gpu": 2},
            {"global_batch": 64, "micro_batch": 2},
        ),
    ],
)
def test_deepspeed_derives_the_batch_size_that_is_left_out(rigsim, config, batch):
    assert rigsim.json("import", *JOB, stdin=json.dumps(config))["training"] == {**batch, "precision": "fp32"}


def test_deepspeed_settings_are_taken_or_listed(rigsim):
    config = {
        "train_micro_batch_size_per_gpu": 1,
        "gradient_accumulation_steps": 4,
        "bf16": {"enabled": True},
        "optimizer": {"type": "AdamW", "params": {"lr": 1e-4}},
        "zero_optimization": {
            "stage": 3,
            "offload_optimizer": {"device": "cpu"},
            "offload_param": {"device": "nvme"},
            "zero_quantized_weights": True,
        },
    }
    result = rigsim("import", *JOB, stdin=json.dumps(config))
    scenario = yaml.safe_load(result.stdout)
    assert len(scenario.pop("imported")["not_modelled"]) == 2
    assert scenario == {
        "model": "gpt2",
        "cluster": "8xa100",
        "training": {
            "micro_batch": 1,
            "accumulation": 4,
            "precision": "bf16",
            "optimizer": "adam",
            "offload": "all",
        },
        "parallel": {"zero": 3},
        "software": {"stack": "deepspeed", "overlap_data": True},
    }
    for report in (result.stdout, result.stderr):
        assert "offload_param.device" in report
        assert "zero_quantized_weights" in report
    assert "optimizer.params" in result.stdout


def test_auto_is_asked_about_and_never_guessed(rigsim):
    config = '{"train_batch_size": "auto", "bf16": {"enabled": "auto"}, "zero_optimization": {"stage": 2}}'
    result = rigsim("import", stdin=config)
    assert "training" not in yaml.safe_load(result.stdout)
    for question in ("--set training.global_batch=", "--set training.precision=", "--model", "--cluster"):
        assert question in result.stderr
    answers = ("--set", "training.global_batch=32", "--set", "training.precision=fp16")
    answered = rigsim("import", *JOB, *answers, stdin=config)
    assert yaml.safe_load(answered.stdout)["training"] == {"global_batch": 32, "precision": "fp16"}
    assert answered.stderr == ""


def test_a_megatron_script(rigsim):
    result = rigsim("import", "--gpu", "h100", stdin=SCRIPT)
    scenario = yaml.safe_load(result.stdout)
    assert scenario["model"] == {
        **{"type": "transformer", "layers": 8, "hidden": 768, "heads": 12, "kv_heads": 4},
        "vocab": 1024,  # 1,000 padded to a multiple of 128 x 2 tensor ranks
        "ffn": 2048,  # 2/3 of 4 x 768
        **{"activation": "swiglu", "norm": "rms", "positions": "rotary", "tied_embeddings": False},
        **{"qkv_bias": False, "output_bias": False, "mlp_bias": False},
    }
    assert scenario["cluster"] == {"nodes": 2, "gpus_per_node": 8, "gpu": "h100"}
    assert scenario["parallel"] == {"tensor": 2, "pipeline": 2, "chunks": 2, "sequence": True, "zero": 1}
    assert scenario["training"] == {
        **{"seq_len": 512, "global_batch": 64, "micro_batch": 2, "steps": 100, "recompute": "selective"},
        **{"dropout": False, "precision": "bf16", "gradients": "fp32"},
    }
    assert scenario["software"] == {"stack": "megatron", "overlap_data": False, "overlap_tensor": False}
    assert "--cpu-offloading-num-layers 3" in result.stderr
    assert "NCCL_IB_SL" in result.stderr
    assert "$" not in result.stderr


def test_a_command_may_follow_as_arguments_or_as_one_word(rigsim):
    command = f"pretrain_gpt.py {SHAPE} --vocab-size 512 --micro-batch-size 2 --fp16"
    piped = rigsim.json("import", "--cluster", "8xa100", stdin=command)
    for operands in (["--", *command.split()], [command]):
        assert json.loads(rigsim("import", "--json", "--cluster", "8xa100", *operands).stdout) == piped


def test_shell_variables_become_questions(rigsim):
    result = rigsim("import", stdin=f"{SHAPE} --seq-length $SEQ --tensor-model-parallel-size $TP $EXTRA")
    scenario = yaml.safe_load(result.stdout)
    assert "tensor" not in scenario["parallel"]
    assert "seq_len" not in scenario["training"]
    for part in ("training.seq_len=", "parallel.tensor=", "--var EXTRA="):
        assert part in result.stderr


def test_megatron_experts_and_latent_attention(rigsim):
    flags = "--ffn-hidden-size 900 --num-experts 8 --moe-ffn-hidden-size 100 --moe-layer-freq '([0]*3+[1]*5)'"
    model = rigsim.json("import", stdin=f"{SHAPE} {flags} --multi-latent-attention --qk-head-dim 32")["model"]
    expected = {
        "experts": 8,
        "top_k": 2,
        "ffn": 100,
        "dense_layers": 3,
        "dense_ffn": 900,
        "head_dim": 32 + 64,
    }
    assert {key: model[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("gpus", "link", "gpu", "interconnect"),
    [
        (8, lambda a, b: "NV18", "h100", "nvswitch"),
        (4, lambda a, b: "NV4", "a100", "nvlink-mesh"),
        (8, cube, "v100", "nvlink-cube"),
        (4, lambda a, b: "NV4" if a // 2 == b // 2 else "SYS", "3090", "nvlink-pairs"),
        (4, lambda a, b: "NV4" if b == 1 else "SYS", "3090", "pcie"),
        (2, lambda a, b: "PHB", "4090", "pcie"),
    ],
)
def test_a_matrix_gives_the_interconnect(rigsim, gpus, link, gpu, interconnect):
    text = matrix(gpus, link)
    assert f"--set cluster.gpu={gpu}" in rigsim("import", stdin=text).stderr
    cluster = rigsim.json("import", "--gpu", gpu, "--model", "gpt2", stdin=text)["cluster"]
    assert (cluster["gpus_per_node"], cluster["interconnect"]) == (gpus, interconnect)


def test_a_matrix_gives_switches_sockets_cores_and_nics(rigsim):
    text = matrix(
        4,
        lambda a, b: "PIX" if a // 2 == b // 2 else "SYS",
        nics=[(0, 1), (2, 3), ()],
        affinity=lambda gpu: "0-7,16-23" if gpu < 2 else "8-15,24-31",
    )
    cluster = rigsim.json("import", stdin=text)["cluster"]
    assert cluster["pcie"] == {"gpus_per_switch": 2, "sockets": 2}
    assert cluster["host"] == {"cpu_cores": 16}
    assert cluster["network"] == {"nics_per_node": 2}


def test_several_inputs_merge_and_the_later_wins(rigsim, tmp_path):
    (tmp_path / "train.sh").write_text(f"pretrain_gpt.py {SHAPE} --vocab-size 512 --micro-batch-size 2")
    (tmp_path / "ds.json").write_text('{"train_batch_size": 32, "train_micro_batch_size_per_gpu": 4}')
    (tmp_path / "topo.txt").write_text(matrix(4, lambda a, b: "NV4"))
    scenario = rigsim.json("import", "train.sh", "ds.json", "topo.txt", "--gpu", "a100")
    assert scenario["software"]["stack"] == "megatron-deepspeed"
    assert scenario["cluster"]["gpus_per_node"] == 4
    assert (scenario["training"]["global_batch"], scenario["training"]["micro_batch"]) == (32, 4)
    assert "accumulation" not in scenario["training"]


@pytest.mark.parametrize("text", [SCRIPT, matrix(8, cube), '{\n"train_batch_size": 8\n}'], ids=range(3))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_files_saved_on_windows(rigsim, text, encoding):
    saved = ("\ufeff" + text.replace("\n", "  \r\n")).encode(encoding)
    assert rigsim("import", stdin=saved).stdout == rigsim("import", stdin=text).stdout


def test_utf16_without_its_mark_is_refused(rigsim):
    error = rigsim.error("import", stdin=SCRIPT.encode("utf-16-le"))
    assert (error["kind"], error["line"]) == ("input", 1)


def test_latin1_in_a_comment_is_harmless(rigsim):
    saved = ("# café\n" * 9000 + SCRIPT + "# café").encode("latin-1")
    assert rigsim.json("import", stdin=saved) == rigsim.json("import", stdin=SCRIPT)


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        ("", "", 0),
        ("hello", "", 0),
        ('{"model_type": "llama"}', "", 0),
        ('{"a": 1}', "", 0),
        ('{\n"train_batch_size": 8\n"fp16": {}}', "", 3),
        ('{\n"train_batch_size": 0}', "train_batch_size", 2),
        ('{"train_batch_size": 12}', "train_batch_size", 0),
        ('{"fp16": {"enabled": true},\n"bf16": {"enabled": true}}', "bf16.enabled", 2),
        ('{"zero_optimization": {"stage": 4}}', "zero_optimization.stage", 1),
        (f"{SHAPE} \\\n --seq-length --bf16", "--seq-length", 2),
        (f"{SHAPE} --hidden-dropout none", "--hidden-dropout", 1),
        (f"{SHAPE} --bf16 false", "--bf16", 1),
        (f"pretrain_mamba.py {SHAPE}", "", 1),
        ("GPU0 GPU1\nGPU0 X NV1\n", "", 0),
        ("GPU0 GPU1\nGPU0 X NV1\nGPU1 NV2 X\n", "GPU1", 3),
        ("GPU0 X NV1\nGPU1 NV1 X\n", "", 1),
    ],
)
def test_bad_input_is_refused_at_its_key_and_line(rigsim, text, key, line):
    error = rigsim.error("import", *JOB, stdin=text)
    assert (error["kind"], error["key"], error["line"]) == ("input", key, line)


def test_what_a_paste_brings_along_changes_nothing(rigsim):
    plain = rigsim.json("import", stdin='{"train_batch_size": 8, "note": "a // b, ]"}')
    pasted = '```json\n// mine\n{/* "x": 1 */ "train_batch_size": 8, # 16\n"note": "a // b, ]",\n}\n```\n'
    result = rigsim("import", "--json", stdin=pasted)
    assert json.loads(result.stdout) == plain
    assert "note: a // b, ]" in result.stderr
    for escape in ("", "^[", "\ufffd"):
        assert (
            rigsim.json("import", stdin=matrix(8, cube).replace("\x1b", escape))["cluster"]["gpus_per_node"]
            == 8
        )
    coloured = "```bash\n" + SCRIPT.replace("--bf16", "\x1b[1;32m--bf16\x1b[0m") + "```"
    assert rigsim.json("import", stdin=coloured) == rigsim.json("import", stdin=SCRIPT)


def test_foreign_text_cannot_leave_its_comment(rigsim):
    config = {"train_batch_size": 8, "odd\nname: x": "a\u2028name: y\x85name: z\x1b[2J"}
    result = rigsim("import", stdin=json.dumps(config))
    assert "name" not in yaml.safe_load(result.stdout)
    assert "\x1b" not in result.stdout + result.stderr

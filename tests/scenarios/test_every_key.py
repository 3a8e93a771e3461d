"""Every key of the tables moves an output in some scenario.

A number, switch or choice gets its values from the table. For a new key, add a scenario that it acts on to
SCENARIOS; for a name or a mapping, add values to VALUES.
"""

import functools
import json
import re

import pytest

pytestmark = pytest.mark.unsanitized

GPT = "{layers: 4, hidden: 1024, heads: 16, vocab: 4096, max_seq_len: 1024}"
MOE = (
    "{layers: 4, hidden: 1024, heads: 16, activation: swiglu, experts: 8, shared_ffn: 512, dense_layers: 1,"
    " kv_rank: 128, sliding_window: 128}"
)
LLAMA = "{layers: 2, hidden: 1024, heads: 8, kv_heads: 2, vocab: 4096, activation: swiglu, ffn: 4096}"
HYBRID = (
    "{base: smollm2-135m, layers: 4, vocab: 1024, mixers: RWA, sliding_window: 128, recurrence: mamba2,"
    " state_heads: 8, state_head_dim: 64, state_dim: 64, experts: 4, full_kv_heads: 1}"
)
BATCH = "seq_len: 1024, global_batch: 32, micro_batch: 2"


def job(model=GPT, cluster="4xa100", training="", parallel="", software="", more=""):
    return (
        f"model: {model}\ncluster: {cluster}\ntraining: {{{BATCH}, {training}}}\n"
        f"parallel: {{{parallel}}}\nsoftware: {{{software}}}\n{more}"
    )


def images(model, precision="bf16", software="", loader="synthetic"):
    return (
        f"model: {model}\ncluster: 2xa100\nparallel: {{}}\nsoftware: {{{software}}}\n"
        f"input: {{loader: {loader}}}\n"
        f"training: {{global_batch: 128, micro_batch: 64, epochs: 90, precision: {precision}}}"
    )


def loop(model, env, more=""):
    return (
        f"model: {model}\ncluster: 2xa100\nsimulation: {{steps: 2}}\n"
        f"rl: {{env: {env}, envs: 64, rollout_steps: 4, {more}}}"
    )


SCENARIOS = [
    job("{base: gpt2, vocab: 200000}", parallel="pipeline: 4"),
    job(GPT.replace("}", ", ffn: 4100}"), training="dropout: true", more="measured: {step_time: 1 s}"),
    job(MOE, "16xh100", "precision: fp8", "expert: 2, context: 2", "compile: true"),
    job(
        GPT,
        "16xh100",
        "precision: fp8, dropout: true",
        "tensor: 2, pipeline: 2, chunks: 2, sequence: true, zero: 1",
        "stack: megatron, overlap_tensor: true",
    ),
    job(
        GPT,
        "{gpu: 3090, nodes: 4, gpus_per_node: 4, network: {nodes_per_leaf: 1, oversubscription: 4}}",
        "offload: all",
        "zero: 3",
    ),
    job(
        training="finetune: lora, recompute: full",
        software="chunked_loss: true",
        more="simulation: {jitter: 0.1, steps: 2}",
    ),
    job(
        cluster="{gpu: {base: a100, power_limit: 200 W}}",
        training="precision: fp32",
        software="compile: true, chunked_loss: true",
    ),
    job(training="precision: tf32", parallel="tensor: 2, pipeline: 2", software="stack: megatron-2021"),
    job(
        training="precision: fp16, dropout: true",
        parallel="zero: 1",
        software="stack: deepspeed, attention: flash1",
    ),
    job(
        "{layers: 2, hidden: 195, heads: 3, ffn: 780, vocab: 1002, positions: relative}",
        software="attention: unfused, compile: true",
    ),
    job(MOE, "{gpu: h100, gpus: 4, other_gpus: [{gpu: h200}]}", "precision: fp8"),
    images("vit-s-16", loader="torchvision") + "\nreliability: {}",
    job(cluster="{gpu: 3090, gpus: 2, interconnect: nvlink-pairs}", more="economics: {basis: owned}"),
    job(software="stack: megatron-2021").replace("seq_len: 1024", "seq_len: 8192"),
    job("{base: gpt2, layers: 1}", software="chunked_loss: true"),
    job(parallel="zero: 2"),
    job(cluster="{gpu: l40s, nodes: 2, gpus_per_node: 4, network: {type: ethernet, nodes_per_leaf: 2}}"),
    job(
        cluster="{gpu: a100, nodes: 8, gpus_per_node: 1, network: {nodes_per_leaf: 4, oversubscription: 16}}"
    ),
    job(HYBRID),
    job(LLAMA, "2xb200", "precision: fp4, attention_precision: fp8", software="stack: megatron"),
    job(
        LLAMA,
        training="finetune: qlora, weights: fp32, recompute: full,"
        " lengths: {mean: 300, deviation: 200, max: 900}",
        parallel="zero: 3",
        software="stack: transformers, attention: unfused",
    ),
    job(MOE, "2xa100", "precision: fp16, weights: fp16, optimizer: adam", software="stack: transformers"),
    job(LLAMA, training="weights: fp32, finetune: lora", software="stack: transformers"),
    job(training="offload: optimizer", parallel="zero: 2", software="stack: deepspeed"),
    job(MOE, parallel="tensor: 2, expert: 2"),
    job("{base: gpt2, layers: 1}", training="lengths: {mean: 300}"),
    f"{{model: {LLAMA}, cluster: 4xa100, training: {{global_batch: 8}}, parallel: auto}}",
    job(parallel="zero: 3, shard_group: 2"),
    "{model: llama-3.2-1b, cluster: 1x4090, training: {global_batch: 16, seq_len: 1024}, parallel: auto}",
    images(
        "{type: cnn, layers: [{conv: 48, kernel: 1}, {conv: 48, kernel: 3, groups: 4}, {pool: average},"
        " {linear: classes}]}",
        software="layout: nhwc",
    ),
    "{model: clip-vit-b-32, cluster: 1xa100, training: {micro_batch: 64, accumulation: 1}, parallel: {}}",
    images("resnet-18", "fp32", "layout: nhwc"),
    images("mobilenet-v2", "fp32"),
    images("mobilenet-v2", "fp16", "compile: true"),
    images("{type: cnn, layers: [{conv: 8, kernel: 3}, {pool: average}, {linear: classes}]}"),
    "{model: gpt2, cluster: 4xa100, training: {global_batch: 8}, parallel: auto}",
    loop("{type: mlp, hidden: [64]}", "{step_time: 1 ms, observation: [8], actions: 4}", "mode: async"),
    loop("nature-cnn", "{base: atari, episode_steps: 10}", "actor_gpus: 0, cpu_nodes: 1"),
    loop("{type: mlp, hidden: [64]}", "{base: isaac-cartpole, batch: 16}"),
]
VALUES = {
    "model.base": ["gpt2", "bert-base"],
    "model.layers": ["2", "[{pool: average}, {linear: classes}]"],
    "model.blocks": ["{basic: [{conv: width, kernel: 1, stride: stride}]}"],
    "model.mixers": ["RA"],
    "model.feed_forwards": ["DE"],
    "training.offload": ["optimizer", "all"],
    "parallel.headroom": ["0", "0.5"],
    "input.loader": ["synthetic", "torchvision"],
    "cluster.system": ["dgx-a100", "dgx-h100"],
    "cluster.gpu.base": ["a100", "h100"],
    "cluster.gpu.host_link": ["pcie3-x4"],
    "cluster.pcie.link": ["thunderbolt5"],
    "input.dataset.base": ["cifar-10"],
    "rl.env.base": ["atari", "vizdoom"],
    "software.stack": ["pytorch", "megatron"],
}
# What an entry of each list needs beside the key that is tried.
ENTRIES = {
    "cluster.other_gpus": {"gpu": "a100-sxm-40gb"},
    "faults.slow_gpus": {"speed": 0.5},
    "faults.degraded_links": {"link": "peer", "speed": 0.1},
}
# Labels, citations and dates; what only other commands read; and tables that are walked under another name.
# A policy's `features` always follow from its environment.
UNWALKED = (
    r"(.*\.)?(name|source|price_date|features)|measured\..*|sweep|include|clusters|model\.type"
    r"|.*\[\]\.gpu\..*"
    r"|workloads|economics\.(currency|exchange_rate)|model\.(file|builtin)"
    # These act only on generation, whose own tests walk them.
    r"|inference\..*|model\.quantised|.*\.int8"
    r"|rl\.(algorithm|prompts|samples_per_prompt|reference|tokens_per_pass|parked|critic_micro_batch|padded_to|sleeps)"
)
# These repeat the input or remark on it, so they change even for a key that does nothing.
ECHOES = {"scenario", "assumptions", "assumptions_about", "notes", "notes_about", "plan", "cluster"}
# Only for speed: a key that matches the first pattern is tried first in scenarios that match the second.
LIKELY = {
    r"odd_group": r"groups: 4",
    r"strided": r"clip",
    r"convolution": r"resnet|mobilenet|cnn,",
    r"^input|storage": r"torchvision",
    r"^rl": r"rl: ",
    r"^model\.(mixers|feed_f|full_[hk]|keys_are|state_|conv_w|recurr|expert_rank)": r"mixers",
    r"fp4|narrow|fp8_attention|attention_precision": r"fp4",
    r"lengths|packing|padding|group_by|autocast$|lora|capped|fp32_norm|dequant|_layers$": r"qlora",
    r"loops_over|master_tensor|unfused_gelu|library|liger|sharding$|fused_gates": r"transformers",
    r"outgrown": r"mean: 300}",
    r"experts_whole": r"tensor: 2, expert",
    r"parallel.(headroom|data)": r"auto",
    r"fp8": r"precision: fp8",
    r"compiled": r"compile: true",
    r"flash1": r"flash1",
    r"softmax": r"megatron-2021",
    r"sharded|zero|shard_|gathered|prefetch|scatters_in|checkpoint_frag": r"zero: [23]",
    r"pipeline|interleaved|stages|tensor_|regathers|dummy": r"pipeline: 2",
    r"chunked_loss": r"chunked_loss",
    r"expert|moe": r"experts",
    r"network|pcie|offload": r"nodes_per_leaf",
}


def unlikeliness(key, scenario):
    hits = [bool(re.search(keys, key) and re.search(texts, scenario)) for keys, texts in LIKELY.items()]
    return [*hits, True].index(True)


def candidates(row, resolved):
    """Values to try: near the scenario's own, then at the ends of the range."""
    if row["key"] in VALUES:
        return VALUES[row["key"]]
    ends = re.fullmatch(r"(\S+(?: \S+)?) to (\S+(?: [^\s,]+)?)(, or a list)?", row["values"])
    if not ends:
        return re.split(", | or ", row["values"]) if " or " in row["values"] else ["null"]
    for part in row["key"].split("."):
        resolved = resolved.get(part) if isinstance(resolved, dict) else None
    number, _, unit = str(resolved).partition(" ")
    near = [f"{float(number) * factor:g} {unit}" for factor in (2, 0.5) if re.fullmatch(r"[\d.e+-]+", number)]
    return [*near, "2", "64", ends[1], *([ends[2]] if " " in ends[2] or float(ends[2]) <= 100 else [])]


def test_every_key_moves_an_output(rigsim):
    @functools.cache
    def run(scenario, *arguments):
        result = rigsim("run", "-", "--json", "--advice=none", *arguments, stdin=scenario, status=None)
        assert result.returncode == 0 or (result.returncode == 2 and arguments), result.stderr
        if result.returncode:
            return None, None
        answer = json.loads(result.stdout)
        return {field: answer[field] for field in answer.keys() - ECHOES}, answer["scenario"]

    def moves(row, scenario):
        before, resolved = run(scenario)
        path, in_list, field = row["key"].partition("[].")
        before = None if in_list else before
        for value in candidates(row, resolved):
            value = json.dumps([{**ENTRIES.get(path, {}), field: value}]) if in_list else value
            after, _ = run(scenario, f"--set={path}={value}")
            if before and after and after != before:
                return True
            before = before or after
        return False

    scenarios = list(SCENARIOS)

    def is_idle(row):
        """Neighbouring keys tend to act on the same scenario, so the last one that moved goes first."""
        order = sorted(scenarios, key=lambda scenario: unlikeliness(row["key"], scenario))
        found = next((scenario for scenario in order if moves(row, scenario)), None)
        scenarios.sort(key=lambda scenario: scenario != found)
        return found is None

    rows = rigsim.json("schema", "--keys")["keys"]
    sections = {row["key"].rpartition(".")[0].removesuffix("[]") for row in rows}
    walked = [row for row in rows if row["key"] not in sections and not re.fullmatch(UNWALKED, row["key"])]
    assert len(walked) > 150
    idle = [row["key"] for row in walked if is_idle(row)]
    assert not idle, f"no scenario here depends on {', '.join(idle)}"

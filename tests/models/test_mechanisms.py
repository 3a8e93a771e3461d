"""Mechanisms that hardly move a step's time, each against bytes counted by hand.

Every fitted constant that a number depends on is stated here, so a refit changes none of them.
"""

import json
import math

import h5py
import pytest

MODEL = {
    "layers": 4,
    "hidden": 256,
    "heads": 4,
    "ffn": 1024,
    "vocab": 1024,
    "activation": "gelu",
    "positions": "rotary",
    "tied_embeddings": True,
}
EMBEDDING = 1024 * 256
# Matrices of 4 h² in attention and 8 h² in the MLP; 9 h of biases and 4 h in the two norms.
LAYER = 12 * 256**2 + 13 * 256
PARAMETERS = EMBEDDING + 4 * LAYER + 2 * 256  # with the final norm, 3,421,696

TRAINING = {"precision": "bf16", "gradients": "fp32", "optimizer": "adam", "recompute": "none"}
BATCH = {"seq_len": 128, "micro_batch": 1, "accumulation": 8, "dropout": False}
TUNING = {
    "eager": {"saved_activations": 1},
    "casts_master_weights": False,
    "persistent_gradients": True,
    "fused_projections": True,
    "balances_stages": False,
    "update_scratch_bytes": 0,
}


def scenario(model=None, training=None, tuning=None, memory="80 GiB", sections=None, **parallel):
    plan = {"data": 1, "tensor": 1, "pipeline": 1, "zero": 0, **parallel}
    gpus = plan["data"] * plan["tensor"] * plan["pipeline"]
    return {
        "cluster": {"gpu": {"base": "a100", "memory": memory}, "gpus": gpus},
        "model": {**MODEL, **(model or {})},
        "software": {
            "stack": "megatron",
            "attention": "flash2",
            "compile": False,
            "tuning": {**TUNING, **(tuning or {})},
        },
        "training": {**TRAINING, **BATCH, **(training or {})},
        "parallel": plan,
        "simulation": {"steps": 1},
        **(sections or {}),
    }


@pytest.fixture
def run(rigsim):
    def answer(job, *arguments, **options):
        return rigsim.json("run", "-", "--advice=none", *arguments, stdin=json.dumps(job), **options)

    return answer


@pytest.fixture
def record(run, tmp_path):
    """The HDF5 file of one step, with every rank."""

    def recording(job):
        run(job, "-o", "run.h5", "--timeline-ranks=all", "--timeline-steps=0")
        return h5py.File(tmp_path / "run.h5")

    return recording


@pytest.fixture
def transfers(record):
    """The rank and the bytes of each transfer with a name."""

    def named(job, name):
        with record(job) as file:
            rows = file["timeline"]
            names, kinds = rows["name"].attrs["labels"], rows["kind"].attrs["labels"]
            columns = (rows[column][:].tolist() for column in ("name", "kind", "rank", "bytes"))
            return sorted(
                (rank, size)
                for code, kind, rank, size in zip(*columns, strict=True)
                if names[code] == name and kinds[kind] != "wait"
            )

    return named


@pytest.mark.parametrize(
    ("changes", "ranks", "size"),
    [
        # The whole table in fp32, once a step, and not on the two stages in between.
        ({"pipeline": 4}, [0, 3], 4 * EMBEDDING),
        ({"pipeline": 4, "training": {"gradients": "bf16"}}, [0, 3], 2 * EMBEDDING),
        # Each tensor-parallel rank has half of the vocabulary.
        ({"pipeline": 2, "tensor": 2}, [0, 1, 2, 3], 4 * EMBEDDING / 2),
        # Two tables, one copy, and a frozen table: nothing to sum.
        ({"pipeline": 4, "model": {"tied_embeddings": False}}, [], 0),
        ({"data": 2}, [], 0),
        ({"pipeline": 4, "training": {"finetune": "lora"}}, [], 0),
    ],
)
def test_the_ends_of_a_pipeline_sum_the_gradients_of_a_tied_embedding(transfers, changes, ranks, size):
    assert transfers(scenario(**changes), "embedding.all_reduce") == [(rank, size) for rank in ranks]


def test_zero_bubble_keeps_activations_until_the_weight_pass(record):
    def peaks(schedule):
        with record(scenario(pipeline=4, chunks=1, schedule=schedule)) as file:
            ranks, allocated = file["memory/rank"][:], file["memory/allocated_bytes"][:]
            return [allocated[ranks == rank].max() for rank in range(4)]

    # A stage has one layer. For each token it saves, in bf16, the inputs of two norms (2 h), of the
    # projections into attention and the MLP (2 h), q, k and v (3 h), attention's output (h), and both sides
    # of the GELU (8 h): 32 h bytes, the 34 h of Korthikanti et al. 2022 without two dropout masks.
    layer = 128 * 32 * 256
    # Under 1F1B stage s holds 4 - s micro-batches. Zero-bubble defers s weight passes, so it holds s more.
    # On the last stage those also hold the inputs of the final norm and of the head.
    head = 128 * 2 * 2 * 256
    extra = [late - early for late, early in zip(peaks("zero-bubble"), peaks("1f1b"), strict=True)]
    assert extra == [0, layer, 2 * layer, 3 * (layer + head)]


@pytest.mark.parametrize(
    ("changes", "sizes"),
    [
        ({}, [2 * PARAMETERS]),
        # Under autocast the GPU's weights are fp32.
        ({"tuning": {"casts_master_weights": True}}, [4 * PARAMETERS]),
        # Each of two ranks updates half, and fetches only that from its host.
        ({"data": 2, "zero": 1}, [2 * PARAMETERS / 2] * 2),
    ],
)
def test_an_offloaded_optimizer_returns_the_new_weights_once_a_step(transfers, changes, sizes):
    job = scenario(training={"offload": "optimizer"}, **changes)
    assert transfers(job, "weights.to_device") == list(enumerate(sizes))


@pytest.mark.parametrize(
    ("parallel", "autocast", "collects"),
    [
        ({"tensor": 2}, False, True),
        ({"pipeline": 2}, False, True),
        ({"data": 2, "zero": 3}, False, True),
        # FSDP's ZeRO 2 shards the weights too, and DeepSpeed's does not.
        ({"data": 2, "zero": 2}, True, True),
        ({"data": 2, "zero": 2}, False, False),
        ({"data": 2}, False, False),
    ],
)
def test_learners_collect_a_sharded_policy_once_for_each_rollout(transfers, parallel, autocast, collects):
    env = {"step_time": "1 ms", "variation": 0, "observation": [4], "actions": 2}
    sections = {
        "model": {"layers": 4, "hidden": 256, "heads": 4, "activation": "gelu"},
        "training": TRAINING,
        "rl": {"env": env, "envs": 8, "rollout_steps": 10, "minibatches": 2, "epochs": 3},
    }
    job = scenario(tuning={"casts_master_weights": autocast}, sections=sections, **parallel)
    # The layers, the final norm, a projection of 4 observations, and a head for 2 actions and a value.
    policy = 4 * LAYER + 2 * 256 + (4 + 1) * 256 + (256 + 1) * 3
    # All of it in bf16, once, although there are six updates.
    assert transfers(job, "weights.collect") == ([(0, 2 * policy), (1, 2 * policy)] if collects else [])


def test_a_tenth_of_the_allocators_cache_cannot_be_given_back(run):
    runtime = 10**9
    tuning = {"fragmentation": 0.5, "runtime_memory": f"{runtime} B", "keeps_dummy_gradients": False}

    def memory_with(capacity):
        result = run(scenario(tuning=tuning, memory=f"{round(capacity)} B"), status=None)
        return result["fits"], result["memory"]

    _, roomy = memory_with(10 * runtime)
    # Weights (2), gradients (4) and Adam's state (12) stay. The cache is half of what comes and goes.
    cache = 0.5 * (roomy["allocated_bytes"] - 18 * PARAMETERS)
    fixed = roomy["allocated_bytes"] + runtime
    assert cache > 10**6
    assert roomy["parts_bytes"]["allocator_cache"] == pytest.approx(cache, abs=1)

    # With less room the cache shrinks to fill it, down to a tenth. Below that the job does not fit.
    for room, kept, should_fit in [(0.5, 0.5, True), (0.11, 0.11, True), (0.09, 0.1, False)]:
        fits, memory = memory_with(fixed + room * cache)
        assert fits == should_fit
        assert memory["parts_bytes"]["allocator_cache"] == pytest.approx(kept * cache, abs=2)
        assert memory["needed_bytes"] == pytest.approx(fixed + 0.1 * cache, abs=2)


@pytest.mark.parametrize(
    "parallel",
    [{}, {"data": 2}, {"data": 2, "zero": 1}, {"data": 2, "zero": 3}, {"pipeline": 2}],
    ids=str,
)
def test_a_checkpoint_of_adapters_holds_one_copy_of_them_and_no_frozen_weights(run, parallel):
    training = {"finetune": "lora", "lora_rank": 8, "offload": "none", "steps": 1000}
    sections = {"reliability": {"enabled": True, "checkpoint_bandwidth": "100 kB/s"}}
    result = run(scenario(training=training, sections=sections, **parallel))
    # An adapter has rank * (inputs + outputs) parameters. A layer has one on each of q, k and v together,
    # attention's output, and the MLP's two matrices.
    adapters = 4 * 8 * ((256 + 768) + (256 + 256) + 2 * (256 + 1024))
    # An fp32 copy and Adam's two moments.
    assert result["reliability"]["checkpoint_write_s"] == pytest.approx(12 * adapters / 100e3)


def under(stack, software=None, training=None, tuning=None, **changes):
    """The small model with a stack's own defaults, bf16 weights and two tables."""
    job = scenario(**{**changes, "model": {"tied_embeddings": False, **changes.get("model", {})}})
    tuning = {"eager": {"saved_activations": 1}, "host_process_memory": "0 B", **(tuning or {})}
    job["software"] = {"stack": stack, "compile": False, "tuning": tuning, **(software or {})}
    job["training"] = {
        "precision": "bf16",
        "weights": "bf16",
        "recompute": "none",
        **BATCH,
        **(training or {}),
    }
    return job


def noted(result):
    return [note["key"] for note in result["notes_about"]]


UNTIED = PARAMETERS + EMBEDDING
CHECKPOINT = 128 * 256 * 2
# A pinned buffer is rounded up to a power of two: by 1 / ln 2 on average.
PINNED = 1 / math.log(2)


@pytest.fixture
def moved(transfers):
    """The bytes of all rank 0's transfers with a name."""
    return lambda job, name: sum(size for rank, size in transfers(job, name) if rank == 0)


@pytest.mark.parametrize(
    ("stack", "weights", "tuning", "scattered", "held"),
    [
        ("transformers", "bf16", {}, 2, 2),
        # Mixed precision gathers and scatters in 16 bits.
        ("transformers", "fp32", {}, 2, 2),
        ("transformers", "bf16", {"defers_sharded_reduction": False}, 8 * 2, 2 / 4),
        ("torchtitan", "fp32", {}, 8 * 4, 4 / 4),
    ],
)
def test_the_trainer_keeps_whole_gradients_while_it_accumulates(
    run, moved, stack, weights, tuning, scattered, held
):
    job = under(stack, training={"weights": weights, "seq_len": 2048}, tuning=tuning, data=4, zero=3)
    assert moved(job, "gradients.reduce_scatter") == scattered * UNTIED
    assert run(job)["memory"]["parts_bytes"]["gradients"] == held * UNTIED


@pytest.mark.parametrize(("stack", "times"), [("torchtitan", 8), ("transformers", 1), ("deepspeed", 1)])
def test_only_torchtitan_joins_its_shard_groups_for_every_micro_batch(moved, stack, times):
    job = under(stack, data=4, zero=3, shard_group=2)
    assert moved(job, "gradients.all_reduce") == times * 2 * UNTIED / 2


def test_ddp_keeps_a_second_copy_of_the_gradients(run):
    def allocated(stack, gpus):
        return run(under(stack, training={"weights": "fp32"}, data=gpus))["memory"]["allocated_bytes"]

    assert allocated("transformers", 2) - allocated("transformers", 1) == 4 * UNTIED
    assert allocated("torchtitan", 2) == allocated("torchtitan", 1)


@pytest.mark.parametrize(("zero", "default"), [(2, False), (3, True)])
def test_deepspeed_overlaps_by_default_only_at_stage_3(run, zero, default):
    def seconds(**software):
        job = under(
            "transformers", {"sharding": "deepspeed", **software}, {"seq_len": 16384}, data=2, zero=zero
        )
        job["software"]["tuning"] |= {"bucket_size": "1 MB", "eager": {"launch_time": "1 us"}}
        return run(job)["step_time_s"]

    assert seconds() == seconds(overlap_data=default) != seconds(overlap_data=not default)


@pytest.mark.parametrize(("weights", "optimizer", "size"), [("bf16", "adam-bf16", 2), ("fp32", "adam", 4)])
def test_an_unfused_update_adds_a_temporary_and_passes(run, transfers, weights, optimizer, size):
    training = {"weights": weights, "optimizer": optimizer, "seq_len": 8, "fused_optimizer": False}
    job = under("pytorch", training=training, tuning={"optimizer_traffic": 1})
    # Weights, gradients, two moments and the temporary.
    assert run(job)["memory"]["allocated_bytes"] == 5 * size * UNTIED
    # Decay 2, the moments 3 + 2 + 3, the root 2, its scale 2 and offset 2, and the step 4.
    assert transfers(job, "update") == [(0, pytest.approx(20 * size * UNTIED))]


@pytest.mark.parametrize(("accumulation", "pinned"), [(1, 0), (8, 2)])
def test_zero_2_offload_sums_gradients_on_the_gpu(run, moved, accumulation, pinned):
    job = under("deepspeed", training={"offload": "optimizer", "accumulation": accumulation}, data=2, zero=2)
    assert moved(job, "gradients.to_host") == accumulation * 2 * UNTIED / 2
    assert moved(job, "gradients.to_device") == (accumulation - 1) * 2 * UNTIED / 2
    assert run(job)["memory"]["host_bytes"] == pytest.approx((16 + pinned * PINNED) * UNTIED)


def test_zero_3_offload_pins_weights_and_gradients_and_counts_each_process(run):
    job = under(
        "deepspeed", training={"offload": "all"}, tuning={"host_process_memory": "1 GB"}, data=2, zero=3
    )
    assert run(job)["memory"]["host_bytes"] == pytest.approx((16 + 4 * PINNED) * UNTIED + 2e9)


def test_offloaded_checkpoints_cross_the_link_twice_and_wait_on_the_host(run, moved):
    job = under("transformers", training={"recompute": "full", "offload": "activations"})
    assert moved(job, "checkpoint.to_host") == moved(job, "checkpoint.to_device") == 8 * 4 * CHECKPOINT
    assert run(job)["memory"]["host_bytes"] == pytest.approx(4 * CHECKPOINT * PINNED)
    # With a large vocabulary the peak is at the loss, when all four have left.
    memory = [
        run(under("transformers", training={"recompute": "full", "offload": offload}, model={"vocab": 32768}))
        for offload in ("none", "activations")
    ]
    kept, offloaded = (result["memory"]["parts_bytes"]["activations"] for result in memory)
    assert kept - offloaded == 4 * CHECKPOINT
    assert "training.offload" in noted(run(under("transformers", training={"offload": "activations"})))


@pytest.mark.parametrize(("pipeline", "layers", "checkpoints"), [(1, 1, 1), (1, 3, 3), (1, 9, 4), (2, 1, 1)])
def test_each_stage_recomputes_only_the_layers_asked_for(transfers, pipeline, layers, checkpoints):
    training = {"recompute": "full", "recompute_layers": layers, "offload": "activations", "accumulation": 1}
    copies = transfers(under("megatron", training=training, pipeline=pipeline), "checkpoint.to_host")
    assert copies == [(rank, CHECKPOINT) for rank in range(pipeline) for _ in range(checkpoints)]


def test_dpo_holds_and_gathers_a_reference_unless_adapters_stand_for_it(run, moved):
    def weights(**training):
        return run(under("transformers", training=training))["memory"]["parts_bytes"]["weights"]

    assert weights(objective="dpo") == 2 * 2 * UNTIED
    assert weights(objective="dpo", finetune="lora") == weights(finetune="lora")
    plain, pairs = (
        moved(under("transformers", training=training, data=2, zero=3), "weights.all_gather")
        for training in ({}, {"objective": "dpo"})
    )
    assert pairs - plain == 8 * 2 * UNTIED


def test_time_follows_the_mean_length_and_memory_the_longest(run):
    def result(lengths):
        return run(under("transformers", training={"seq_len": 16384, "lengths": lengths}))

    varied = result({"mean": 8192, "deviation": 4096, "max": 16384})
    assert varied["step_time_s"] == pytest.approx(result(8192)["step_time_s"], rel=0.001)
    assert varied["memory"]["allocated_bytes"] == pytest.approx(
        result(16384)["memory"]["allocated_bytes"], rel=0.001
    )


def test_ranks_that_meet_in_every_pass_wait_for_the_longest_sample(run):
    def computing(zero):
        training = {"seq_len": 65536, "lengths": {"mean": 16384, "deviation": 8192, "max": 65536}}
        return run(under("transformers", training=training, data=8, zero=zero))["breakdown_s"]["compute"]

    # The longest of eight is 1.8 times the mean; over eight micro-batches, 1 + 0.8 / sqrt(8) times. Attention
    # grows with the square, and the rest in proportion.
    assert 1.8 / 1.28 < computing(3) / computing(0) < (1.8 / 1.28) ** 2


@pytest.mark.parametrize("recompute", ["per-op", "full"])
def test_recomputing_under_zero_bubble_holds_no_more_than_saving(run, recompute):
    def result(mode):
        return run(
            scenario(training={"recompute": mode}, model={"layers": 8}, pipeline=4, schedule="zero-bubble")
        )

    recomputed = result(recompute)
    assert recomputed["memory"]["allocated_bytes"] <= result("none")["memory"]["allocated_bytes"]
    assert "training.recompute" in noted(recomputed)


def test_weight_gradients_that_are_put_off_hold_no_attention_scores(run):
    def allocated(mode):
        job = scenario(
            {"layers": 8}, {"recompute": mode, "seq_len": 1024}, pipeline=4, schedule="zero-bubble"
        )
        job["software"]["attention"] = "unfused"
        return run(job)["memory"]["allocated_bytes"]

    assert allocated("full") <= allocated("selective") < allocated("none")


@pytest.mark.parametrize(("stack", "sent"), [("megatron", 1), ("torchtitan", 1 / 2)])
def test_tensor_ranks_share_out_the_tokens_of_whole_experts(moved, stack, sent):
    job = under(stack, model={"experts": 4, "top_k": 1, "balanced_routing": True}, data=2, tensor=2, expert=2)
    # Split experts need every token on each tensor rank; whole ones share the tokens out.
    assert moved(job, "dispatch") == sent * 8 * 4 * 2 * CHECKPOINT


def test_fsdps_outer_unit_keeps_both_tables_through_the_backward_pass(run, moved):
    def job(keeps):
        training = {"recompute": "full", "seq_len": 4096, "accumulation": 1}
        tuning = {"keeps_ends_gathered": keeps}
        return under(
            "transformers", {"overlap_data": False}, training, tuning, model={"ffn": 8192}, data=2, zero=3
        )

    # At the peak, in a layer's backward pass: the embedding, and the head with its norm and their gradients.
    kept, freed = (run(job(keeps))["memory"]["allocated_bytes"] for keeps in (True, False))
    assert kept - freed == 2 * EMBEDDING + 4 * (EMBEDDING + 2 * 256)
    assert moved(job(False), "weights.all_gather") - moved(job(True), "weights.all_gather") == 2 * EMBEDDING


def test_checkpoints_trap_part_of_the_blocks_that_they_are_cut_from(run):
    def trapped(**training):
        tuning = {"fragmentation": 0, "checkpoint_fragmentation": 0.25, "runtime_memory": "0 B"}
        memory = run(under("transformers", training={"seq_len": 4096, **training}, tuning=tuning))["memory"]
        return memory["needed_bytes"] - memory["allocated_bytes"]

    assert trapped(recompute="full") == 0.25 * 4 * (4096 * 256 * 2)
    assert trapped(recompute="none") == trapped(recompute="full", offload="activations") == 0


def test_shorter_batches_leave_cache_that_the_allocator_can_give_back(run):
    def memory(outgrown):
        training = {"seq_len": 4096, "lengths": {"mean": 512, "deviation": 256}}
        job = under(
            "transformers", training=training, tuning={"outgrown_logits": outgrown}, model={"vocab": 32768}
        )
        return run(job)["memory"]

    tidy, littered = memory(0), memory(2)
    assert littered["total_bytes"] - tidy["total_bytes"] == pytest.approx(2 * tidy["parts_bytes"]["logits"])
    assert littered["needed_bytes"] == tidy["needed_bytes"] < tidy["total_bytes"] < littered["total_bytes"]


@pytest.mark.parametrize(("limit", "hidden"), [(256 * 1024, True), (256 * 1024 - 1, False)])
def test_only_tensors_that_fit_the_prefetch_bucket_are_gathered_ahead(record, limit, hidden):
    training = {"seq_len": 65536, "accumulation": 1}
    job = under("deepspeed", training=training, tuning={"prefetched_parameters": limit}, data=2, zero=3)
    with record(job) as file:
        rows = file["timeline"]
        names, kinds = rows["name"].attrs["labels"], rows["kind"].attrs["labels"]
        columns = (rows[column][:].tolist() for column in ("name", "kind", "rank", "start_s", "duration_s"))
        own = [
            (names[name], kinds[kind], *span)
            for name, kind, rank, *span in zip(*columns, strict=True)
            if rank == 0
        ]
    gathers = [start for name, kind, start, _ in own if name == "weights.all_gather" and kind != "wait"]
    forward = 1 + 4 + 1
    kernels = [(start, start + span) for _, kind, start, span in own if kind == "kernel"]
    assert (
        any(start < at + 1e-6 < end for at in sorted(gathers)[:forward] for start, end in kernels) == hidden
    )


@pytest.mark.parametrize(
    ("stack", "memory", "warned"), [("pytorch", 80, True), ("pytorch", 200, False), ("torchtitan", 80, False)]
)
def test_a_plan_that_the_trainers_default_would_overflow_says_so(run, stack, memory, warned):
    # Whole gradients of 70 billion parameters take 131 GiB, against 8 for a shard, beside about 45 in use.
    job = {
        "cluster": {"gpu": {"base": "h100", "memory": f"{memory} GiB"}, "gpus": 32},
        "model": "llama-3.1-70b",
        "software": {"stack": stack},
        "training": {"seq_len": 2048, "micro_batch": 1, "accumulation": 2, "recompute": "full"},
        "parallel": {"data": 32, "zero": 3},
    }
    assert ("parallel.zero" in noted(run(job))) == warned


@pytest.mark.parametrize(("precision", "waits"), [("fp16", True), ("bf16", False)])
def test_fp16_master_weights_stall_the_gpu_tensor_by_tensor(run, precision, waits):
    def seconds(each):
        training = {"precision": precision, "weights": precision, "optimizer": "adam"}
        return run(under("megatron", training=training, tuning={"master_tensor_time": each}))["step_time_s"]

    # Four products and two norms in a layer, each with a bias; the final norm, and two tables.
    tensors = 4 * 12 + 2 + 2
    assert seconds("200 us") - seconds("100 us") == pytest.approx(waits * tensors * 100e-6)


def test_under_torchrun_the_host_updates_each_shard_on_one_core(run):
    def seconds(rate):
        training = {"offload": "all", "optimizer": "adam-bf16", "fused_optimizer": True}
        job = under("transformers", training=training, tuning={"host_update_rate": rate}, data=2, zero=3)
        return run(job)["step_time_s"]

    # Half of the parameters: a gradient read, and a weight and two moments read and written, in 2 bytes each.
    assert seconds("0.5 GB/s") - seconds("1 GB/s") == pytest.approx(14 * UNTIED / 2 / 1e9, rel=0.001)

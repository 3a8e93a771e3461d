"""rigsim run: the fields that scripts rely on, awkward jobs, and plans that cannot work."""

import json

import pytest

SMALL = {
    "activation": "gelu",
    "type": "transformer",
    "layers": 4,
    "hidden": 512,
    "heads": 8,
    "kv_heads": 2,
    "vocab": 1000,
}


def job(gpus=8, **sections):
    cluster = {"gpu": "a100", "nodes": gpus, "gpus_per_node": 1} if gpus > 8 else f"{gpus}xa100"
    return json.dumps({"model": SMALL, "cluster": cluster, **sections})


def test_the_figures_agree_with_each_other(rigsim):
    answer = rigsim.json("run", "--model", "llama-3.1-8b", "--cluster", "8xa100")
    step = answer["step_time_s"]
    assert answer["model"]["parameters"] == 8_030_261_248
    assert sum(answer["breakdown_s"].values()) == pytest.approx(step)
    assert sum(answer["critical_path_s"].values()) == pytest.approx(step)
    assert answer["tokens_per_s"] == pytest.approx(256 * 4096 / step)
    flops = 3 * answer["model"]["forward_flops_per_sample"] * 256 / step
    assert answer["mfu"] == pytest.approx(flops / (8 * 312e12))
    memory = answer["memory"]
    assert sum(memory["parts_bytes"].values()) == pytest.approx(memory["total_bytes"])
    assert answer["fits"] and memory["allocated_bytes"] < memory["total_bytes"] <= memory["capacity_bytes"]


def test_the_resolved_scenario_gives_the_same_answer(rigsim):
    first = rigsim.json("run", "-", stdin=job())
    again = rigsim.json("run", "-", stdin=json.dumps(first["scenario"]))
    for field in ("step_time_s", "memory", "notes"):
        assert again[field] == first[field]


def test_scaling_efficiency_is_against_one_gpu_on_the_whole_job(rigsim):
    eight = rigsim.json("run", "-", stdin=job(parallel={}, training={"global_batch": 64, "micro_batch": 2}))
    one = rigsim.json("run", "-", stdin=job(1, parallel={}, training={"global_batch": 64, "micro_batch": 2}))
    ratio = one["step_time_s"] / 8 / eight["step_time_s"]
    assert eight["scaling_efficiency"] == pytest.approx(ratio * one["scaling_efficiency"])


@pytest.mark.parametrize(
    ("gpus", "parallel"),
    [
        (3, "auto"),
        (7, "auto"),
        (127, "auto"),
        (7, {"pipeline": 7}),
        (127, {"pipeline": 127, "chunks": 2}),
        (8, {"tensor": 8}),
    ],
)
def test_awkward_jobs_run(rigsim, gpus, parallel):
    answer = rigsim.json("run", "-", stdin=job(gpus, parallel=parallel))
    assert answer["gpus"] == gpus and answer["fits"]
    assert 0 < answer["scaling_efficiency"] <= 1


@pytest.mark.parametrize(
    ("sections", "key"),
    [
        ({"parallel": {"tensor": 2, "data": 2}}, "parallel.data"),
        ({"parallel": {"pipeline": 3}}, "parallel.pipeline"),
        ({"parallel": {"zero": 3, "shard_group": 3}}, "parallel.shard_group"),
        ({"parallel": {"expert": 2}}, "parallel.expert"),
        ({"parallel": {}, "training": {"global_batch": 20, "micro_batch": 2}}, "training.global_batch"),
    ],
)
def test_an_impossible_plan_names_its_key(rigsim, sections, key):
    error = rigsim.error("run", "-", stdin=job(**sections))
    assert (error["kind"], error["key"], error["line"]) == ("impossible", key, 1)


def test_a_key_without_effect_gets_a_note(rigsim):
    notes = rigsim.json("run", "-", stdin=job(1, parallel={"zero": 3}))["notes_about"]
    assert {"kind": "no-effect", "key": "parallel.zero"} in notes


def test_setting_a_parallel_key_is_like_writing_it(rigsim):
    written = rigsim.json("run", "-", stdin=job(parallel={"tensor": 2}))
    assert rigsim.json("run", "-", "--set", "parallel.tensor=2", stdin=job()) == written


def test_a_plan_that_barely_fits_says_so(rigsim):
    sections = {"parallel": {}, "training": {"micro_batch": 1}, "software": {"tuning": {"fragmentation": 0}}}
    roomy = rigsim.json("run", "-", stdin=job(**sections))
    memory = f"cluster.gpu.memory={roomy['memory']['total_bytes'] * 1.01:.0f} B"
    tight = rigsim.json("run", "-", "--set", memory, stdin=job(**sections))
    warning = {"kind": "warning", "key": "parallel"}
    assert tight["fits"] and tight["memory"]["tight"] and warning in tight["notes_about"]
    assert warning not in roomy["notes_about"]


def test_jitter_is_seeded_unfolds_the_ranks_and_costs_time(rigsim):
    def answer(**simulation):
        sections = {"parallel": {"tensor": 2}, "training": {"micro_batch": 8}, "simulation": simulation}
        return rigsim.json("run", "-", stdin=job(**sections))

    steady, noisy = answer(), answer(jitter=0.2)
    assert (steady["engine"]["simulated_ranks"], noisy["engine"]["simulated_ranks"]) == (1, 8)
    assert noisy == answer(jitter=0.2)
    assert noisy["step_times_s"] != answer(jitter=0.2, seed=2)["step_times_s"]
    assert noisy["step_time_s"] > steady["step_time_s"]


def test_cudnn_attention_runs_on_blackwell_cards_and_not_before_hopper(rigsim):
    def arguments(gpu, kernel):
        return "run", "--model", "gpt2", "--cluster", gpu, "--set", f"software.attention={kernel}"

    cudnn, flash2 = (rigsim.json(*arguments("1x5090", kernel)) for kernel in ("flash3", "flash2"))
    assert cudnn["step_time_s"] == flash2["step_time_s"]
    assert {"kind": "approximated", "key": "software.attention"} in cudnn["notes_about"]
    error = rigsim.error(*arguments("1x4090", "flash3"))
    assert (error["kind"], error["key"]) == ("impossible", "software.attention")


def test_a_new_device_with_bf16_does_not_take_after_one_without(rigsim):
    gpu = {"memory": "24 GiB", "memory_bandwidth": "900 GB/s", "flops": {"bf16": "125 TFLOP/s"}}  # a V100's
    answer = rigsim.json("run", "-", stdin=job(cluster={"gpu": gpu}))
    assert answer["scenario"]["software"]["attention"] == "flash2"


@pytest.mark.parametrize(("speed", "bound"), [("10 Gb/s", False), ("100 Gb/s", True)])
def test_a_nic_that_tcp_cannot_fill_gets_a_note(rigsim, speed, bound):
    cluster = {"gpu": "a100", "nodes": 2, "network": {"type": "ethernet", "speed": speed}}
    notes = rigsim.json("run", "-", stdin=job(cluster=cluster))["notes_about"]
    assert ({"kind": "remark", "key": "cluster.network.type"} in notes) == bound


def test_a_block_scalar_loses_its_last_line_break(rigsim):
    assert rigsim.json("run", "-", stdin="cluster: 1xa100\nmodel: >\n  gpt2\n")["model"]["name"] == "gpt2"


@pytest.mark.unsanitized
@pytest.mark.parametrize("plan", [{"tensor": 8, "pipeline": 2, "sequence": True}, {"tensor": 4, "zero": 1}])
def test_cohorts_agree_with_every_rank_simulated_alone(rigsim, plan):
    def answer(**simulation):
        scenario = {"model": {"base": "llama-3.1-8b", "layers": 4}, "cluster": "512xh100", "parallel": plan}
        scenario |= {"training": {"global_batch": 256, "micro_batch": 1}, "software": {"stack": "megatron"}}
        return rigsim.json(
            "run", "-", "--advice=none", stdin=json.dumps(scenario | {"simulation": simulation})
        )

    calm, cohorts, plain = answer(), answer(jitter=0.2, steps=4), answer(jitter=0.2, steps=4, fold=False)
    ranks = [result["engine"]["simulated_ranks"] for result in (cohorts, plain)]
    assert ranks == [512 // plan["tensor"], 512]
    lost_s = [result["step_time_s"] - calm["step_time_s"] for result in (cohorts, plain)]
    assert lost_s[0] == pytest.approx(lost_s[1], rel=0.15) and lost_s[1] > 0.02 * calm["step_time_s"]
    assert cohorts["breakdown_s"]["compute"] == pytest.approx(plain["breakdown_s"]["compute"], rel=0.02)

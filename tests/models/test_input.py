"""The input pipeline, against rates worked out by hand."""

import json

import pytest

BATCH = 64


def scenario(gpus=4, host=None, **sections):
    """ResNet-18, which four A100s train at over 10,000 images a second."""
    return {
        "cluster": {"gpu": "a100", "gpus_per_node": gpus, "host": {"cpu_cores": 16, **(host or {})}},
        "model": "resnet-18",
        "training": {"micro_batch": BATCH, "accumulation": 4},
        "parallel": {"zero": 0},
        **sections,
    }


@pytest.fixture
def run(rigsim):
    def answer(document, *settings):
        flags = [part for setting in settings for part in ("--set", setting)]
        return rigsim.json("run", "-", *flags, stdin=json.dumps(document))

    return answer


@pytest.mark.parametrize(("workers", "images_per_s"), [(None, 16 / 0.01), (6, 6 / 0.01), (1, 1 / 0.01)])
def test_busy_workers_set_the_rate(run, workers, images_per_s):
    answer = run(scenario(input={"cpu_time_per_sample": "10 ms", "workers_per_node": workers}))
    assert answer["samples_per_s"] == pytest.approx(images_per_s, rel=1e-6)
    assert answer["bottleneck_account"] == "input_wait"
    assert sum(answer["breakdown_s"].values()) == pytest.approx(answer["step_time_s"])


def test_a_second_worker_on_a_core_adds_a_little_and_a_third_nothing(run):
    document = scenario(input={"cpu_time_per_sample": "10 ms"})
    two, three = (run(document, f"input.workers_per_node={n}")["samples_per_s"] for n in (32, 48))
    assert 1.1 * 1600 < two <= 1.5 * 1600
    assert three == pytest.approx(two)


def test_each_node_has_its_own_workers(run):
    answer = run(scenario(input={"cpu_time_per_sample": "10 ms"}), "cluster.nodes=3")
    assert answer["samples_per_s"] == pytest.approx(3 * 1600, rel=1e-6)


@pytest.mark.parametrize("plan", ["parallel.tensor=2", "parallel.pipeline=2", "parallel.pipeline=4"])
def test_ranks_that_split_the_model_prepare_each_image_once(run, plan):
    answer = run(scenario(input={"cpu_time_per_sample": "40 ms"}), plan)
    assert answer["samples_per_s"] == pytest.approx(16 / 0.04, rel=1e-6)
    assert answer["bottleneck_account"] == "input_wait"


def test_the_cores_that_it_names_are_the_fewest_that_cure_it(run):
    document = scenario(input={"cpu_time_per_sample": "5 ms"})
    starved = run(document)
    cores = starved["cpu_cores_needed"]
    assert f"{cores} cores" in starved["bottleneck"]
    too_few, enough, plenty = (run(document, f"cluster.host.cpu_cores={n}") for n in (cores - 1, cores, 4096))
    assert enough["step_time_s"] <= 1.02 * plenty["step_time_s"] < too_few["step_time_s"]
    assert plenty["cpu_cores_needed"] is None


def test_idle_cores_need_only_more_workers(run):
    answer = run(scenario(host={"cpu_cores": 512}, input={"workers_per_node": 4}))
    assert f"{answer['cpu_cores_needed']} workers" in answer["bottleneck"]


def test_storage_reads_what_the_page_cache_misses(run):
    """35 GB of RAM is a cache of 28 GB, 35% of the data, which answers 15% of the reads."""
    data = {"dataset": {"samples": 800000, "bytes_per_sample": "100 kB"}, "cpu_time_per_sample": "1 us"}
    answer = run(scenario(host={"memory": "35 GB", "storage": "85 MB/s"}, input=data))
    assert answer["samples_per_s"] == pytest.approx(1000, rel=0.005)
    assert "93.1 GiB" in answer["bottleneck"]
    assert answer["cpu_cores_needed"] is None
    cached = run(scenario(host={"memory": "101 GB", "storage": "85 MB/s"}, input=data))
    assert cached["samples_per_s"] > 5000


def test_the_copy_crosses_pcie_unless_the_loader_hides_it(run):
    document = scenario(1, input={"cpu_time_per_sample": "1 us"})
    exposed = run(document, "cluster.pcie.lanes=4", "cluster.pcie.generation=3")
    # Four lanes of PCIe 3 carry 3.94 GB/s less their packets' headers.
    bytes_per_s = 4 * BATCH * 3 * 224 * 224 * 4 / exposed["breakdown_s"]["input_wait"]
    assert 0.7 * 3.94e9 < bytes_per_s < 3.94e9
    assert "PCIe" in exposed["bottleneck"]
    assert run(document, "input.loader=tf-data")["breakdown_s"]["input_wait"] == 0


def test_copies_and_gradients_share_pcie(run):
    document = scenario(2, model="vgg-16", input={"loader": "custom", "cpu_time_per_sample": "1 us"})
    slow = (
        "cluster.gpu=rtx-4090",
        "cluster.pcie.lanes=1",
        "cluster.pcie.generation=3",
        "training.accumulation=1",
    )
    both = run(document, *slow)["step_time_s"]
    gradients_only = run({**document, "input": {"loader": "synthetic"}}, *slow)["step_time_s"]
    assert both > gradients_only


def test_decoding_on_the_gpu_takes_its_time_and_memory(run):
    document = scenario(1, host={"cpu_cores": 128})
    free, decoding = (run(document, f"input.loader={name}") for name in ("synthetic", "dali-gpu"))
    assert 1.01 < decoding["step_time_s"] / free["step_time_s"] < 1.3
    assert decoding["memory"]["allocated_bytes"] - free["memory"]["allocated_bytes"] > BATCH * 10e6


@pytest.mark.parametrize("loader", ["torchvision", "dali-gpu"])
@pytest.mark.parametrize("plan", ["parallel.data=12", "parallel.pipeline=3", "parallel.tensor=2"])
def test_folding_changes_nothing(run, loader, plan):
    document = scenario(host={"memory": "64 GiB", "storage": "1 GB/s"}, input={"loader": loader})
    folded, unfolded = (run(document, "cluster.nodes=3", plan, f"simulation.fold={x}") for x in ("on", "off"))
    assert folded["engine"]["simulated_ranks"] < unfolded["engine"]["simulated_ranks"]
    assert folded["step_time_s"] == pytest.approx(unfolded["step_time_s"], rel=1e-6)


@pytest.mark.parametrize("cores", [8, 40, 64, 128])
def test_the_first_recorded_step_is_steady(run, cores):
    document = scenario(host={"cpu_cores": cores})
    assert run(document)["step_time_s"] == pytest.approx(
        run(document, "simulation.steps=20")["step_time_s"], rel=0.005
    )


def test_filling_the_queue_does_not_count_as_load(run):
    document = scenario(host={"cpu_cores": 128}, input={"cpu_time_per_sample": "4 ms", "prefetch": 16})
    answer = run(document, "training.accumulation=1")
    cores = next(link for link in answer["busiest_links"] if link["kind"] == "CPU cores")
    assert cores["utilisation"] == pytest.approx(answer["samples_per_s"] * 0.004 / 128)


def test_the_loaders_cores_are_not_blamed_for_traffic(run):
    verdict = run(scenario(host={"cpu_cores": 64}), "parallel.tensor=4", "input.loader=dali-cpu")[
        "bottleneck"
    ]
    assert "NVLink" in verdict


def test_a_step_waits_for_the_gpu_that_chose_the_slowest_kernels(run):
    """The largest of four standard normal draws has a mean of 1.029."""
    document = scenario(input={"loader": "synthetic"})
    equal_gpus = "cluster.gpu.efficiency.speed_spread=0"
    same, spread = (
        run(document, equal_gpus, f"software.tuning.convolution.autotuning_spread={x}")["breakdown_s"][
            "compute"
        ]
        for x in (0, 0.1)
    )
    assert spread / same == pytest.approx(1.1029, rel=0.005)


def test_text_has_a_pipeline_only_when_it_is_described(run):
    document = scenario(model="gpt2")
    document["training"] = {"micro_batch": 4, "accumulation": 2}
    assert run(document)["breakdown_s"]["input_wait"] == 0
    assert run(document, "input.cpu_time_per_sample=1s")["samples_per_s"] == pytest.approx(16)
    notes = run(document, "input.workers_per_node=2")["notes_about"]
    assert {"kind": "no-effect", "key": "input.workers_per_node"} in notes


def test_the_resolved_scenario_gives_the_same_answer(run):
    first = run(scenario(input={"dataset": "cifar-10"}), "input.dataset.samples=1e9")
    assert first["scenario"]["input"]["dataset"]["base"] == "cifar-10"
    assert run(first["scenario"])["step_time_s"] == first["step_time_s"]


@pytest.mark.parametrize(
    ("model", "setting", "kind", "key"),
    [
        ("resnet-18", "input.loader=dali", "unknown-name", "input.loader"),
        ("resnet-18", "input.loader=custom", "input", "input.cpu_time_per_sample"),
        ("resnet-18", "input.dataset=imagnet", "unknown-name", "input.dataset"),
        ("resnet-18", "input.cpu_time_per_sample=5", "input", "input.cpu_time_per_sample"),
        ("gpt2", "input.loader=torchvision", "input", "input.loader"),
        ("gpt2", "input.dataset=imagenet", "input", "input.dataset"),
        ("gpt2", "training.epochs=3", "input", "training.epochs"),
    ],
)
def test_bad_input_is_refused(rigsim, model, setting, kind, key):
    error = rigsim.error("run", "--model", model, "--cluster", "1xa100", "--set", setting)
    assert (error["kind"], error["key"]) == (kind, key)

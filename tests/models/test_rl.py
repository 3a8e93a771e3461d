"""Actor-learner loops against arithmetic and queueing results.

Most tests use a tiny policy, slow environments and stated host times, so that no fitted constant matters.
"""

import json
import math
import random
import shutil
import statistics
import subprocess

import h5py
import pytest
import yaml

FREE = {"act_time": "0 s", "advantage_time": "0 s", "update_time": "0 s", "agree_time": "0 s"}
TINY = {"type": "mlp", "hidden": [8]}
TRANSFORMER = {"layers": 4, "hidden": 256, "heads": 4, "activation": "gelu"}


def env(step_s=0.1, **more):
    cores = {} if more.get("device") == "gpu" else {"dispatch_time": "0 s"}
    return {"step_time": f"{step_s} s", "variation": 0, "observation": [4], "actions": 2, **cores, **more}


def loop(gpus=1, cores=4, model=TINY, tuning=None, sections=None, **rl):
    """By default 8 environments take 10 steps of 0.1 s on 4 cores, which is 2 s, and learning is free."""
    sizes = {"env": env(), "envs": 8, "rollout_steps": 10, "minibatches": 1, "epochs": 1}
    scenario = {
        "cluster": {"gpu": "a100", "gpus": gpus, "host": {"cpu_cores": cores}},
        "model": model,
        "rl": {**sizes, "tuning": {**FREE, **(tuning or {})}, **rl},
    }
    return json.dumps({**scenario, **(sections or {})})


@pytest.fixture
def run(rigsim):
    def answer(scenario, *arguments):
        result = rigsim.json("run", "-", *arguments, stdin=scenario)
        assert sum(result["breakdown_s"].values()) == pytest.approx(result["step_time_s"])
        assert min(result["breakdown_s"].values()) >= 0
        return result

    return answer


def near(value, tolerance=0.01):
    return pytest.approx(value, rel=tolerance)


def test_a_synchronous_step_is_the_sum_of_its_parts(run):
    tuning = {"act_time": "50 ms", "advantage_time": "10 ms", "update_time": "0.2 s"}
    result = run(loop(tuning=tuning, minibatches=2, epochs=3))
    step_s = 10 * (0.05 + 0.2) + 10 * 0.01 + 6 * 0.2
    assert result["step_time_s"] == near(step_s)
    assert result["samples_per_s"] == result["rl"]["env_steps_per_s"] == near(80 / step_s)
    assert result["breakdown_s"]["environment_wait"] == near(2)
    assert result["breakdown_s"]["host"] == near(step_s - 2)
    assert result["rl"]["core_utilisation"] == near(2 / step_s)


def test_faster_cores_shorten_the_loops_code_and_the_catalogues_times_only(run):
    fast = "--set=cluster.host.core_speed=2"
    assert run(loop(tuning={"update_time": "2 s"}), fast)["step_time_s"] == near(2 + 1)
    assert run(loop(env="dmlab"), fast)["scenario"]["rl"]["env"]["step_time"] == "1.45 ms"


@pytest.mark.parametrize("actors", [{}, {"actor_gpus": 1}, {"actor_gpus": 3}, {"actor_gpus": 0}])
@pytest.mark.parametrize("learn_s", [1, 5])
def test_sync_adds_acting_and_learning_and_async_takes_the_longer(run, actors, learn_s):
    # 24 environments keep 12 cores busy for 2 s, however they are divided.
    scenario = loop(4, 12, envs=24, tuning={"update_time": f"{learn_s} s"}, **actors)
    assert run(scenario)["step_time_s"] == near(2 + learn_s)
    result = run(scenario, "--set=rl.mode=async")
    assert result["step_time_s"] == near(max(2, learn_s))
    assert result["rl"]["core_utilisation"] == near(2 / max(2, learn_s))
    assert (result["cpu_cores_needed"] is not None) == (learn_s < 2)


def test_the_idle_side_of_a_split_shows_its_wait(run):
    slow_learner = run(loop(2, mode="async", actor_gpus=1, tuning={"update_time": "5 s"}))
    assert slow_learner["breakdown_s"]["learner_wait"] == near((5 - 2) / 2)
    slow_actor = run(loop(2, mode="async", actor_gpus=1, tuning={"update_time": "0.5 s"}))
    assert slow_actor["breakdown_s"]["actor_wait"] == near((2 - 0.5) / 2)


def blocking_line_s(queue, steps=200_000):
    """The period of a line of two servers with blocking: log-normal acting, and learning of exactly 1 s."""
    draws, sigma = random.Random(1), math.sqrt(math.log(2))
    acted, learned = 0.0, [0.0] * (queue + 1)
    for _ in range(steps):
        acted = max(acted, learned[-queue - 1]) + draws.lognormvariate(-(sigma**2) / 2, sigma)
        learned.append(max(learned[-1], acted) + 1)
    return learned[-1] / steps


@pytest.mark.parametrize("queue", [1, 4])
def test_a_longer_queue_absorbs_uneven_rollouts(rigsim, queue):
    scenario = loop(
        2,
        mode="async",
        actor_gpus=1,
        queue=queue,
        rollout_steps=1,
        env=env(1, device="gpu", variation=1),
        tuning={"update_time": "1 s"},
        sections={"simulation": {"steps": 10000}},
    )
    result = rigsim.json("run", "-", stdin=scenario)
    assert result["step_time_s"] == near(blocking_line_s(queue), 0.025)
    assert result["rl"]["acting_gpu_utilisation"] == near(1 / result["step_time_s"], 0.03)


def test_learners_wait_for_the_slower_of_two_actors(run):
    # The larger of two log-normal draws of mean 1 has the mean 2 Φ(sigma / √2).
    scenario = loop(2, rollout_steps=1, env=env(1, device="gpu", variation=0.5))
    expected = 2 * statistics.NormalDist().cdf(math.sqrt(math.log(1.25) / 2))
    result = run(scenario, "--set=simulation.steps=4000")
    assert result["step_time_s"] == near(expected, 0.025)
    assert result["breakdown_s"]["actor_wait"] == near(expected - 1, 0.1)


def test_slow_resets_stall_a_batch_but_not_environments_that_step_apart(run):
    resetting = env(0.1, reset_time="2 s", episode_steps=50)
    scenario = loop(cores=16, envs=16, env=resetting, rollout_steps=200, mode="async", queue=8)
    together = run(scenario, "--set=rl.groups=1", "--set=simulation.steps=40")
    assert together["step_time_s"] == near(200 * (0.1 + 2 * (1 - 0.98**16)), 0.06)
    assert together["breakdown_s"]["environment_wait"] == near(together["step_time_s"])
    assert together["rl"]["core_utilisation"] < 0.25
    assert run(scenario, "--set=rl.groups=16")["step_time_s"] == near(200 * (0.1 + 2 / 50), 0.08)


def test_two_groups_hide_acting_behind_stepping(run):
    scenario = loop(mode="async", rollout_steps=100, tuning={"act_time": "80 ms"})
    assert run(scenario, "--set=rl.groups=1")["step_time_s"] == near(100 * 0.28)
    assert run(scenario)["step_time_s"] == near(100 * 0.2)


def test_updates_that_hold_a_shared_gpu_stop_its_actor(run):
    scenario = loop(mode="async", tuning={"update_time": "3 s", "updates_block_acting": True})
    assert 3 + 2 - 0.25 < run(scenario)["step_time_s"] <= 3 + 2 + 0.05


def test_observations_cross_pcie(run):
    image = env(1e-6, observation=[1000, 1000, 4], observation_type="fp32")
    result = run(loop(env=image, tuning={"copy_rate": "1 GB/s"}))
    assert result["breakdown_s"]["rollout_communication"] == near(80 * 16e6 / 1e9)


@pytest.mark.parametrize("actors", [{}, {"actor_gpus": 1}, {"actor_gpus": 0}])
@pytest.mark.parametrize("nodes", [1, 3])
def test_cpu_only_nodes_bring_their_cores(run, actors, nodes):
    result = run(loop(2, 64, envs=48, cpu_nodes=nodes, cpu_node_cores=8, **actors))
    assert result["step_time_s"] == near(10 * 0.1 * 48 / (8 * nodes))
    assert result["rl"]["env_cores"] == 8 * nodes


@pytest.mark.parametrize("actors", [{}, {"actor_gpus": 0}])
def test_a_cpu_only_node_sends_through_one_nic(run, actors):
    scenario = loop(2, env=env(1e-6, observation=[250000]), cpu_nodes=1, **actors)
    result = run(scenario, "--set=cluster.network={type: infiniband, speed: 1 Gb/s}")
    wire_s = 80 * 1e6 * 8 / 1e9
    assert wire_s < result["step_time_s"] < 1.6 * wire_s
    assert "no-effect" not in [note["kind"] for note in result["notes_about"]]


def test_a_policy_on_the_cores_costs_their_time(run):
    wide = {"type": "mlp", "hidden": [10000]}
    result = run(loop(model=wide, actor_gpus=0, tuning={"core_flops": "1.4e6 FLOP/s"}))
    assert result["step_time_s"] == near(10 * 2 * (0.1 + 2 * 10000 * (4 + 3) / 1.4e6))
    assert result["rl"]["acting_gpu_utilisation"] is None


def test_new_weights_reach_actors_on_another_node(run):
    network = {"type": "infiniband", "speed": "1 Gb/s"}
    cluster = {"gpu": "a100", "nodes": 2, "gpus_per_node": 1, "network": network}
    model = {"type": "mlp", "hidden": [8192, 8192]}
    result = run(loop(model=model, env=env(1e-6), actor_gpus=1, sections={"cluster": cluster}))
    wire_s = 2 * result["model"]["parameters"] * 8 / 1e9
    assert wire_s < result["step_time_s"] < 1.6 * wire_s


def test_gpu_environments_take_longer_only_past_their_batch(run):
    scenario = loop(env=env(device="gpu", batch=16, memory="1 GB"))
    assert run(scenario)["step_time_s"] == near(1)
    result = run(scenario, "--set=rl.envs=48")
    assert result["step_time_s"] == near(3)
    assert result["memory"]["parts_bytes"]["environments"] == 3e9
    assert result["rl"]["core_utilisation"] is None


@pytest.mark.parametrize(
    ("model", "environment", "parameters", "flops"),
    [
        # CleanRL's agent for MuJoCo, less its 8 standard deviations.
        (
            {"type": "mlp", "hidden": [64, 64], "separate_critic": True},
            "mujoco-ant",
            2 * (106 * 64 + 65 * 64) + 65 * 9,
            2 * (2 * (105 * 64 + 64 * 64) + 64 * 9),
        ),
        # 80 pixels become 19, 8 and 6.
        (
            "nature-cnn",
            env(observation=[80, 80, 3], actions=1),
            193 * 32 + 513 * 64 + 577 * 64 + 2305 * 512 + 513 * 2,
            2 * (19**2 * 192 * 32 + 64 * 512 * 64 + 36 * 576 * 64 + 2304 * 512 + 512 * 2),
        ),
        # Each of 10 tokens meets 10 keys.
        (
            TRANSFORMER,
            env(),
            4 * (12 * 256**2 + 13 * 256) + 2 * 256 + 5 * 256 + 257 * 3,
            2 * (4 * (12 * 256**2 + 2 * 10 * 256) + 4 * 256 + 256 * 3),
        ),
    ],
)
def test_a_policy_takes_its_ends_from_the_environment(run, model, environment, parameters, flops):
    result = run(loop(model=model, env=environment, epochs=2))
    assert result["model"]["parameters"] == parameters
    assert result["model"]["forward_flops_per_sample"] == flops
    # One forward pass to act, and three passes' worth in each epoch, against 312 TFLOP/s.
    assert result["mfu"] == near(7 * flops * result["samples_per_s"] / 312e12, 1e-6)


def test_memory_holds_the_queue_and_a_transformers_earlier_steps(run):
    rollout = 80 * (4 * 84 * 84 + 4 * (18 + 4))
    assert run(loop(env="atari", mode="async", queue=3))["memory"]["parts_bytes"]["rollouts"] == 4 * rollout
    keys_and_values = 8 * 10 * 4 * 2 * 256 * 2
    held = run(loop(model=TRANSFORMER, env="atari"))["memory"]["parts_bytes"]["rollouts"]
    assert held == rollout + keys_and_values


def test_a_minibatch_too_large_for_the_gpu_is_split(run):
    result = run(loop(model="impala-cnn", env="atari", envs=1024, rollout_steps=128))
    assert result["fits"]
    assert result["scenario"]["training"]["micro_batch"] < 1024 * 128


def test_scaling_efficiency_sees_shared_cores(run):
    assert run(loop(4, 4, envs=16))["scaling_efficiency"] == near(1 / 4)
    assert run(loop(4, 16, envs=16))["scaling_efficiency"] == near(1)


LAYOUTS = [
    ({"tensor": 2, "pipeline": 2}, ["tensor_communication", "pipeline_bubble", "data_communication"]),
    ({"pipeline": 2, "chunks": 2, "zero": 1}, ["pipeline_communication"]),
    ({"context": 2, "context_exchange": "all-to-all", "zero": 3}, ["context_communication"]),
]


@pytest.mark.parametrize(("parallel", "parts"), LAYOUTS)
@pytest.mark.parametrize("rl", [{}, {"mode": "async", "actor_gpus": 4}, {"cpu_nodes": 3, "actor_gpus": 12}])
def test_learners_take_any_layout_and_folding_changes_nothing(run, parallel, parts, rl):
    scenario = loop(16, model=TRANSFORMER, env=env(1e-4), envs=96, sections={"parallel": parallel}, **rl)
    result = run(scenario)
    assert all(result["breakdown_s"][part] > 0 for part in parts)
    unfolded = run(json.dumps(result["scenario"]), "--set=simulation.fold=false")
    assert unfolded["step_time_s"] == near(result["step_time_s"], 1e-4)


def test_a_rerun_is_identical_and_another_seed_is_close(rigsim, run):
    scenario = loop(4, env="atari", model="nature-cnn", envs=64, rollout_steps=32, mode="async")
    first = rigsim("run", "-", "--json", "--threads=1", stdin=scenario).stdout
    assert rigsim("run", "-", "--json", "--threads=3", stdin=scenario).stdout == first
    result = json.loads(first)
    again = run(json.dumps(result["scenario"]))
    assert (again["step_times_s"], again["rl"]) == (result["step_times_s"], result["rl"])
    other = run(scenario, "--set=simulation.seed=2")
    assert other["step_time_s"] != result["step_time_s"]
    assert other["step_time_s"] == near(result["step_time_s"], 0.03)


def test_very_many_actors_are_folded_with_their_mean(run):
    result = run(loop(512, 64, env=env(variation=0.2), envs=8192, rollout_steps=128))
    assert result["engine"]["simulated_ranks"] < 16
    assert {"kind": "approximated", "key": "rl.env"} in result["notes_about"]
    # Each node's 128 environments keep its 64 cores busy.
    assert result["step_time_s"] == near(128 * 0.2)


def test_the_best_split_takes_acting_off_gpus_that_updates_hold(run):
    scenario = loop(2, 8, mode="async", tuning={"update_time": "2.1 s", "updates_block_acting": True})
    figures = run(scenario)["rl"]
    # Acting takes 1 s on 8 cores and 2 s on 4, both hidden behind the learner's 2.1 s.
    assert figures["best_split"] == {
        "actor_gpus": 1,
        "learner_gpus": 1,
        "cpu_cores_per_node": 4,
        "env_steps_per_s": near(80 / 2.1),
        "fits": True,
    }
    direct = run(scenario, "--set=rl.actor_gpus=1", "--set=cluster.host.cpu_cores=4")
    assert direct["samples_per_s"] == figures["best_split"]["env_steps_per_s"]


def test_a_loop_short_of_cores_says_how_many_help(run):
    result = run(loop(cores=2, envs=16))
    assert result["cpu_cores_needed"] == 16
    assert "16 cores" in result["bottleneck"] and "8.0×" in result["bottleneck"]


def test_weak_scaling_adds_environments_and_keeps_the_split(rigsim):
    scenario = loop(4, actor_gpus=1, env=env(device="gpu"))
    rows = rigsim.json("scale", "-", "--gpus=1,4,8", "--weak", stdin=scenario)["results"]
    assert [(row["scenario"]["rl"]["envs"], row["scenario"]["rl"].get("actor_gpus")) for row in rows] == [
        (2, None),
        (8, 1),
        (16, 2),
    ]


def test_a_timeline_has_every_environment_step(rigsim, tmp_path):
    scenario = loop(2, actor_gpus=1, cpu_nodes=1, cpu_node_cores=4)
    rigsim("run", "-", "-o", "loop.h5", stdin=scenario)
    with h5py.File(tmp_path / "loop.h5") as file:
        timeline = file["timeline"]
        code = list(timeline["name"].attrs["labels"]).index("environments.step")
        assert list(timeline["duration_s"][timeline["name"][:] == code]) == near([0.2] * 10)


def test_every_environment_in_the_catalogue_runs_and_has_a_source(rigsim):
    for card in rigsim.json("list", "environments")["environments"]:
        assert rigsim.json("show", card["name"])["sources"]
        rigsim("run", "-", stdin=loop(env=card["name"], rollout_steps=1))


@pytest.mark.parametrize(
    ("settings", "kind", "key"),
    [
        ("model=llama-3.1-8b", "input", "rl"),
        ("model=nature-cnn", "input", "rl.env.observation"),
        ("model=vit-b-16", "input", "rl.env.observation"),
        ("rl=null", "input", "model"),
        ("rl.env=null", "input", "rl.env"),
        ("rl.env=atary", "unknown-name", "rl.env"),
        ("rl.env.actions=null", "input", "rl.env.actions"),
        ("rl.env.reset_time=1s", "input", "rl.env.episode_steps"),
        ("rl.env.memory=1GB", "input", "rl.env.memory"),
        ("rl.env.observation=[1,2,3,4]", "input", "rl.env.observation"),
        ("rl.env=atari rl.env.device=gpu", "input", "rl.env.device"),
        ("rl.env=isaac-cartpole rl.env.reset_time=1s", "input", "rl.env.reset_time"),
        ("rl.env=isaac-cartpole rl.cpu_nodes=1", "input", "rl.cpu_nodes"),
        ("rl.queue=2", "input", "rl.queue"),
        ("rl.actor_gpus=4", "impossible", "rl.actor_gpus"),
        ("rl.actor_gpus=1 parallel={tensor:\t2}", "impossible", "rl.actor_gpus"),
        ("rl.envs=3", "impossible", "rl.envs"),
        ("rl.minibatches=21", "impossible", "rl.minibatches"),
        ("training.micro_batch=21", "impossible", "training.micro_batch"),
        ("training.global_batch=64", "input", "training.global_batch"),
        ("training.epochs=3", "input", "training.epochs"),
        ("training.seq_len=5", "input", "training.seq_len"),
        ("input.loader=torchvision", "input", "input"),
        ("parallel={context:\t2}", "impossible", "parallel.context"),
        ("parallel={pipeline:\t4}", "impossible", "parallel.pipeline"),
    ],
)
def test_what_makes_no_sense_is_refused(rigsim, settings, kind, key):
    arguments = [f"--set={setting}" for setting in settings.split(" ")]
    error = rigsim.error("run", "-", *arguments, stdin=loop(4))
    assert (error["kind"], error["key"]) == (kind, key)


def test_the_fit_finds_a_known_update_time(rigsim, root, tmp_path):
    constants = tmp_path / "models/stacks/common.yaml"
    constants.parent.mkdir(parents=True)
    shutil.copy(root / "models/stacks/common.yaml", constants)
    (tmp_path / "analysis/errors").mkdir(parents=True)
    cases = []
    for epochs in range(50, 450, 50):
        scenario = json.loads(loop(env=env(1e-6), rollout_steps=1, epochs=epochs))
        scenario["rl"]["tuning"] = {}
        slow = json.dumps({**scenario, "rl": {**scenario["rl"], "tuning": {"update_time": "7 ms"}}})
        measured = {"step_time_s": rigsim.json("run", "-", stdin=slow)["step_time_s"]}
        cases.append({"id": "a", "source": "b", "trust": "core", "scenario": scenario, "measured": measured})
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases/rl.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    command = [rigsim.path.with_name("rigsim-fit"), "rl", tmp_path, tmp_path]
    report = subprocess.run(command, capture_output=True, text=True, env=rigsim.environment, check=True)
    assert "source left out" in report.stdout
    assert float(yaml.safe_load(constants.read_text())["rl"]["update_time"].split()[0]) == near(7, 0.03)

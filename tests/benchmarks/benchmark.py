#!/usr/bin/env python3
"""Times rigsim against its first release and other simulators, and prints the tables of docs/performance.md.

The release is built from git history. SimGrid runs here, through tests/simgrid/harness.cpp. The other peers'
times are recorded ones, unless their commands are given. Run it on an idle machine, after tests/run.sh.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
RELEASE = "4cce257"
ENOUGH_S = 3.0
LEAST_REPEATS = 3
MOST_REPEATS = 31
GIB = 2**30
PLAN_70B = {"tensor": 8, "pipeline": 4, "sequence": True, "zero": 1}

Scenario = dict[str, object]


@dataclass
class Timing:
    seconds: float
    processor_s: float
    megabytes: float


@dataclass
class Peer:
    label: str
    recorded_s: float
    target: float  # how many times faster rigsim should be
    option: str = ""  # gives its command
    harness_mode: str = ""


@dataclass
class Job:
    label: str
    arguments: list[str]
    scenario: Scenario
    peers: list[Peer]
    over_release: float = (
        1 / 1.2
    )  # how many times faster than the release it should be; 0 if that lacks the job


def training(
    nodes: int, model: object, batch: int, length: int, parallel: object, **more: object
) -> Scenario:
    return {
        "cluster": f"{8 * nodes}xh100",
        "model": model,
        "training": {"seq_len": length, "global_batch": batch, "micro_batch": 1},
        "parallel": parallel,
        "software": {"stack": "megatron"},
        **more,
    }


def small_llama(layers: int = 32) -> Scenario:
    return {"base": "mistral-7b", "layers": layers, "sliding_window": 0}


def plan_search() -> Scenario:
    model = {"type": "transformer", "layers": 105, "hidden": 20480, "heads": 128, "vocab": 51200}
    return {
        "cluster": "5120xa100",
        "model": {**model, "activation": "gelu"},
        "training": {"seq_len": 2048, "global_batch": 2560, "precision": "fp16"},
        "software": {"stack": "megatron"},
    }


def jobs() -> list[Job]:
    small = training(
        1, "llama-3.1-8b", 64, 4096, {"zero": 3}, cluster="8xa100", software={"stack": "pytorch"}
    )
    network = {"speed": "200 Gb/s", "nics_per_node": 1, "topology": "fat-tree"}
    ring: Scenario = {
        "cluster": {"gpu": "a100", "nodes": 1024, "gpus_per_node": 1, "network": network},
        "software": {"collective_algorithm": "ring"},
        "simulation": {"fold": False},
    }
    ring_peers = [
        Peer("SimGrid, message by message", 18, 500, harness_mode="ring-messages"),
        Peer("ASTRA-sim", 21, 500, "astra_sim_ring"),
        Peer("SimGrid, a flow for each edge", 0.05, 2, harness_mode="ring-flows"),
    ]
    step = training(64, small_llama(), 64, 2048, {"tensor": 4, "pipeline": 2}, simulation={"fold": False})
    large = training(128, "llama-3.1-70b", 512, 4096, PLAN_70B)
    plan_405b = {**PLAN_70B, "pipeline": 16, "chunks": 4}
    load = {
        "weights": "fp8",
        "prompt_tokens": 1024,
        "output_tokens": 1024,
        "concurrency": 32,
        "requests": 320,
    }
    service: Scenario = {
        "model": "llama-3.1-70b",
        "cluster": "4xh100",
        "parallel": {"tensor": 4},
        "inference": load,
    }

    def simumax(target: float) -> list[Peer]:
        return [Peer("SimuMax, 70B timeline", 82, target, "simumax")]

    return [
        Job("Llama 8B on 8 GPUs", ["run"], small, [Peer("Calculon", 0.52, 50, "calculon")]),
        Job("1 GiB ring on 1,024 GPUs, unfolded", ["collective", "--bytes", str(GIB)], ring, ring_peers),
        Job("A step on 512 ranks, unfolded", ["run"], step, [Peer("ASTRA-sim", 47, 200, "astra_sim_step")]),
        Job("70B on 1,024 GPUs, timeline written", ["run", "-o", "timeline.h5"], large, simumax(500)),
        Job(
            "Best plan for 530B on 5,120 GPUs",
            ["plan"],
            plan_search(),
            [Peer("Calculon's search", 407, 200, "calculon_search")],
        ),
        *(
            Job(
                f"405B on {8 * n:,} GPUs",
                ["run"],
                training(n, "llama-3.1-405b", n, 8192, plan_405b),
                simumax(150),
            )
            for n in (2048, 16384)
        ),
        Job(
            "70B on 1,024 GPUs, jitter",
            ["run"],
            {**large, "simulation": {"steps": 1, "jitter": 0.02}},
            simumax(15),
            4,
        ),
        Job("Serving 70B to 32 clients", ["run"], service, [Peer("aiconfigurator", 6.7, 300)], 0),
    ]


def questions() -> list[Job]:
    """Those that no peer answers."""

    def megatron(model: str, cluster: str | None, **training: object) -> Scenario:
        return {"model": model, "cluster": cluster, "software": {"stack": "megatron"}, "training": training}

    noisy = megatron("llama-3.1-70b", "1024xh100", global_batch=2048) | {
        "simulation": {"jitter": 0.05, "steps": 1}
    }
    experts = megatron("deepseek-v3", "4xgb200-nvl72", global_batch=2304)
    deadline = megatron("llama-3.1-405b", None, global_batch=2048, tokens=15e12)
    grid = ["--vary=cluster.network.speed=25Gb/s..800Gb/s:x2", "--vary=cluster.nodes=4..32:x2"]
    grid += ["--vary=software.stack=pytorch,megatron"]
    plan = {"tensor": 8, "pipeline": 16, "chunks": 4, "sequence": True, "zero": 1}
    largest = training(2048, "llama-3.1-405b", 2048, 8192, plan, simulation={"jitter": 0.02, "steps": 1})
    day = {
        "prompt_tokens": {"mean": 1000, "deviation": 800, "max": 8000},
        "output_tokens": {"mean": 250, "deviation": 200, "max": 2000},
        "request_rate": 11.6,
        "requests": 1000000,
    }
    service: Scenario = {
        "model": "llama-3.1-8b",
        "cluster": "2xh100",
        "parallel": {"data": 2},
        "inference": day,
    }
    return [
        Job("70B on 1,024 GPUs, planned, jitter", ["run"], noisy, [], 8),
        Job("Best plan for DeepSeek-V3 on 288 GPUs", ["plan"], experts, [], 3),
        Job("Cheapest for 405B within 90 days", ["compare", "--deadline=90d"], deadline, [], 10),
        Job(
            "A sweep of 48 planned points",
            ["sweep", *grid],
            {"model": "llama-3.1-70b", "cluster": "8xdgx-h100"},
            [],
            4,
        ),
        Job("405B on 16,384 GPUs, jitter", ["run"], largest, [], 0),
        Job(
            "405B on 1,048,576 GPUs, planned",
            ["run"],
            megatron("llama-3.1-405b", "1048576xh100", global_batch=65536),
            [],
            0,
        ),
        Job("A day of serving: a million requests", ["run"], service, [], 0),
    ]


def run_once(command: list[str]) -> Timing:
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=quiet), 0)
    seconds = time.perf_counter() - started
    if status != 0:
        sys.exit(f"failed: {shlex.join(command)}")
    return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def measure(*commands: list[str]) -> list[Timing]:
    """Each one's median time and most memory. They take turns, since a machine's speed drifts."""
    rounds: list[list[Timing]] = []
    spent_s = 0.0
    while len(rounds) < LEAST_REPEATS or (spent_s < ENOUGH_S * len(commands) and len(rounds) < MOST_REPEATS):
        rounds.append([run_once(command) for command in commands])
        spent_s += sum(run.seconds for run in rounds[-1])
    return [
        Timing(
            statistics.median(run.seconds for run in runs),
            statistics.median(run.processor_s for run in runs),
            max(run.megabytes for run in runs),
        )
        for runs in zip(*rounds, strict=True)
    ]


def command_of(program: Path, arguments: list[str], scenario: Scenario, threads: int = 1) -> list[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".json", dir=".", delete=False) as file:
        json.dump(scenario, file)
    threading = [] if arguments[0] == "collective" else ["--threads", str(threads)]
    return [str(program), arguments[0], file.name, *arguments[1:], *threading]


def time_text(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def time_peer(options: argparse.Namespace, peer: Peer) -> tuple[float, str]:
    command = shlex.split(getattr(options, peer.option) or "") if peer.option else []
    if peer.harness_mode and options.simgrid.exists():
        command = [str(options.simgrid), peer.harness_mode, "1024", "25e9", str(GIB)]
    return (measure(command)[0].seconds, "run here") if command else (peer.recorded_s, "recorded")


def print_peers(options: argparse.Namespace) -> None:
    print("\n| Job | rigsim | Memory | Peer | Its time | Faster by | Target |\n|---|---|---|---|---|---|---|")
    for job in jobs():
        (ours,) = measure(command_of(options.rigsim, job.arguments, job.scenario))
        cells = f"{job.label} | {time_text(ours.seconds)} | {ours.megabytes:.0f} MB"
        for peer in job.peers:
            seconds, origin = time_peer(options, peer)
            ratio = seconds / ours.seconds
            target = f"{peer.target:g}×{'' if ratio >= peer.target else ', missed'}"
            print(f"| {cells} | {peer.label} | {time_text(seconds)}, {origin} | {ratio:,.0f}× | {target} |")
            cells = " | | "


def build_release() -> Path:
    source = BUILD / f"release-{RELEASE}"
    if not (source / "CMakeLists.txt").exists():
        source.mkdir(exist_ok=True)
        archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-xC", source], input=archive.stdout, check=True)
    subprocess.run([source / "run.sh", "--version"], check=True, stdout=subprocess.DEVNULL)
    return source / "build" / "rigsim"


def print_release(options: argparse.Namespace) -> None:
    release = options.release or build_release()
    print("\n| Job | Processor time | Memory | The release | Faster by | Target |\n|---|---|---|---|---|---|")
    for job in questions() + jobs():
        programs = [options.rigsim, release] if job.over_release else [options.rigsim]
        ours, *theirs = measure(*(command_of(program, job.arguments, job.scenario) for program in programs))
        cells = " | |"
        if theirs:
            theirs_s = theirs[0].processor_s
            ratio = theirs_s / ours.processor_s
            target = f"{job.over_release:.2g}×{'' if ratio >= job.over_release else ', missed'}"
            cells = f"{time_text(theirs_s)} | {ratio:.2f}× | {target}"
        print(
            f"| {job.label} | {time_text(ours.processor_s)} | {ours.megabytes:.0f} MB | {cells} |", flush=True
        )


def print_growth(options: argparse.Namespace) -> None:
    def command(
        nodes: int = 8,
        layers: int = 16,
        micro_batches: int = 8,
        steps: int = 1,
        fold: bool = False,
        jitter: float = 0,
    ) -> list[str]:
        parallel = {"tensor": 4, "pipeline": 2}
        simulation = {"fold": fold, "steps": steps, "jitter": jitter}
        job = training(
            nodes, small_llama(layers), nodes * micro_batches, 2048, parallel, simulation=simulation
        )
        return command_of(options.rigsim, ["run", "--advice", "none"], job)

    def noisy(nodes: int, model: object, batch: int, parallel: object, **more: object) -> list[str]:
        job = training(nodes, model, batch, 4096, parallel, simulation={"steps": 1, "jitter": 0.02}, **more)
        return command_of(options.rigsim, ["run", "--advice", "none"], job)

    base = command(nodes=16)
    print("\n| Unfolded, from 128 ranks, 16 layers and 8 micro-batches | Time | Memory |\n|---|---|---|")
    for label, smaller, larger in (
        ("Ten times the ranks", base, command(nodes=160)),
        ("Ten times the layers", base, command(nodes=16, layers=160)),
        ("Ten times the micro-batches", base, command(nodes=16, micro_batches=80)),
        ("Ten times the steps", base, command(nodes=16, steps=10)),
        ("From 512 ranks to 5,120", command(nodes=64), command(nodes=640)),
        ("With jitter, from 1,024 to 10,240", *(command(n, fold=True, jitter=0.02) for n in (128, 1280))),
        ("The same for 70B", *(noisy(n, "llama-3.1-70b", 4 * n, PLAN_70B) for n in (128, 1280))),
        (
            "With jitter and ZeRO-3, from 512 to 5,120",
            *(noisy(n, small_llama(), 32 * n, {"zero": 3}, software={"stack": "pytorch"}) for n in (64, 640)),
        ),
    ):
        before, after = measure(smaller, larger)
        time_ratio, memory_ratio = after.seconds / before.seconds, after.megabytes / before.megabytes
        print(f"| {label} | {time_ratio:.1f}× | {memory_ratio:.1f}× |")
    folded = measure(command(micro_batches=4096, fold=True), command(steps=1000, fold=True))
    many, long = (time_text(timing.seconds) for timing in folded)
    print(f"\nFolded, 4,096 micro-batches take {many}, and 1,000 steps take {long}.")


def print_threads(options: argparse.Namespace) -> None:
    grid = [
        "sweep",
        "--vary",
        "cluster.network.speed=50Gb/s..800Gb/s:+50Gb/s",
        "--vary",
        "cluster.nodes=4,8,16",
    ]
    swept: Scenario = {"cluster": "32xh100", "model": "llama-3.1-70b", "software": {"stack": "megatron"}}
    print("\n| Work | One thread | Two | Faster by |\n|---|---|---|---|")
    for label, arguments, scenario in (
        ("A sweep of 48 points, each planned", grid, swept),
        ("The plan for 530B on 5,120 GPUs", ["plan"], plan_search()),
        ("The same, best 50 and `--thorough`", ["plan", "--thorough", "--top", "50"], plan_search()),
    ):
        commands = (command_of(options.rigsim, arguments, scenario, threads) for threads in (1, 2))
        one, two = (timing.seconds for timing in measure(*commands))
        print(f"| {label} | {time_text(one)} | {time_text(two)} | {one / two:.2f}× |")


def main() -> None:
    def resolved(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigsim", type=resolved, default=BUILD / "rigsim")
    parser.add_argument("--simgrid", type=resolved, default=BUILD / "tests" / "simgrid" / "simgrid-harness")
    for option in sorted({peer.option for job in jobs() for peer in job.peers} - {""}):
        parser.add_argument("--" + option.replace("_", "-"), metavar="COMMAND", help="with absolute paths")
    parser.add_argument("--release", type=resolved, help=f"a build of {RELEASE}; by default one is made")
    tables = {
        "release": print_release,
        "peers": print_peers,
        "growth": print_growth,
        "threads": print_threads,
    }
    parser.add_argument("--table", choices=tables, action="append", help="only these")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.table or tables:
            tables[name](options)


if __name__ == "__main__":
    main()

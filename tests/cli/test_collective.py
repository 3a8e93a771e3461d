"""rigsim collective."""

import csv
import io
import json

import pytest

GIB = 2**30
RING = ("--set", "software.collective_algorithm=ring")


def test_a_large_ring_runs_near_the_rate_of_a_slow_network(rigsim):
    cluster = "{gpu: h100, nodes: 4, gpus_per_node: 1, network: {type: ethernet, speed: 1 Gb/s}}"
    answer = rigsim.json("collective", "--cluster", cluster, "--bytes", GIB, *RING)
    # Each node sends 2 × 3/4 of the data, and TCP's payload is 94% of a frame.
    assert answer["time_s"] == pytest.approx(1.5 * GIB / (0.94 * 125e6), rel=0.01)
    assert (answer["op"], answer["gpus"], answer["algorithm"]) == ("all_reduce", 4, "ring")
    assert answer["busiest_link"] == "Ethernet NIC"
    assert 0.99 < answer["busiest_link_share"] <= 1
    assert {"kind": "unchecked", "key": "cluster.network.type"} in answer["notes_about"]


@pytest.mark.parametrize(
    ("op", "factor"),
    [
        ("all_reduce", 14 / 8),
        ("all_gather", 7 / 8),
        ("reduce_scatter", 7 / 8),
        ("all_to_all", 7 / 8),
        ("send_recv", 1),
        ("broadcast", 1),
    ],
)
def test_bandwidths_follow_nccl_tests(rigsim, op, factor):
    answer = rigsim.json("collective", "-", "--op", op, "--bytes", GIB, stdin="cluster: 8xa100")
    assert answer["algorithm_bandwidth_bytes_per_s"] == pytest.approx(GIB / answer["time_s"])
    assert answer["bus_bandwidth_bytes_per_s"] == pytest.approx(factor * GIB / answer["time_s"])
    assert 150e9 < answer["bus_bandwidth_bytes_per_s"] < 300e9  # an A100's NVLinks carry 300 GB/s


def test_the_table_is_the_same_on_screen_in_json_and_in_csv(rigsim):
    command = ("collective", "--cluster", "2x3090")
    results = rigsim.json(*command)["results"]
    assert [row["size_bytes"] for row in results] == [1024 * 4**n for n in range(12)]  # two fit in 24 GiB
    rows = list(csv.DictReader(io.StringIO(rigsim(*command, "--csv").stdout)))
    screen = rigsim(*command).stdout
    assert max(map(len, screen.splitlines())) <= 100
    for row, result in zip(rows, results, strict=True):
        assert {key: type(value)(row[key]) for key, value in result.items()} == result
        assert f" {result['time_s'] * 1e6:.1f} " in screen


@pytest.mark.parametrize(
    ("text", "size"), [("4096", 4096), ("1e6", 10**6), ("128M", 2**27), ("1 GiB", GIB), ("2GB", 2 * 10**9)]
)
def test_sizes(rigsim, text, size):
    assert rigsim.json("collective", "--cluster", "2xa100", "--bytes", text)["size_bytes"] == size


def test_the_resolved_scenario_gives_the_same_answer(rigsim):
    first = rigsim.json("collective", "--cluster", "2xdgx-h100", "--bytes", "1M", *RING)
    again = rigsim.json("collective", "-", "--bytes", "1M", stdin=json.dumps(first["scenario"]))
    assert again["time_s"] == first["time_s"]


def test_an_algorithm_that_the_hardware_lacks_is_refused(rigsim):
    scenario = "cluster: 8xa100\nsoftware:\n  collective_algorithm: nvls\n"
    error = rigsim.error("collective", "-", stdin=scenario)
    assert (error["key"], error["line"]) == ("software.collective_algorithm", 3)


def test_an_algorithm_that_the_operation_lacks_gets_a_note(rigsim):
    answer = rigsim.json("collective", "--cluster", "8xh100", "--op", "all_to_all", "--bytes", "1M", *RING)
    assert answer["algorithm"] == "direct"
    assert {"kind": "no-effect", "key": "software.collective_algorithm"} in answer["notes_about"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--op", "allreduce"],
        ["--op", "barrier"],
        ["--bytes", "0"],
        ["--bytes", "-5"],
        ["--bytes", "1e30"],
        ["--bytes", "lots"],
        ["--bytes", "1Gb/s"],
        ["--set", "cluster=1xa100"],
        ["--bytes", "1e15", "--set", "cluster.network.speed=1Gb/s"],
    ],
)
def test_bad_input(rigsim, arguments):
    scenario = "cluster: {gpu: a100, nodes: 2, gpus_per_node: 1}"
    rigsim.refuses("collective", "-", *arguments, stdin=scenario)


def test_several_clusters_are_refused(rigsim):
    assert rigsim.error("collective", "-", stdin="clusters: [8xa100, 4xh100]")["key"] == "clusters"

"""Clusters as they are bought and as their logs show them, through the program."""

import pytest

NETWORK = "nodes_per_leaf: 4, oversubscription: 8, speed: 25 Gb/s"
JOB = """
model: {{layers: 4, hidden: 512, heads: 8, vocab: 4096}}
cluster: {{gpu: a100, nodes: {nodes}, gpus_per_node: 2, placement: {placement}, network: {{{network}}}}}
training: {{seq_len: 256, global_batch: 240, micro_batch: 2}}
parallel: {{pipeline: 2, zero: 1}}
"""


def step_s(rigsim, placement, routing, *arguments, nodes=12):
    job = JOB.format(nodes=nodes, placement=placement, network=f"{NETWORK}, routing: {routing}")
    return rigsim.json("run", "-", "--advice=none", *arguments, stdin=job)["step_time_s"]


@pytest.mark.parametrize("nodes", [10, 12])
@pytest.mark.parametrize(("placement", "routing"), [("scattered", "adaptive"), ("scattered", "ecmp")])
def test_scattered_nodes_are_slower_and_fold_exactly(rigsim, placement, routing, nodes):
    more = ("--set=cluster.network.oversubscription=2",)
    folded = step_s(rigsim, placement, routing, *more, nodes=nodes)
    unfolded = step_s(rigsim, placement, routing, *more, "--set=simulation.fold=false", nodes=nodes)
    assert folded == pytest.approx(unfolded, rel=1e-6)
    assert folded > step_s(rigsim, "packed", "adaptive", *more, nodes=nodes)


def test_fewer_gpus_a_node_under_a_short_form_are_remarked_on(rigsim):
    remark = {"kind": "remark", "key": "cluster.gpus_per_node"}
    ask = ("collective", "--bytes=1M", "--cluster=8xv100-sxm-16gb", "--set=cluster.gpus_per_node=4")
    assert remark in rigsim.json(*ask)["notes_about"]
    assert remark not in rigsim.json(*ask, "--set=cluster.nodes=2")["notes_about"]
    assert remark not in rigsim.json(*ask[:-1])["notes_about"]


def test_a_count_that_fills_no_nodes_is_given_some_that_do(rigsim):
    message = rigsim.error("show", "256xgb200")["message"]
    assert all(part in message for part in ("216", "288", "nodes: 4, gpus_per_node: 64"))


@pytest.mark.parametrize(
    ("gpus", "links", "gpu", "interconnect", "gb_per_s"),
    [
        (8, 8, "h100", "nvswitch", 200),
        (2, 4, "a100", "nvlink-mesh", 100),
        (2, 4, "3090", "nvlink-pairs", 56),
        (4, 6, "h200-nvl", "nvlink-quads", 150),
    ],
)
def test_a_matrix_gives_the_links_that_it_counts(rigsim, gpus, links, gpu, interconnect, gb_per_s):
    rows = [[f"GPU{a}", *("X" if a == b else f"NV{links}" for b in range(gpus))] for a in range(gpus)]
    matrix = "\n".join("\t".join(row) for row in [["", *(row[0] for row in rows)], *rows])
    scenario = rigsim("import", "-", "--gpu", gpu, stdin=matrix).stdout
    answer = rigsim.json("collective", "-", "--op=send_recv", "--bytes=4GiB", stdin=scenario)
    assert answer["scenario"]["cluster"]["interconnect"] == interconnect
    assert 0.7 < answer["bus_bandwidth_bytes_per_s"] / (gb_per_s * 1e9) < 0.9


def log(ranks, bus_factor, program=""):
    lines = [f"# Collective test starting: {program}"]
    lines += [
        rank
        if rank == "..."
        else f"#  Rank {rank} Group 0 Pid 7 on n{rank // 8} device {rank % 8} [0x01] A100"
        for rank in ranks
    ]
    lines.append("# size count type redop root time algbw busbw #wrong")
    lines.append(f"1000000000 250000000 float sum -1 20000 50.00 {50 * bus_factor:.2f} 0")
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("text", "gpus"),
    [
        (log([15], 30 / 16), 16),
        (log([0, 1, "...", 15], 30 / 16), 16),
        (log(range(4), 30 / 16), 16),
        (log([*range(4), "..."], 1, "sendrecv_perf"), 16),
        (log(range(4), 6 / 4), 4),
    ],
    ids=["last", "middle", "tail", "dots", "whole"],
)
def test_a_cut_list_of_devices_is_not_taken_for_the_whole(rigsim, tmp_path, text, gpus):
    (tmp_path / "log.txt").write_text(text)
    answer = rigsim.json("calibrate", "log.txt", "--cluster=16xa100")
    assert answer["collective_time"]["measurements"][0]["gpus"] == gpus


def test_a_rank_beyond_the_cluster_is_refused(rigsim, tmp_path):
    (tmp_path / "log.txt").write_text(log([31], 1, "sendrecv_perf"))
    assert rigsim.error("calibrate", "log.txt", "--cluster=16xa100")["line"] == 3


def test_the_seed_draws_the_order(rigsim):
    times = [
        step_s(rigsim, "scattered", "adaptive", f"--set=simulation.seed={seed}") for seed in (1, 1, 2, 3, 4)
    ]
    assert times[0] == times[1]
    assert len(set(times)) > 1

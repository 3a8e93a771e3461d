"""--trace, held to the rules by which Perfetto reads Chrome trace JSON."""

import json
from collections import defaultdict
from decimal import Decimal
from itertools import pairwise

import h5py
import pytest

STAGES, MICRO_BATCHES = 4, 4
PIPELINE = {
    "model": {"type": "transformer", "layers": 8, "hidden": 256, "heads": 4, "vocab": 1024},
    "cluster": "8xa100",
    "training": {"seq_len": 256, "global_batch": 2 * MICRO_BATCHES, "micro_batch": 1},
    "parallel": {"data": 2, "pipeline": STAGES},
    "software": {"stack": "megatron"},
}
IMAGES = {
    "model": "resnet-18",
    "cluster": "2xa100",
    "training": {"micro_batch": 128},
    "parallel": {"data": 2},
}


def trace_of(rigsim, job, *flags):
    """Times are read as decimals, so that a nanosecond of overlap shows."""
    return json.loads(
        rigsim("run", "-", "--trace", "-", *flags, stdin=json.dumps(job)).stdout, parse_float=Decimal
    )


def events_of(trace, phase, name=None):
    return [event for event in trace["traceEvents"] if event["ph"] == phase and name in (None, event["name"])]


def check_rules(trace):
    """Returns the two slices that each arrow joins."""
    processes = {event["pid"] for event in events_of(trace, "M", "process_name")}
    threads = [(event["pid"], event["tid"]) for event in events_of(trace, "M", "thread_name")]
    assert len({tid for _, tid in threads}) == len(threads) and max(tid for _, tid in threads) < 2**31
    rows, arrows = defaultdict(list), defaultdict(dict)
    for event in trace["traceEvents"]:
        row = event["pid"], event["tid"]
        assert event["pid"] in processes and isinstance(event["name"], str)
        assert "ts" not in event if event["ph"] == "M" else event["ts"] >= 0
        if event["ph"] == "X":
            assert row in threads and event["dur"] >= 0
            rows[row].append(event)
        elif event["ph"] in "sf":
            enclosing, ends = rows[row][-1], arrows[event["id"], event["cat"], event["name"]]
            assert enclosing["ts"] <= event["ts"] < enclosing["ts"] + enclosing["dur"]
            assert event["ph"] not in ends and (event["ph"] == "s" or event["bp"] == "e")
            ends[event["ph"]] = event["ts"], enclosing
    for slices in rows.values():
        assert all(one["ts"] + one["dur"] <= following["ts"] for one, following in pairwise(slices))
    assert all(ends["s"][0] <= ends["f"][0] for ends in arrows.values())
    return [(ends["s"][1], ends["f"][1]) for ends in arrows.values()]


@pytest.mark.parametrize(
    ("flags", "pipelines", "chunks"),
    [
        ("", 1, 1),
        ("--timeline-ranks all", 2, 1),
        ("--set simulation.jitter=0.2 --set simulation.steps=1", 2, 1),
        ("--set parallel.schedule=zero-bubble", 1, 1),
        ("--set parallel.chunks=2", 1, 2),
    ],
)
def test_an_arrow_joins_each_send_to_its_receive(rigsim, flags, pipelines, chunks):
    arrows = check_rules(trace_of(rigsim, PIPELINE, *flags.split()))
    assert len(arrows) == pipelines * 2 * (STAGES * chunks - 1) * MICRO_BATCHES
    for send, receive in arrows:
        assert (send["name"], receive["name"]) == ("send", "receive")
        assert send["args"]["micro_batch"] == receive["args"]["micro_batch"]
        assert (receive["pid"] - send["pid"]) % 8 == {"forward": 2, "backward": 6}[send["args"]["phase"]]


def test_no_arrow_points_at_a_rank_that_is_left_out(rigsim):
    assert len(check_rules(trace_of(rigsim, PIPELINE, "--timeline-ranks", "1,3,4"))) == 2 * MICRO_BATCHES


@pytest.mark.parametrize("job", [PIPELINE, IMAGES])
def test_it_holds_what_the_hdf5_file_does(rigsim, job):
    trace = trace_of(rigsim, job, "-o", "run.h5", "--set", "simulation.steps=2")
    check_rules(trace)
    slices = [event for event in events_of(trace, "X") if event["cat"] != "user_annotation"]
    with h5py.File(rigsim.folder / "run.h5") as file:
        names = file["timeline/name"]
        assert [event["name"] for event in slices] == list(names.attrs["labels"][names[:]])
        assert [float(event["ts"]) / 1e6 for event in slices] == pytest.approx(
            file["timeline/start_s"][:], abs=1e-9
        )
        counted = [event["args"]["allocated_bytes"] for event in events_of(trace, "C")]
        assert counted == pytest.approx(file["memory/allocated_bytes"][:], abs=1)
        step = events_of(trace, "X", "ProfilerStep#1")[0]
        assert float(step["dur"]) / 1e6 == pytest.approx(file["step_time_s"][1], rel=1e-3)


def test_a_large_run_is_cut_to_every_stage_and_says_so(rigsim):
    job = {
        **PIPELINE,
        "cluster": "32xa100",
        "parallel": {"pipeline": STAGES},
        "simulation": {"jitter": 0.1, "steps": 4},
    }
    result = rigsim("run", "-", "--trace", "t.json", stdin=json.dumps(job))
    assert "--timeline-ranks" in result.stderr and "--timeline-steps" in result.stderr
    trace = json.loads((rigsim.folder / "t.json").read_text())
    names = [event["args"]["name"] for event in events_of(trace, "M", "process_name")]
    assert len(names) == 16 and all(f"stage {stage}" in str(names) for stage in range(STAGES))
    assert {event["args"]["step"] for event in events_of(trace, "X") if "args" in event} == {0, 1, 2}


def test_arrows_between_actors_and_learners(rigsim):
    loop = {
        "mode": "async",
        "env": "atari",
        "envs": 16,
        "rollout_steps": 4,
        "minibatches": 1,
        "actor_gpus": 2,
    }
    job = {"model": "nature-cnn", "cluster": "4xa100", "parallel": {}, "rl": loop, "simulation": {"steps": 3}}
    arrows = check_rules(trace_of(rigsim, job))
    assert {(send["pid"] - 1, receive["pid"] - 1) for send, receive in arrows} == {(2, 0), (3, 1)}


def test_names_stay_text(rigsim):
    name = 'é"],"x":["\\ %s %n </script>'
    assert trace_of(rigsim, {**PIPELINE, "name": name})["traceName"] == name

"""However a scenario is typed or saved, it gives the same answer; a mistake gets its cause and its line."""

import json

import pytest
import yaml

PLAIN = """\
name: Café
model: gpt2
cluster:
  gpu: h100-sxm
  nodes: 2
  gpus_per_node: 2
  network:
    type: infiniband
    speed: 400 Gb/s
training:
  seq_len: 1000
  global_batch: 8
  micro_batch: 2
  tokens: 100000000000
  dropout: true
parallel:
  data: 2
  tensor: 2
"""


def typed(old, new):
    assert old in PLAIN
    return PLAIN.replace(old, new)


SAME = {
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE": f"\ufeff{PLAIN}".encode("utf-16-be"),
    "CRLF": typed("\n", "\r\n"),
    "trailing spaces": typed("\n", " \t \n"),
    "document markers": f"---\n{PLAIN}...\n",
    "anchor": typed("data: 2\n  tensor: 2", "data: &two 2\n  tensor: *two"),
    "merge key": typed("data: 2\n", "<<: [&base {data: 2, tensor: 4}, *base]\n"),
    "anchor holder": "shared: &base {data: 2}\n" + typed("data: 2", "<<: *base"),
    "x- holder": "x-shared: {a: &base {data: 2}, b: 1}\n" + typed("data: 2", "<<: *base"),
    "$schema": f"$schema: rigsim.schema.json\n{PLAIN}",
    "JSON": json.dumps(yaml.safe_load(PLAIN), indent="\t"),
    **{
        new: typed(old, new)
        for old, spellings in {
            "nodes: 2": ['nodes: "2"', "nodes: '2'", "nodes: 2.0"],
            "h100-sxm": ["H100-SXM", "H100 SXM", "h100"],
            "infiniband": ["InfiniBand"],
            "gpt2": ["GPT-2"],
            "400 Gb/s": ["400Gbps", "400 Gbit/s", "50 GB/s"],
            "seq_len: 1000": ["seq_len: 1_000", "seq_len: 1e3"],
            "100000000000": ["100B", "1e11", "100e9", "0.1T"],
            "true": ["yes", "on", "True"],
        }.items()
        for new in spellings
    },
}


@pytest.fixture(scope="module")
def answer(module_rigsim):
    return module_rigsim.json("run", "-", stdin=PLAIN)


@pytest.mark.parametrize("spelling", SAME)
def test_every_spelling_gives_the_same_answer(rigsim, answer, spelling):
    assert rigsim.json("run", "-", stdin=SAME[spelling]) == answer


def test_the_resolved_scenario_gives_the_same_answer(rigsim, answer):
    again = rigsim.json("run", "-", stdin=json.dumps(answer["scenario"]))
    for field in ("scenario", "step_time_s", "memory", "breakdown_s"):
        assert again[field] == answer[field]


@pytest.mark.parametrize(
    ("old", "new", "kind", "key", "line"),
    [
        ("400 Gb/s", "400 gb/s", "input", "cluster.network.speed", 9),
        ("400 Gb/s", "400", "input", "cluster.network.speed", 9),
        ("400 Gb/s", "0 Gb/s", "input", "cluster.network.speed", 9),
        ("400 Gb/s", "1,5 GB/s", "input", "cluster.network.speed", 9),
        ("  nodes", "\tnodes", "input", "", 5),
        ("nodes: 2", "nodes:2", "input", "", 5),
        ("  dropout: true", "  seq_len: 1", "input", "seq_len", 15),
        ("seq_len", "seqlen", "unknown-name", "training.seqlen", 11),
        ("training", "trainig", "unknown-name", "trainig", 10),
        ("name: Café", "shared: &unused {seq_len: 1}", "unknown-name", "shared", 1),
        ("name: Café", "simulaton: &a {}\nsoftware: *a", "unknown-name", "simulaton", 1),
        ("gpt2", "{base: gpt2, hidden: 1024}", "input", "model.heads", 2),
        ("  dropout", "dropout", "unknown-name", "dropout", 15),
        ("h100-sxm", "h100-smx", "unknown-name", "cluster.gpu", 4),
        ("gpt2", "llama-3.1", "unknown-name", "model", 2),
        ("gpt2", "missing/config.json", "input", "model", 2),
        ("gpt2", "no-such-owner/no-such-model", "unknown-name", "model", 2),
        ("nodes: 2", "nodes: 0", "input", "cluster.nodes", 5),
        ("seq_len: 1000", "seq_len: -1", "input", "training.seq_len", 11),
        ("seq_len: 1000", "seq_len:", "input", "training.seq_len", 11),
        ("100000000000", ".inf", "input", "training.tokens", 14),
        ("100000000000", ".nan", "input", "training.tokens", 14),
        ("global_batch: 8", "global_batch: 4e6", "input", "training.global_batch", 12),
        ("global_batch: 8", "global_batch: 7", "impossible", "training.global_batch", 12),
        ("micro_batch", "accumulation", "input", "training.accumulation", 13),
        ("dropout: true", "steps: 5", "input", "training.steps", 15),
        ("dropout: true", "precision: fp3", "unknown-name", "training.precision", 15),
        ("name: Café", "simulation: {jitter: 5}", "input", "simulation.jitter", 1),
        ("data: 2", "data: 3", "impossible", "parallel.data", 17),
    ],
)
def test_a_mistake_gets_its_kind_key_and_line(rigsim, old, new, kind, key, line):
    error = rigsim.error("run", "-", stdin=typed(old, new))
    assert (error["kind"], error["key"], error["line"]) == (kind, key, line)


def test_a_precision_that_the_gpu_lacks(rigsim):
    error = rigsim.error("run", "-", stdin="model: gpt2\ncluster: 8xa100\ntraining:\n  precision: fp8\n")
    assert (error["key"], error["line"]) == ("training.precision", 4)


def test_a_stray_byte_is_refused_and_never_dropped(rigsim):
    saved = typed("Café", "Cafe").replace("400 Gb/s", "400 Gb/s\n    latency: 5 µs").encode("latin-1")
    error = rigsim.error("run", "-", stdin=saved)
    assert (error["kind"], error["line"]) == ("input", 10)

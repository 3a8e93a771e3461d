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
    ("old", "new", "line", "cause"),
    [
        ("400 Gb/s", "400 gb/s", 9, "could be bits or bytes"),
        ("400 Gb/s", "400", 9, "needs a unit"),
        ("400 Gb/s", "0 Gb/s", 9, "too small"),
        ("400 Gb/s", "1,5 GB/s", 9, "the comma in '1,5 GB/s' is ambiguous"),
        ("  nodes", "\tnodes", 5, "indented with a tab"),
        ("nodes: 2", "nodes:2", 5, "a space must follow the colon"),
        ("  dropout: true", "  seq_len: 1", 15, "duplicate key, first given on line 11"),
        ("seq_len", "seqlen", 11, "did you mean 'seq_len'?"),
        ("training", "trainig", 10, "did you mean 'training'?"),
        ("name: Café", "shared: &unused {seq_len: 1}", 1, "shared: unknown key"),
        ("name: Café", "simulaton: &a {}\nsoftware: *a", 1, "did you mean 'simulation'?"),
        ("gpt2", "{base: gpt2, hidden: 1024}", 2, "hidden (1024) does not divide into 12 heads;"),
        ("  dropout", "dropout", 15, "Indent it under 'training:'"),
        ("h100-sxm", "h100-smx", 4, "did you mean 'h100-sxm'?"),
        ("gpt2", "llama-3.1", 2, "llama-3.1-8b, llama-3.1-70b or llama-3.1-405b"),
        ("gpt2", "missing/config.json", 2, "Nothing is downloaded"),
        ("gpt2", "stable-diffusion-xl", 2, "does not model diffusion"),
        ("nodes: 2", "nodes: 0", 5, "at least 1"),
        ("seq_len: 1000", "seq_len: -1", 11, "at least 1"),
        ("seq_len: 1000", "seq_len:", 11, "has no value"),
        ("100000000000", ".inf", 14, "not a finite number"),
        ("100000000000", ".nan", 14, "not a finite number"),
        ("global_batch: 8", "global_batch: 4e6", 12, "at 1000 tokens each, write 4000"),
        ("global_batch: 8", "global_batch: 7", 12, "global_batch"),
        ("micro_batch", "accumulation", 13, "it replaces global_batch"),
        ("dropout: true", "steps: 5", 15, "gives the job's length already"),
        ("dropout: true", "precision: fp4", 15, "does not model FP4"),
        ("name: Café", "simulation: {jitter: 5}", 1, "at most 1"),
        ("data: 2", "data: 3", 17, "GPUs"),
    ],
)
def test_a_mistake_gets_its_cause_and_its_line(rigsim, tmp_path, old, new, line, cause):
    (tmp_path / "job.yaml").write_text(typed(old, new))
    message = rigsim.refuses("run", "job.yaml")
    assert f"job.yaml:{line}: " in message
    assert cause in message


def test_a_precision_that_the_gpu_lacks(rigsim):
    message = rigsim.refuses("run", "-", stdin="model: gpt2\ncluster: 8xa100\ntraining:\n  precision: fp8\n")
    assert ":4: training.precision: " in message
    assert "has no fp8" in message


def test_an_empty_file_says_what_to_write(rigsim):
    assert "it is empty; a scenario needs two lines" in rigsim.refuses("run", "-", stdin="# to do\n")

"""Each limit of docs/scenarios.md is met with a refusal, within a cap on memory and processor time."""

import re
import resource

import pytest

pytestmark = pytest.mark.unsanitized

JOB = "model: gpt2\ncluster: 8xa100\nparallel: {}\n"
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(40))


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


# The limit that the message must name, the key at fault, and the text.
SCENARIOS = [
    ("8 MiB", "", JOB + "#" * (8 << 20)),
    ("64", "", "[" * 1_000_000),
    ("1000", "", "".join(f"- &a{i} 1\n" for i in range(100_000))),
    ("500000", "", ALIASES),
    ("256", "", "".join(f"k{i}: 1\n" for i in range(200_000))),
    ("256", "clusters", "model: gpt2\nclusters:\n" + "- 8xa100\n" * 257),
    ("1048576", "cluster", "model: gpt2\ncluster: 99999999999999999999xa100"),
    ("1048576", "cluster.nodes", "model: gpt2\ncluster: {gpu: a100, nodes: 1e6, gpus_per_node: 8}"),
    ("4096", "model.layers", "model: {base: gpt2, layers: 4097}\ncluster: 8xa100"),
    ("16777216", "training.seq_len", JOB + "training: {seq_len: 16777217}"),
    ("16777216", "training.global_batch", JOB + "training: {seq_len: 1, global_batch: 2e7}"),
    ("10000", "simulation.steps", JOB + "simulation: {steps: 10001}"),
    ("2e+09", "", JOB + "training: {micro_batch: 1, accumulation: 65536}\nsimulation: {steps: 10000}"),
    ("26 days", "", "model: gpt3-175b\nparallel: {}\ncluster: {gpu: {base: a100, flops: {bf16: 1 GFLOP/s}}}"),
]
IMPORTS = {
    "4 MiB": " " * (5 << 20),
    "64": '{"a": ' + "[" * 1000 + "]" * 1000 + "}",
    "10000": "--a 1 " * 500_000,
    "128": " ".join(f"GPU{i}" for i in range(100_000)),
}


def names(error, limit):
    return re.search(rf" {re.escape(limit)}\b", error["message"])


@pytest.mark.parametrize(("limit", "key", "text"), SCENARIOS, ids=[f"{row[1]} {row[0]}" for row in SCENARIOS])
def test_scenario(rigsim, limit, key, text):
    error = rigsim.error("run", "-", stdin=text, preexec_fn=cap)
    assert error["key"] == key and names(error, limit)


@pytest.mark.parametrize("limit", IMPORTS)
def test_import(rigsim, limit):
    assert names(rigsim.error("import", stdin=IMPORTS[limit], preexec_fn=cap), limit)


@pytest.mark.parametrize(
    "text", ["'" * 4_000_000, "$(\n" * 9000, "`a" * 2_000_000, "{" + ",/**/" * 800_000], ids=range(4)
)
def test_long_nonsense_takes_linear_time(rigsim, text):
    rigsim.refuses("import", stdin=f"{text} --a", preexec_fn=cap)


def test_overlays_that_multiply(rigsim, tmp_path):
    for i in range(30):
        (tmp_path / f"{i}.yaml").write_text(f"include: [{i + 1}.yaml, {i + 1}.yaml]")
    (tmp_path / "30.yaml").write_text(JOB)
    error = rigsim.error("run", "0.yaml", preexec_fn=cap)
    assert error["key"] == "include" and names(error, "64")


def test_a_job_of_many_years_is_answered(rigsim):
    result = rigsim.json("run", "-", stdin=JOB + "training: {tokens: 1e15}", preexec_fn=cap)
    assert 1e15 / result["tokens_per_s"] > 10 * 365 * 86400

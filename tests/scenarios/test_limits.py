"""Each limit of docs/limits.md is met with a refusal, within a cap on memory and processor time."""

import resource

import pytest

pytestmark = pytest.mark.unsanitized

JOB = "model: gpt2\ncluster: 8xa100\nparallel: {}\n"
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(40))


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


SCENARIOS = {
    "limit of 8 MiB": JOB + "#" * (8 << 20),
    "limit of 64 levels": "[" * 1_000_000,
    "limit of 1000 anchors": "".join(f"- &a{i} 1\n" for i in range(100_000)),
    "limit of 500000 values": ALIASES,
    "limit of 256 keys": "".join(f"k{i}: 1\n" for i in range(200_000)),
    "limit of 256 clusters": "model: gpt2\nclusters:\n" + "- 8xa100\n" * 257,
    "from 1 to 1048576": "model: gpt2\ncluster: 99999999999999999999xa100",
    "1048576": "model: gpt2\ncluster: {gpu: a100, nodes: 1e6, gpus_per_node: 8}",
    "at most 4096": "model: {base: gpt2, layers: 4097}\ncluster: 8xa100",
    "at most 16777216": JOB + "training: {seq_len: 16777217}",
    "limit of 16777216": JOB + "training: {seq_len: 1, global_batch: 2e7}",
    "at most 10000": JOB + "simulation: {steps: 10001}",
    "limit of 2e+09": JOB + "training: {micro_batch: 1, accumulation: 65536}\nsimulation: {steps: 10000}",
    "over 26 days": "model: gpt3-175b\nparallel: {}\ncluster: {gpu: {base: a100, flops: {bf16: 1 GFLOP/s}}}",
}
IMPORTS = {
    "limit of 4 MiB": " " * (5 << 20),
    "more than 64 deep": '{"a": ' + "[" * 1000 + "]" * 1000 + "}",
    "more than 10000 words": "--a 1 " * 500_000,
    "more than 128 GPUs and NICs": " ".join(f"GPU{i}" for i in range(100_000)),
}


@pytest.mark.parametrize("limit", SCENARIOS)
def test_scenario(rigsim, limit):
    assert limit in rigsim.refuses("run", "-", stdin=SCENARIOS[limit], preexec_fn=cap)


@pytest.mark.parametrize("limit", IMPORTS)
def test_import(rigsim, limit):
    assert limit in rigsim.refuses("import", stdin=IMPORTS[limit], preexec_fn=cap)


@pytest.mark.parametrize(
    "text", ["'" * 4_000_000, "$(\n" * 9000, "`a" * 2_000_000, "{" + ",/**/" * 800_000], ids=range(4)
)
def test_long_nonsense_takes_linear_time(rigsim, text):
    rigsim.refuses("import", stdin=f"{text} --a", preexec_fn=cap)


def test_overlays_that_multiply(rigsim, tmp_path):
    for i in range(30):
        (tmp_path / f"{i}.yaml").write_text(f"include: [{i + 1}.yaml, {i + 1}.yaml]")
    (tmp_path / "30.yaml").write_text(JOB)
    assert "limit of 64 overlays" in rigsim.refuses("run", "0.yaml", preexec_fn=cap)


def test_a_job_of_many_years_is_answered(rigsim):
    result = rigsim.json("run", "-", stdin=JOB + "training: {tokens: 1e15}", preexec_fn=cap)
    assert 1e15 / result["tokens_per_s"] > 10 * 365 * 86400

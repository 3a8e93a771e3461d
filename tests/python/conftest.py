import matplotlib
import pytest

matplotlib.use("agg")


@pytest.fixture(scope="module", autouse=True)
def program_under_test(module_rigsim):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RIGSIM", str(module_rigsim.path))
        yield


@pytest.fixture(scope="session")
def job():
    """A small pipeline of two stages and four micro-batches."""
    return {
        "model": {"type": "transformer", "layers": 4, "hidden": 2048, "heads": 16, "vocab": 4096},
        "cluster": "4xa100",
        "training": {"seq_len": 2048, "global_batch": 8, "micro_batch": 1, "tokens": 1e9},
        "parallel": {"pipeline": 2},
        "software": {"stack": "megatron"},
    }

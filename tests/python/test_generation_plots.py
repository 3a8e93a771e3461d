"""The plots of serving and of language-model RL draw what their results hold."""

import matplotlib.pyplot as plt
import pytest

import rigsim as package
from rigsim import plot

pytestmark = [pytest.mark.unsanitized, pytest.mark.filterwarnings("error")]
SERVICE = {"model": "llama-3.1-8b", "cluster": "1xh100", "inference": {"concurrency": 6}}
LOOP = {
    "model": "gpt2",
    "cluster": "1xh100",
    "rl": {"algorithm": "grpo", "prompts": 4, "tokens_per_pass": 2048},
}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_latency_is_drawn_against_throughput():
    run = package.run(SERVICE)
    curve = run.summary["inference"]["curve"]
    line = plot.latency(run, percentile=None).axes[1].lines[0]
    assert list(line.get_xdata()) == [point["output_tokens_per_s"] for point in curve]
    assert list(line.get_ydata()) == [1e3 * point["time_per_output_token_s"] for point in curve]
    assert run.timeline.query("stream == 'compute'")["duration_s"].sum() == pytest.approx(
        run.summary["step_time_s"]
    )
    with pytest.raises(package.RigsimError):
        plot.phases(run)


def test_the_phases_end_where_the_step_does():
    run = package.run(LOOP)
    last = plot.phases(run).axes[0].patches[-1]
    assert last.get_x() + last.get_width() == pytest.approx(run.summary["step_time_s"], rel=0.01)

"""What each plot draws is what the result holds."""

import io
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex, to_rgb

import rigsim as package
from rigsim import plot

pytestmark = [pytest.mark.unsanitized, pytest.mark.filterwarnings("error")]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def run(job):
    return package.run(job, overrides={"parallel.tensor": 2})


@pytest.fixture(scope="module")
def grid(job):
    """With points that are impossible, and points that do not fit."""
    vary = {"training.seq_len": [512, 2048, 8192], "training.precision": ["bf16", "fp32", "fp8"]}
    return package.sweep(job, vary=vary, overrides={"cluster.gpu.memory": "8 GiB"})


def drawn(figure):
    figure.savefig(io.BytesIO(), dpi=40)
    return figure.axes


def has_unit(label):
    return re.search(r"\(.+\)$|^number of", label) is not None


def test_the_gantt_chart_gives_each_kind_of_work_its_share_of_the_lane(run):
    (axes,) = drawn(plot.gantt(run, ranks=[2], streams=["compute"]))
    pixels = np.asarray(axes.images[0].get_array()).reshape(-1, 3)
    pixels = pixels[(pixels < 1).any(axis=1)]
    rows = run.timeline.query("rank == 2 and stream == 'compute'")
    colours = rows.category.map(run.categories.colour).astype(str)
    colours = colours.where(rows.category != "compute", rows.phase.astype(str).map(run.phases.colour))
    shares = rows.duration_s.groupby(colours).sum() / run.summary["step_time_s"]
    assert len(shares) >= 5
    for colour, share in shares.items():
        assert np.isclose(pixels, to_rgb(colour)).all(axis=1).mean() == pytest.approx(share, abs=0.015)
    assert [text.get_text() for text in axes.texts] == [str(number) for number in range(8) for _ in "fb"]
    assert has_unit(axes.get_xlabel())


def test_zoomed_in_it_shows_each_row_where_it_is(run):
    row = run.timeline.query("rank == 0 and stream == 'compute' and kind == 'collective'").iloc[3]
    window = {"start_s": row.start_s - row.duration_s, "end_s": row.start_s + row.duration_s}
    image = plot.gantt(run, ranks=[0], streams=["compute"], **window).axes[0].images[0].get_array()
    middle = image[len(image) // 2]
    tensor = np.isclose(middle, to_rgb(run.categories.colour["tensor_communication"])).all(axis=1)
    half = len(middle) // 2
    assert tensor[half + 1 :].all() and not tensor[half - 5 : half - 1].any()


def test_learning_is_not_blended_into_the_next_rollout():
    loop = {"mode": "sync", "env": "atari", "envs": 64, "rollout_steps": 256, "minibatches": 16, "epochs": 2}
    run = package.run({"model": "nature-cnn", "cluster": "1xa100", "rl": loop, "simulation": {"steps": 2}})
    image = plot.gantt(run, streams=["compute"]).axes[0].images[0].get_array()
    learning, acting = (
        np.isclose(image, to_rgb(run.categories.colour[name])).all(axis=2).any(axis=0)
        for name in ("compute", "environment_wait")
    )
    assert learning.sum() > 20 and acting.sum() > 20 and (learning & acting).sum() <= 3


def test_of_many_ranks_it_shows_some_of_every_stage(job):
    many = package.run(job, cluster="64xa100", overrides={"training.global_batch": 32}, timeline_ranks="all")
    labels = [label.get_text() for label in plot.gantt(many).axes[0].get_yticklabels()]
    assert len(labels) == 32 and {"rank 0, stage 0", "rank 32, stage 1", "rank 63, stage 1"} <= set(labels)


def test_breakdown(run):
    (axes,) = drawn(plot.breakdown(run))
    total = sum(bar.get_width() for bar in axes.patches)
    shares = {to_hex(bar.get_facecolor()).upper(): bar.get_width() / total for bar in axes.patches}
    parts = {run.categories.colour[name]: part for name, part in run.summary["breakdown_s"].items() if part}
    assert shares == pytest.approx({colour: part / sum(parts.values()) for colour, part in parts.items()})
    assert has_unit(axes.get_xlabel())


def test_memory_keeps_its_peak_when_thinned(job):
    long = package.run(job, overrides={"simulation.steps": 60})
    (axes,) = drawn(plot.memory(long))
    heights = np.concatenate([line.get_ydata() for line in axes.lines[:2]])
    assert len(heights) < len(long.memory) / 2
    assert heights.max() * 2**30 == pytest.approx(long.summary["memory"]["allocated_bytes"])
    assert has_unit(axes.get_xlabel()) and has_unit(axes.get_ylabel())


def test_links(run):
    panels = drawn(plot.links(run))
    for axes, link in zip(panels, run.summary["busiest_links"], strict=True):
        values, edges, _ = axes.patches[0].get_data()
        assert np.average(values, weights=np.diff(edges)) == pytest.approx(100 * link["utilisation"])
        assert has_unit(axes.get_ylabel())
    assert has_unit(panels[-1].get_xlabel())


def test_scaling_has_its_range(job):
    study = package.scale(job, gpus=[2, 4, 8])
    left, right = drawn(plot.scaling(study))
    table = study.results
    assert list(left.lines[0].get_ydata()) == list(table.tokens_per_s)
    band = left.collections[0].get_paths()[0].vertices[:, 1]
    assert band.min() == pytest.approx(8 * 2048 / table.step_time_high_s.max())
    assert band.max() == pytest.approx(8 * 2048 / table.step_time_low_s.min())
    assert right.lines[0].get_ydata() == pytest.approx(table.relative_efficiency.to_numpy())
    assert all(has_unit(axes.get_xlabel()) and has_unit(axes.get_ylabel()) for axes in (left, right))


def test_sweep_lines_and_heat_map(grid):
    expected = grid.results.step_time_s.to_numpy().reshape(3, 3).T
    figure = plot.sweep(grid, y="step_time_s")
    (axes,) = drawn(figure)
    np.testing.assert_array_equal(
        [line.get_ydata() for line in axes.lines if line.get_linestyle() == "-"], expected
    )
    assert axes.get_ylabel() == "step time (s)"
    assert "does not fit in memory" in [text.get_text() for text in figure.legends[0].texts]
    axes, bar = drawn(plot.heatmap(grid, x="training.precision", value="step_time_s"))
    np.testing.assert_array_equal(axes.images[0].get_array().filled(np.nan), expected.T)
    assert bar.get_ylabel() == "step time (s)"


def test_keys_that_move_together_make_one_line(job):
    study = package.sweep(job, vary={"training.seq_len,training.micro_batch": [[512, 2], [1024, 1]]})
    (line,) = plot.sweep(study).axes[0].lines
    assert list(line.get_ydata()) == list(study.results.tokens_per_s)
    with pytest.raises(package.RigsimError, match="two keys"):
        plot.heatmap(study)


def test_cost_and_names_that_look_like_mathematics(job):
    clusters = [{"name": r"$\nosuch{$ cheap", "gpu": "a100", "gpus_per_node": 4}, "4xh100"]
    study = package.compare(job, clusters=clusters)
    (axes,) = drawn(plot.cost(study))
    points = [line.get_ydata()[0] for line in axes.lines if len(line.get_ydata()) == 1]
    assert points == list(study.results.cost_usd)
    assert has_unit(axes.get_xlabel()) and has_unit(axes.get_ylabel())
    drawn(plot.breakdown(study))
    drawn(plot.sweep(study))


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"ranks": [1]}, "timeline_ranks"),
        ({"steps": [5]}, "lacks steps .5"),
        ({"start_s": 99, "end_s": 100}, "nothing"),
    ],
)
def test_a_gantt_chart_of_what_was_not_recorded(run, options, advice):
    with pytest.raises(package.RigsimError, match=advice):
        plot.gantt(run, **options)

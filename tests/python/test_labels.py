"""A point's name covers nothing that is drawn, and no other name."""

import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest

import rigsim as package
from rigsim import plot

pytestmark = [pytest.mark.unsanitized, pytest.mark.filterwarnings("error")]


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def assert_names_are_clear(figure):
    """Judged by the pixels beneath them, at another resolution than they were placed for."""
    figure.set_dpi(140)
    figure.canvas.draw()
    names = [text for axes in figure.axes for text in axes.texts]
    boxes = [text.get_window_extent() for text in names]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    figure.set_layout_engine("none")
    for axes in figure.axes:
        axes.grid(False)
    for text in names:
        text.set_visible(False)
    figure.canvas.draw()
    pixels = np.asarray(figure.canvas.buffer_rgba())[::-1]
    for text, box in zip(names, boxes, strict=True):
        left, bottom, right, top = np.round(box.extents).astype(int)
        assert (pixels[bottom:top, left:right] == 255).all(), text.get_text()


def test_a_curve_whose_last_points_crowd():
    run = package.run({"model": "llama-3.1-8b", "cluster": "1xh100", "inference": {"concurrency": 32}})
    figure = plot.latency(run)
    clients = [str(point["concurrency"]) for point in run.summary["inference"]["curve"]]
    assert [text.get_text() for text in figure.axes[0].texts] == clients
    assert_names_are_clear(figure)


def test_ranges_that_run_past_other_points():
    clusters = ["8xa100", "16xa100", "4xh100", "8xh100"]
    figure = plot.cost(package.compare({"model": "llama-3.1-8b"}, clusters=clusters))
    assert len(figure.axes[0].texts) == len(clusters)
    assert_names_are_clear(figure)


def test_names_without_room_are_left_out(job):
    figure = plot.cost(package.sweep(job, vary={"economics.rent": list(range(100, 115))}))
    assert len(figure.axes[0].texts) < 15
    assert_names_are_clear(figure)

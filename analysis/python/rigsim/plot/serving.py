"""Plots of jobs that generate: latency against throughput, and the phases of a step of language-model RL."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..errors import RigsimError
from . import labels, style
from .studies import _log_axis

_LATENCIES = {
    "time_to_first_token": "first token",
    "time_per_output_token": "each later token",
    "latency": "whole request",
}


def _throughput(point: dict[str, Any]) -> float:
    return float(point["output_tokens_per_s"] or point["prompt_tokens_per_s"])


def latency(source: style.Source, percentile: int | None = 90) -> Figure:
    """Latency against throughput: of a run with more and more clients, or of each row of a study.

    `percentile` is 50, 90 or 99, or None for the mean.
    """
    if percentile not in (None, 50, 90, 99):
        raise ValueError(f"percentile is 50, 90, 99 or None, not {percentile!r}")
    result = style.result_of(source)
    rows = [row for row in style.answered_rows(result) if row.get("inference") and row["fits"]]
    if not rows:
        raise RigsimError("there is no serving job that fits; such a job has an 'inference' section")
    own = [row["inference"] for row in rows]
    curve = [] if result.is_study or len(own[0]["curve"]) < 2 else own[0]["curve"]
    decodes = all(point["time_per_output_token_s"] for point in own + curve)
    names = list(_LATENCIES)[:2] if decodes else ["latency"]
    ending = f"_p{percentile}_s" if percentile else "_s"
    statistic = f"{percentile}th percentile" if percentile else "mean"

    title = f"Latency against throughput: {style.job_name(result)}"
    figure, panels = style.new_figure(title, 2 + 2.2 * len(names), rows=len(names))
    places = []
    for axes, name in zip(panels, names, strict=True):
        line = [(_throughput(point), 1e3 * point[name + ending]) for point in curve]
        marked = [(_throughput(point), 1e3 * point[name + ending]) for point in own]
        if line:
            axes.plot(*zip(*line, strict=True), color=style.SERIES, marker="o", markersize=4)
        axes.plot(*zip(*marked, strict=True), linestyle="", marker="D", color=style.INK)
        places.append(line or marked)
        axes.set_ylabel(f"{_LATENCIES[name]},\n{statistic} (ms)")
        axes.set_yscale("log")
        heights = [y for _, y in line + marked]
        axes.set_ylim(min(heights) / 1.7, max(heights) * 1.7)
        _log_axis(axes.yaxis, heights)
        axes.grid(color=style.GRID)
    panels[-1].set_xlim(0, 1.08 * max(map(_throughput, own + curve)))
    panels[-1].xaxis.set_major_formatter(style.short_number)
    panels[-1].set_xlabel("throughput (tokens/s)")
    if curve:
        handles: list[Artist] = [Line2D([], [], color=style.SERIES, marker="o", markersize=4)]
        handles.append(Line2D([], [], linestyle="", marker="D", color=style.INK))
        style.add_legend(figure, handles, ["with this many clients", "the scenario's own load"])
    texts = [str(point["concurrency"]) for point in curve] or [row.get("label", "") for row in rows]
    figure.draw_without_rendering()
    for axes, points in zip(panels, places, strict=True):
        named = list(zip(texts, points, strict=True))
        labels.name_points(axes, named, labels.ABOVE_FIRST, fontsize=8, color=style.FAINT)
    return figure


def phases(source: style.Source) -> Figure:
    """The time of each phase of a step of GRPO or PPO, for a run or for each row of a study."""
    result = style.result_of(source)
    rows = [row for row in style.answered_rows(result) if row.get("phases_s")]
    if not rows:
        raise RigsimError("there is no job with phases; such a job has 'rl.algorithm'")
    names = [name for name in rows[0]["phases_s"] if any(row["phases_s"][name] for row in rows)]
    figure, (axes,) = style.new_figure(
        f"The phases of a step: {style.job_name(result)}", 1.8 + 0.45 * len(rows)
    )
    places, starts = range(len(rows)), [0.0] * len(rows)
    handles: list[Artist] = []
    for name, colour in zip(names, style.series_colours(len(names)), strict=True):
        seconds = [row["phases_s"][name] for row in rows]
        handles.append(axes.barh(places, seconds, 0.6, left=starts, color=colour, edgecolor="white")[0])
        starts = [start + more for start, more in zip(starts, seconds, strict=True)]
    steps = [row["step_time_s"] for row in rows]
    handles += axes.plot(steps, places, linestyle="", marker="|", markersize=26, color="#D55E00", mew=2)
    axes.set_yticks(places, [style.wrapped(row.get("label", row["cluster"]), 30) for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_xlabel("time, one phase after another (s)")
    style.add_legend(figure, handles, [*(name.replace("_", " ") for name in names), "the step"])
    return figure

"""What the plots share. The colours of the kinds of work are not here: they come from the result."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import RigsimError
from ..result import FilePath, Result, open

Source = Result | FilePath
WIDTH_IN = 10
TITLE_COLUMNS = 98
INK = "#222222"
FAINT = "#666666"
GRID = "#E8E8E8"
SERIES = "#31446B"
MARKERS = "osD^vPX*"


def result_of(source: Source) -> Result:
    return source if isinstance(source, Result) else open(source)


def literal(text: object) -> str:
    """Names stay text: matplotlib would set what is between dollar signs as mathematics."""
    return str(text).replace("$", r"\$")


def wrapped(text: object, columns: int) -> str:
    """A number stays on the line of its unit."""
    tied = re.sub(r"(\d) (?=[kMGT]i?[bB])", "\\1\N{NO-BREAK SPACE}", str(text))
    return literal(textwrap.fill(tied, columns, break_on_hyphens=False))


def series_colours(count: int) -> list[Any]:
    """For ranks and rows, which are not kinds of work: dark to light, so they differ without hue."""
    if count == 1:
        return [SERIES]
    return [tuple(colour) for colour in matplotlib.colormaps["viridis"](np.linspace(0.05, 0.75, count))]


def new_figure(title: str, height_in: float, rows: int = 1, columns: int = 1) -> tuple[Figure, list[Axes]]:
    import matplotlib.pyplot as plt  # slow, and it chooses a backend

    figure, grid = plt.subplots(
        rows, columns, figsize=(WIDTH_IN, height_in), layout="constrained", squeeze=False, sharex=True
    )
    if "inline" in matplotlib.get_backend():
        plt.close(figure)  # or a notebook shows it twice
    parts = [title] if len(title) <= TITLE_COLUMNS else title.split(": ", 1)
    heading = "\n".join(wrapped(part, TITLE_COLUMNS) for part in parts)
    figure.suptitle(heading, x=0.008, ha="left", fontsize=11.5, fontweight="bold", color=INK)
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(FAINT)
        axes.tick_params(color=FAINT, labelsize=9)
        axes.set_axisbelow(True)
    return figure, list(grid.flat)


def add_legend(figure: Figure, handles: Sequence[Artist], labels: Iterable[str]) -> None:
    texts = [literal(label) for label in labels]
    columns = max(1, min(len(texts), 140 // (max(map(len, texts), default=0) + 6)))
    figure.legend(handles, texts, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)


def time_unit(length_s: float) -> tuple[float, str]:
    """The unit that suits a step, or part of one, as its seconds and its name."""
    return (1, "s") if length_s >= 1 else (1e-3, "ms") if length_s >= 1e-3 else (1e-6, "µs")


def short_number(value: float, _position: object = None) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size * 0.9995:
            return f"{value / size:.3g}{suffix}"
    return f"{value:.3g}"


def figure_text(value: float) -> str:
    """Three digits, or more where an exponent would be needed."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def answered_rows(result: Result) -> list[dict[str, Any]]:
    rows = [row for row in result.summary.get("results", [result.summary]) if row.get("step_time_s")]
    if not rows:
        raise RigsimError("no row has an answer to plot; see results['reason']")
    return rows


def job_name(result: Result) -> str:
    """ "gpt2 on 8× A100", as far as the rows agree."""
    rows = answered_rows(result)
    models = list(dict.fromkeys(row["model"]["name"] for row in rows))
    clusters = {row["cluster"] for row in rows}
    name = ", ".join(models) if len(models) <= 3 else f"{len(models)} models"
    return f"{name} on {clusters.pop()}" if len(clusters) == 1 else name


def choose_ranks(result: Result, asked: Iterable[int] | None, present: list[int], most: int) -> list[int]:
    """Those asked for, or else up to `most`: one of each role first, then evenly spread."""
    if not present:
        raise RigsimError("the timeline is empty")
    if asked is not None:
        ranks = [int(rank) for rank in asked]
        missing = sorted(set(ranks) - set(present))
        if missing or not ranks:
            raise RigsimError(
                f"the timeline lacks ranks {missing}: it has {textwrap.shorten(str(present), 80)}. "
                "Record others with --timeline-ranks (timeline_ranks=...)"
            )
        return list(dict.fromkeys(ranks))
    if len(present) <= most:
        return present
    leaders = list(result.ranks.loc[present].drop_duplicates("role").index)
    others = sorted(set(present) - set(leaders))
    return sorted(spread(leaders, most) + spread(others, most - len(leaders)))


def spread(items: list[int], most: int) -> list[int]:
    places = np.linspace(0, len(items) - 1, max(0, min(most, len(items))))
    return [items[round(place)] for place in places]


def rank_label(result: Result, rank: int) -> str:
    roles = result.ranks["role"]
    return f"rank {rank}, {roles[rank]}" if len(roles.cat.categories) > 1 else f"rank {rank}"


def window_of(steps: pd.DataFrame, start_s: float | None, end_s: float | None) -> tuple[float, float]:
    """The given times, or else the ends of `steps`."""
    start = float(steps["step_start_s"].min()) if start_s is None else start_s
    end = float((steps["step_start_s"] + steps["step_time_s"]).max()) if end_s is None else end_s
    if not start < end:
        raise ValueError(f"start_s ({start:g}) must come before end_s ({end:g})")
    return start, end

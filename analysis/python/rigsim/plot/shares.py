"""Where a step's time goes."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from . import style

LEAST_NAMED = 0.002  # of the longest step, for a part to be in the legend
LEAST_NUMBERED = 0.04


def _ink_on(colour: str) -> str:
    return "white" if np.dot(to_rgb(colour), (0.3, 0.59, 0.11)) < 0.55 else style.INK


def breakdown(source: style.Source) -> Figure:
    """A bar for the run, or for each row of a study, split by kind of work and averaged over the ranks."""
    result = style.result_of(source)
    rows = style.answered_rows(result)
    title = f"Where a step's time goes: {style.job_name(result)}"
    figure, (axes,) = style.new_figure(title, 1.6 + min(0.6 * len(rows), 24))
    longest_s = max(row["step_time_s"] for row in rows)
    unit_s, unit = style.time_unit(longest_s)
    totals = np.array([row["step_time_s"] for row in rows]) / unit_s
    lefts = np.zeros(len(rows))
    legend = {}
    for name, description, colour in result.categories[["description", "colour"]].itertuples():
        widths = np.array([row["breakdown_s"].get(name, 0) for row in rows]) / unit_s
        if widths.any():
            axes.barh(range(len(rows)), widths, 0.66, lefts, color=colour, label=name)
        if widths.max() >= LEAST_NAMED * totals.max():
            legend[description] = Patch(color=colour)
        for at in np.flatnonzero(widths >= LEAST_NUMBERED * totals.max()).tolist():
            share, middle = f"{widths[at] / totals[at]:.0%}", lefts[at] + widths[at] / 2
            axes.text(middle, at, share, ha="center", va="center", fontsize=9, color=_ink_on(colour))
        lefts += widths
    labels = []
    for at, row in enumerate(rows):
        note = "" if row["fits"] else "\n  does not fit"
        axes.text(
            totals[at],
            at,
            f"  {style.figure_text(totals[at])} {unit}{note}",
            va="center",
            fontsize=9,
            color=style.INK,
        )
        name = row.get("label", row["cluster"])
        labels.append("\n".join(style.wrapped(text, 42) for text in dict.fromkeys([name, row["plan"]])))
    axes.set_yticks(range(len(rows)), labels)
    axes.set(xlim=(0, totals.max() * 1.13), ylim=(len(rows) - 0.5, -0.5), xlabel=f"time per step ({unit})")
    axes.tick_params(axis="y", length=0)
    style.add_legend(figure, list(legend.values()), legend)
    return figure

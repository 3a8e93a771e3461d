"""Memory and links over time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ..errors import RigsimError
from . import style

GIB = 2**30
MOST_RANKS = 8
MOST_BINS = 320  # narrower ones only flicker
MOST_POINTS = 2000


def _extremes(values: NDArray[Any]) -> NDArray[np.int64]:
    """Indexes that keep the shape of a long series, its peak included: the least and most of each stretch."""
    size = -(-len(values) // MOST_POINTS)
    stretches = np.pad(values, (0, -len(values) % size), "edge").reshape(-1, size)
    firsts = np.arange(len(stretches)) * size
    kept = [firsts + stretches.argmin(axis=1), firsts + stretches.argmax(axis=1), [0, len(values) - 1]]
    return np.unique(np.concatenate(kept))


def memory(source: style.Source, *, ranks: Iterable[int] | None = None) -> Figure:
    """The live tensors of up to 8 ranks, or of `ranks`, against the device's capacity."""
    result = style.result_of(source)
    samples = result.memory
    shown = style.choose_ranks(result, ranks, sorted(map(int, samples["rank"].unique())), MOST_RANKS)
    start, end = style.window_of(result.steps.loc[samples["step"].unique()], None, None)
    unit_s, unit = style.time_unit(end - start)
    figure, (axes,) = style.new_figure(f"GPU memory: {style.job_name(result)}", 4.4)
    lines, labels = [], []
    for rank, colour in zip(shown, style.series_colours(len(shown)), strict=True):
        own = samples[samples["rank"] == rank]
        own = own.iloc[_extremes(own["allocated_bytes"].to_numpy())]
        times, sizes = own["time_s"].to_numpy(), own["allocated_bytes"].to_numpy() / GIB
        times, sizes = np.append(times, max(end, times[-1])), np.append(sizes, sizes[-1])
        lines += axes.step(times / unit_s, sizes, where="post", color=colour, linewidth=1.3)
        labels.append(f"{style.rank_label(result, rank)}: peak {sizes.max():.1f} GiB")
    for capacity in sorted(set(result.ranks["memory_capacity_bytes"][shown] / GIB)):
        lines.append(axes.axhline(capacity, color=style.FAINT, linestyle="--", linewidth=1))
        labels.append(f"capacity: {capacity:.1f} GiB")
    worst = result.summary["memory"]["total_bytes"] / GIB
    lines.append(axes.axhline(worst, color=style.FAINT, linestyle=":", linewidth=1))
    labels.append(f"fullest GPU with overheads: {worst:.1f} GiB")
    axes.set(xlim=(start / unit_s, end / unit_s), xlabel=f"time ({unit})", ylabel="live tensors (GiB)")
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", color=style.GRID)
    style.add_legend(figure, lines, labels)
    return figure


def links(source: style.Source, *, names: Iterable[str] | None = None) -> Figure:
    """The use of the busiest link of each kind, or of the links with these `names`."""
    result = style.result_of(source)
    table = result.links
    busy_s = (table["utilisation"] * table["duration_s"]).groupby(table["link"]).sum()
    # Rounded, so that the first of several equal links is the one shown.
    ranked = table.drop_duplicates("link").set_index("link").assign(busy_s=busy_s.round(9))
    ranked = ranked.sort_values("busy_s", ascending=False, kind="stable")
    if names is None:
        ranked = ranked[ranked["busy_s"] > 0].drop_duplicates("kind")
    else:
        wanted = {names} if isinstance(names, str) else set(names)
        if missing := wanted - set(ranked["name"]):
            raise RigsimError(f"no link is named {sorted(missing)}; see links['name']")
        ranked = ranked[ranked["name"].isin(wanted)]
    if ranked.empty:
        raise RigsimError("this job puts no traffic on any link")
    figure, panels = style.new_figure(
        f"Link use: {style.job_name(result)}", 1 + 1.3 * len(ranked), len(ranked)
    )
    for axes, (link, facts) in zip(panels, ranked.iterrows(), strict=True):
        bins = table[table["link"] == link]
        edges = np.append(bins["time_s"], bins["time_s"].iloc[-1] + bins["duration_s"].iloc[-1])
        unit_s, unit = style.time_unit(edges[-1] - edges[0])
        firsts = np.arange(0, len(bins), -(-len(bins) // MOST_BINS))
        edges = np.append(edges[firsts], edges[-1])
        used = np.add.reduceat((bins["utilisation"] * bins["duration_s"]).to_numpy(), firsts) / np.diff(edges)
        axes.stairs(100 * used, edges / unit_s, fill=True, color=style.SERIES)
        capacity = facts["capacity_bytes_per_s"] / 1e9
        heading = f"{facts['kind']} ({facts['name']}): {facts['busy_s'] / (edges[-1] - edges[0]):.1%}"
        heading += (
            " on average" if np.isnan(capacity) else f" of {style.figure_text(capacity)} GB/s on average"
        )
        axes.set_title(style.literal(heading), loc="left", fontsize=9.5)
        axes.set(xlim=(edges[0] / unit_s, edges[-1] / unit_s), ylim=(0, 100), yticks=(0, 50, 100))
        axes.set_ylabel("in use (%)")
        axes.grid(axis="y", color=style.GRID)
    panels[-1].set_xlabel(f"time ({unit})")
    return figure

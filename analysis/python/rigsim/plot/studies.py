"""Plots of a study's rows: scaling, sweeps, and cost against time."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator, PercentFormatter

from ..errors import RigsimError
from ..result import Result
from . import labels, style

MOST_TICKS = 12
MOST_NUMBERED_CELLS = 150
HOLLOW: dict[str, Any] = {
    "marker": "o",
    "linestyle": "",
    "markerfacecolor": "white",
    "markeredgecolor": style.INK,
}
_AMOUNTS = ((1e12, "trillion "), (1e9, "billion "), (1e6, "million "), (1, ""))
_LENGTHS = ((86400, "days"), (3600, "hours"), (60, "minutes"), (1, "s"))
_NAMES = {
    "tokens_per_s": "throughput (tokens/s)",
    "samples_per_s": "throughput (samples/s)",
    "days": "time to finish (days)",
    "energy_kwh": "energy (kWh)",
    "mfu": "MFU (share of peak arithmetic)",
    "scaling_efficiency": "scaling efficiency (share of linear)",
}


def _measure(result: Result, column: str | None) -> tuple[str, str]:
    """The column to plot, by default the throughput, and a label for it with its unit."""
    table = result.results
    style.answered_rows(result)
    if column is None:
        counts_tokens = table["tokens_per_s"].notna().equals(table["samples_per_s"].notna())
        column = "tokens_per_s" if counts_tokens else "samples_per_s"
    units = table.attrs["units"]
    if column not in units:
        raise ValueError(f"{column!r} is not among the numbers in the results: {list(units)}")
    unit = units[column]
    name = column.removesuffix(f"_{unit.lower()}").removesuffix("_bytes").replace("_", " ")
    return column, _NAMES.get(column, name if unit == "1" else f"{name} ({unit})")


def _varied(result: Result, first: str | None) -> pd.DataFrame:
    """A column for each thing that tells the rows apart, with `first` in front. Keys that move together
    share one."""
    table, axes = result.results, result.summary.get("axes", [])
    columns: dict[str, Any] = {}
    if axes:
        points = [row["point"] for row in result.summary["results"]]
        places = np.unravel_index(points, [len(axis["values"]) for axis in axes])
        for axis, place in zip(axes, places, strict=True):
            keys = axis["keys"] if result.summary["study"] == "sweep" else ["gpus"]
            numeric = len(keys) == 1 and keys[0] in table.attrs["units"]
            if len(axis["values"]) > 1:
                texts = [axis["values"][at]["label"] for at in place]
                columns[", ".join(keys)] = table[keys[0]] if numeric else texts
    columns = columns or {"label": table["label"]}
    if first is not None and not any(first in (name, *name.split(", ")) for name in columns):
        raise ValueError(f"{first!r} does not vary; these do: {list(columns)}")
    return pd.DataFrame(columns)[sorted(columns, key=lambda name: first not in (name, *name.split(", ")))]


def _log_axis(axis: Any, values: Any) -> None:
    """Labels the ticks of a logarithmic axis at 1, 2 and 5, or only at 1 when it spans many decades."""
    axis.set_major_formatter(style.short_number)
    crowded = max(values) > 300 * min(values)
    axis.set_minor_formatter(
        lambda value, _: style.short_number(value) if not crowded and f"{value:.0e}"[0] in "25" else ""
    )
    axis.set_tick_params(which="minor", labelsize=9)


def _value_text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _tick_values(axis: Any, values: list[Any], places: list[Any] | None = None) -> None:
    kept = style.spread(list(range(len(values))), MOST_TICKS)
    columns = max(12, 100 // len(kept))
    axis.set_ticks(
        [places[at] if places else at for at in kept],
        [style.wrapped(_value_text(values[at]), columns) for at in kept],
    )
    axis.set_minor_locator(NullLocator())


def _draw_series(axes: Axes, x: Any, y: Any, fits: Any, colour: Any, marker: str = "o") -> Line2D:
    (line,) = axes.plot(
        x, y, color=colour, marker=marker, markersize=5.5 if len(x) <= 50 else 0, clip_on=False
    )
    if not fits.all():
        hollow = {**HOLLOW, "marker": marker, "markeredgecolor": colour}
        axes.plot(np.asarray(x)[~fits], np.asarray(y)[~fits], **hollow)
    return line


def _finish_legend(figure: Figure, entries: dict[str, Artist], all_fit: bool) -> None:
    if not all_fit:
        entries["does not fit in memory"] = Line2D([], [], **HOLLOW)
    if entries:
        style.add_legend(figure, list(entries.values()), entries)


def scaling(source: style.Source) -> Figure:
    """Throughput against the number of GPUs, with the range that a real run is likely in, and efficiency."""
    result = style.result_of(source)
    column, label = _measure(result, None)
    rows = sorted(style.answered_rows(result), key=lambda row: row["gpus"])
    gpus, speeds, fits = (np.array([row[key] for row in rows]) for key in ("gpus", column, "fits"))
    figure, (left, right) = style.new_figure(f"Scaling: {style.job_name(result)}", 4.2, columns=2)
    entries: dict[str, Artist] = {"predicted": _draw_series(left, gpus, speeds, fits, style.SERIES)}
    if all(row.get("range") for row in rows):
        slow, fast = (
            speeds * [row["step_time_s"] / row["range"][end] for row in rows]
            for end in ("step_time_high_s", "step_time_low_s")
        )
        entries["likely range"] = left.fill_between(
            gpus, slow, fast, color=style.SERIES, alpha=0.18, linewidth=0
        )
    base = int(np.argmax(fits))
    linear = speeds[base] * gpus / gpus[base]
    (entries[f"linear from {gpus[base]} GPU{'s' * int(gpus[base] > 1)}"],) = left.plot(
        gpus, linear, color=style.FAINT, linestyle="--", linewidth=1
    )
    left.set(yscale="log", ylabel=label)
    _log_axis(left.yaxis, speeds)
    _draw_series(right, gpus, speeds / linear, fits, style.SERIES)
    right.axhline(1, color=style.FAINT, linestyle="--", linewidth=1)
    right.set(ylabel="efficiency (% of linear)", ylim=(0, 1.08 * max(speeds / linear)))
    right.yaxis.set_major_formatter(PercentFormatter(1, 0, symbol=""))
    for axes in (left, right):
        axes.set_xscale("log", base=2)
        axes.set_xlabel("number of GPUs")
        axes.grid(color=style.GRID)
    _tick_values(left.xaxis, list(gpus), list(gpus))
    _finish_legend(figure, entries, bool(fits.all()))
    return figure


def sweep(source: style.Source, *, x: str | None = None, y: str | None = None) -> Figure:
    """A column of the results (`y`, by default the throughput) against a varied key (`x`, by default the
    first), with a line for each mix of the other keys."""
    result = style.result_of(source)
    table = result.results
    column, label = _measure(result, y)
    varied = _varied(result, x)
    key, *others = map(str, varied)
    table = varied.assign(measure=table[column], fits=table["fits"])
    figure, (axes,) = style.new_figure(f"{style.job_name(result)}, by {key}", 4.6)
    values = list(table[key].unique())
    numeric = pd.api.types.is_numeric_dtype(table[key])
    table = table.assign(place=table[key] if numeric else table[key].map(values.index))
    groups = list(table.groupby(others, sort=False)) if others else [((), table)]
    entries: dict[str, Artist] = {}
    for index, ((mix, rows), colour) in enumerate(
        zip(groups, style.series_colours(len(groups)), strict=True)
    ):
        rows = rows.sort_values("place")
        marker = style.MARKERS[index % len(style.MARKERS)]
        line = _draw_series(axes, rows["place"], rows["measure"], rows["fits"].to_numpy(), colour, marker)
        if others:
            entries[
                ", ".join(f"{name} = {_value_text(one)}" for name, one in zip(others, mix, strict=True))
            ] = line
    if numeric and min(values) > 0 and max(values) >= 8 * min(values) and np.ptp(np.diff(sorted(values))) > 0:
        axes.set_xscale("log")
    _tick_values(axes.xaxis, values, values if numeric else None)
    axes.set(xlabel=style.literal(key), ylabel=label, ylim=(0, axes.get_ylim()[1] * 1.05))
    axes.yaxis.set_major_formatter(style.short_number)
    axes.grid(color=style.GRID)
    _finish_legend(figure, entries, bool((table["fits"] | table["measure"].isna()).all()))
    return figure


def heatmap(source: style.Source, *, x: str | None = None, value: str | None = None) -> Figure:
    """A column of the results (`value`, by default the throughput) over two varied keys. `x` is the one that
    runs across, by default the first. With more keys, each row is a mix of the others."""
    result = style.result_of(source)
    table = result.results
    column, label = _measure(result, value)
    varied = _varied(result, x)
    across, *down = map(str, varied)
    if not down:
        raise RigsimError(f"a heat map needs two keys that vary, and only {across} does; use plot.sweep")
    columns, column_names = pd.factorize(varied[across])
    rows, row_names = pd.factorize(varied[down].apply(lambda row: ", ".join(map(_value_text, row)), axis=1))
    cells = np.full((len(row_names), len(column_names)), np.nan)
    cells[rows, columns] = table[column]
    figure, (axes,) = style.new_figure(style.job_name(result), 1.8 + min(0.55 * len(row_names), 7))
    image = axes.imshow(cells, aspect="auto", cmap="cividis", origin="lower", interpolation="nearest")
    figure.colorbar(image, label=label, pad=0.015).ax.yaxis.set_major_formatter(style.short_number)
    unfit = ~table["fits"].to_numpy() & table[column].notna().to_numpy()
    for row, place in zip(rows[unfit], columns[unfit], strict=True):
        xs, ys = place + np.array([-0.5, 0.5]), row + np.array([[-0.5], [0.5]])
        axes.fill_between(xs, *ys, facecolor="none", edgecolor="#999999", hatch="//", linewidth=0)
    for (row, place), cell in np.ndenumerate(
        cells if cells.size <= MOST_NUMBERED_CELLS else np.empty((0, 0))
    ):
        text = "no answer" if math.isnan(cell) else style.short_number(cell)
        colour = "white" if cell < np.interp(0.55, (0, 1), image.get_clim()) else style.INK
        axes.text(place, row, text, ha="center", va="center", fontsize=9, color=colour)
    _tick_values(axes.xaxis, list(column_names))
    _tick_values(axes.yaxis, list(row_names))
    axes.set(xlabel=style.literal(across), ylabel=style.wrapped(", ".join(down), 30))
    if unfit.any():
        hatched = Patch(facecolor="none", edgecolor="#999999", hatch="//")
        style.add_legend(figure, [hatched], ["does not fit in memory"])
    return figure


def cost(source: style.Source) -> Figure:
    """What the job costs against how long it takes, for each row, with their likely ranges."""
    result = style.result_of(source)
    rows = style.answered_rows(result)
    priced = [row for row in rows if (row.get("cost") or {}).get("job_usd") is not None]
    if not priced:
        raise RigsimError("no row has a price; give one under economics in the scenario")
    job = priced[0]["job"]
    size, word = next(entry for entry in _AMOUNTS if job["amount"] >= 0.9995 * entry[0] or entry[0] == 1)
    amount = f"{style.figure_text(job['amount'] / size)} {word}{job['unit']}"
    title = f"Cost against time: {style.job_name(result)}, {amount}"
    figure, (axes,) = style.new_figure(title, 4.6 + 0.1 * min(len(rows), 20))
    lengths_s = np.array([row["job"]["time_s"] for row in priced])
    unit_s, unit = next(entry for entry in _LENGTHS if lengths_s.max() >= 2 * entry[0] or entry[0] == 1)
    entries: dict[str, Artist] = {}
    named = []
    for index, (row, colour) in enumerate(zip(priced, style.series_colours(len(priced)), strict=True)):
        time, dollars, ends = row["job"]["time_s"] / unit_s, row["cost"]["job_usd"], row["range"]
        # A slower run also costs more, so the range is one slanted line.
        times = [ends["time_low_s"] / unit_s, ends["time_high_s"] / unit_s]
        axes.plot(times, [ends["cost_low_usd"], ends["cost_high_usd"]], color=colour, alpha=0.35, linewidth=4)
        marker, face = style.MARKERS[index % len(style.MARKERS)], colour if row["fits"] else "white"
        (point,) = axes.plot(time, dollars, marker, color=colour, markerfacecolor=face, markersize=8)
        name = row.get("label", row["cluster"])
        named.append((name, (time, dollars)))
        if len(priced) <= 20:
            entries[
                f"{name}: {style.figure_text(time)} {unit}, ${dollars:,.{0 if dollars >= 100 else 2}f}"
            ] = point
    entries["likely range"] = Line2D([], [], color=style.FAINT, alpha=0.35, linewidth=4)
    if len(priced) < len(rows):
        entries[f"not shown: {len(rows) - len(priced)} without a price"] = Line2D([], [], linestyle="")
    basis = priced[0]["cost"]["basis"].replace("_", " ")
    axes.set(xlabel=f"time to finish ({unit})", ylabel=f"cost, {basis} (US dollars)")
    if lengths_s.max() > 8 * lengths_s.min():
        axes.set_xscale("log")
        _log_axis(axes.xaxis, lengths_s)
    else:
        axes.set_xlim(0, axes.get_xlim()[1] * 1.03)
    axes.set_ylim(0, axes.get_ylim()[1] * 1.05)
    axes.yaxis.set_major_formatter("{x:,.12g}")
    axes.grid(color=style.GRID)
    _finish_legend(figure, entries, all(row["fits"] for row in priced))
    figure.draw_without_rendering()
    labels.name_points(axes, named, labels.RIGHT_FIRST, fontsize=9)
    return figure

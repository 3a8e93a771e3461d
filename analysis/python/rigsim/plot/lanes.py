"""The Gantt chart. It is drawn as an image, so that millions of rows cost no more to show than a few."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

from ..errors import RigsimError
from ..result import Result
from . import style

COLUMNS = 1600
MOST_RANKS = 32
MOST_STEPS = 2
MOST_LABELS = 56
MOST_RANKS_IN_DETAIL = 8  # with their other streams
FINEST = 6  # columns: work that alternates faster is shown as its average, which would otherwise be noise
LONGEST_AVERAGE = 160  # columns
LEAST_BUSY = 0.01  # of the time shown, for such a stream to get a lane
MAIN_LANE, SIDE_LANE, GAP = 30, 14, 8  # heights in pixels of the image
DIGIT = 14  # columns
PIXELS_PER_IN = 85


def _work(result: Result, rows: pd.DataFrame) -> tuple[NDArray[Any], list[tuple[str, str]]]:
    """Each row's index into a list of descriptions and colours. Computing is split by its shades."""
    categories, phases = result.categories, result.phases
    compute = list(categories.index).index("compute")
    shaded = phases[phases["colour"] != categories["colour"]["compute"]]
    palette = [(f"computing: {name}", colour) for name, colour in shaded["colour"].items()]
    codes = rows["category"].cat.codes.to_numpy(np.int64) + len(shaded)
    computing = codes == len(shaded) + compute
    for index, name in enumerate(shaded.index):
        codes[computing & (rows["phase"] == name).to_numpy()] = index
    rest = set(rows["phase"][codes == len(shaded) + compute].unique())
    for name, description, colour in categories[["description", "colour"]].itertuples():
        palette.append(
            ("computing: backward" if name == "compute" and "backward" in rest else description, colour)
        )
    return codes, palette


def _coverage(
    groups: NDArray[np.int64], count: int, starts: NDArray[Any], ends: NDArray[Any]
) -> NDArray[Any]:
    """The share of each column that each group's intervals cover. Times are in columns."""
    width = COLUMNS + 2
    changes = np.zeros(count * width)
    for edges, sign in ((starts, 1), (ends, -1)):
        fraction, whole = np.modf(np.clip(edges, 0, COLUMNS))
        cells = groups * width + whole.astype(np.int64)
        changes += sign * np.bincount(cells, 1 - fraction, len(changes))
        changes += sign * np.bincount(cells + 1, fraction, len(changes))
    return np.cumsum(changes.reshape(count, width), axis=1)[:, :COLUMNS]


def _smooth(
    coverage: NDArray[Any],
    codes: NDArray[Any],
    starts: NDArray[Any],
    ends: NDArray[Any],
    boundaries: NDArray[Any],
) -> None:
    """Averages each stretch of fast alternation. A stretch ends at a boundary, a long row or a long gap."""
    long_rows = ends - starts >= FINEST
    long_gaps = starts[1:] - ends[:-1] >= FINEST
    edges = [starts[long_rows], ends[long_rows], ends[:-1][long_gaps], starts[1:][long_gaps]]
    edges += [starts[:1], ends[-1:], boundaries, [0, COLUMNS]]
    cuts = np.unique(np.clip(np.concatenate(edges), 0, COLUMNS).round().astype(int))
    changes = starts[1:][(codes[1:] != codes[:-1]) | (starts[1:] - ends[:-1] > 1e-6)]
    for left, right in pairwise(cuts):
        count = np.searchsorted(changes, right) - np.searchsorted(changes, left)
        if right - left >= 2 * FINEST and count >= 2 * (right - left) / FINEST:
            for piece in np.array_split(
                coverage[:, left:right], 1 + (right - left) // LONGEST_AVERAGE, axis=1
            ):
                piece[:] = piece.mean(axis=1, keepdims=True)


def _passes(rows: pd.DataFrame, starts: NDArray[Any], ends: NDArray[Any]) -> pd.DataFrame:
    """Each run of one lane's kernels in a forward or a backward pass of one micro-batch."""
    inside = (
        (rows["kind"] == "kernel") & (rows["category"] == "compute") & (rows["micro_batch"] >= 0)
    ).to_numpy()
    batches = rows["micro_batch"].to_numpy()[inside]
    forward = (rows["phase"] == "forward").to_numpy()[inside]
    keys = 2 * batches + forward
    firsts, lasts = np.diff(keys, prepend=-1) != 0, np.diff(keys, append=-1) != 0
    return pd.DataFrame(
        {
            "micro_batch": batches[firsts],
            "forward": forward[firsts],
            "start": starts[inside][firsts].clip(0, COLUMNS),
            "end": ends[inside][lasts].clip(0, COLUMNS),
        }
    )


def _boundaries(rows: pd.DataFrame, starts: NDArray[Any], passes: pd.DataFrame) -> NDArray[Any]:
    """What no average may cross: the ends of steps, of rollouts, and of passes wide enough to see."""
    working = (rows["kind"] != "wait").to_numpy()
    parts = (2 * rows["step"].to_numpy() + (rows["phase"] == "rollout").to_numpy())[working]
    wide = passes[passes["end"] - passes["start"] >= 2 * FINEST]
    return np.concatenate([starts[working][1:][np.diff(parts) != 0], wide["start"], wide["end"]])


def _paint(coverage: NDArray[Any], colours: NDArray[Any], height: int) -> NDArray[Any]:
    """Where a column holds several kinds of work, each gets its share of the height, so none is hidden."""
    levels = (np.arange(height, 0, -1) - 0.5) / height
    stacked = np.cumsum(coverage, axis=0)
    return np.asarray(colours[(stacked[:, None, :] < levels[None, :, None]).sum(axis=0)])


def _choose_times(
    result: Result, steps: Iterable[int] | str | None, start_s: float | None, end_s: float | None
) -> tuple[float, float]:
    recorded = sorted(int(step) for step in result.timeline["step"].unique())
    if steps is None:
        chosen = recorded[:MOST_STEPS] if start_s is None else recorded
    else:
        chosen = recorded if isinstance(steps, str) and steps == "all" else [int(step) for step in steps]
    if missing := sorted(set(chosen) - set(recorded)):
        raise RigsimError(f"the timeline lacks steps {missing}: it has {recorded}")
    return style.window_of(result.steps.loc[chosen], start_s, end_s)


def _choose_lanes(
    rows: pd.DataFrame, ranks: list[int], streams: Iterable[str] | None, length_s: float
) -> list[tuple[int, str]]:
    busy = rows.groupby(["rank", "stream"], observed=True)["duration_s"].sum()
    known = list(rows["stream"].cat.categories)
    asked = None if streams is None else known if streams == "all" else list(streams)
    if asked is not None and not set(asked) <= set(known):
        raise ValueError(f"streams is 'all', or a list from {known}")
    lanes = []
    for rank in ranks:
        used = [stream for stream in known if (rank, stream) in busy.index]
        for index, stream in enumerate(used):
            notable = len(ranks) <= MOST_RANKS_IN_DETAIL and busy[rank, stream] >= LEAST_BUSY * length_s
            if stream in asked if asked is not None else index == 0 or notable:
                lanes.append((rank, stream))
    return lanes


def _number_passes(axes: Axes, passes: pd.DataFrame, middle: float) -> None:
    """Writes the micro-batch on each pass that has room for it."""
    if not passes["micro_batch"].any():
        return
    roomy = passes[passes["end"] - passes["start"] > DIGIT * len(str(passes["micro_batch"].max()))]
    place = axes.get_yaxis_transform()
    for number, forward, start, end in roomy.itertuples(index=False):
        x, colour = (start + end) / 2 / COLUMNS, style.INK if forward else "white"
        axes.text(
            x,
            middle + MAIN_LANE / 6,
            str(number),
            transform=place,
            ha="center",
            va="center",
            size=7.5,
            color=colour,
        )
    lefts = roomy["start"] / COLUMNS
    axes.vlines(
        lefts, middle - MAIN_LANE / 2, middle + MAIN_LANE / 2, "white", linewidth=0.5, transform=place
    )


def _label_lanes(axes: Axes, labels: list[tuple[str, bool]], middles: list[float]) -> None:
    """Each label comes with whether its lane is a rank's first."""
    kept = range(0, len(labels), -(-len(labels) // MOST_LABELS))
    axes.set_yticks([middles[at] for at in kept], [style.literal(labels[at][0]) for at in kept])
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    for tick, at in zip(axes.get_yticklabels(), kept, strict=True):
        if not labels[at][1]:
            tick.set(color=style.FAINT, fontsize=8)


def gantt(
    source: style.Source,
    *,
    ranks: Iterable[int] | None = None,
    streams: Iterable[str] | None = None,
    steps: Iterable[int] | str | None = None,
    start_s: float | None = None,
    end_s: float | None = None,
) -> Figure:
    """What each rank does over time, with the micro-batch written on each pass.

    By default it shows the first two recorded steps of up to 32 ranks; with 8 or fewer, also the streams that
    are busy beside the main one. `streams` and `steps` are lists, or "all". `start_s` and `end_s` zoom in.
    """
    result = style.result_of(source)
    timeline = result.timeline
    present = sorted(int(rank) for rank in timeline["rank"].unique())
    shown = style.choose_ranks(result, ranks, present, MOST_RANKS)
    start, end = _choose_times(result, steps, start_s, end_s)
    inside = (timeline["start_s"] < end) & (timeline["start_s"] + timeline["duration_s"] > start)
    rows = timeline[inside & timeline["rank"].isin(shown)]
    lanes = _choose_lanes(rows, shown, streams, end - start)
    if not lanes:
        raise RigsimError(f"those ranks and streams do nothing between {start:g} s and {end:g} s")

    codes, palette = _work(result, rows)
    colours = np.array([to_rgb(colour) for _, colour in palette] + [(1, 1, 1)], np.float32)
    starts = (rows["start_s"].to_numpy() - start) * (COLUMNS / (end - start))
    ends = starts + rows["duration_s"].to_numpy() * (COLUMNS / (end - start))
    shrink = min(1, 2 * MOST_RANKS / len(shown))
    gap, main_lane, side_lane = (max(1, round(size * shrink)) for size in (GAP, MAIN_LANE, SIDE_LANE))
    members: dict[Any, Any] = rows.groupby(["rank", "stream"], observed=True).indices
    strips, middles, labels, passes, totals = [], [], [], [], np.zeros(len(palette))
    for index, (rank, stream) in enumerate(lanes):
        main = index == 0 or lanes[index - 1][0] != rank
        own = members[rank, stream]
        coverage = _coverage(codes[own], len(palette), starts[own], ends[own])
        lane = rows.iloc[own]
        passes.append(_passes(lane, starts[own], ends[own]))
        _smooth(coverage, codes[own], starts[own], ends[own], _boundaries(lane, starts[own], passes[-1]))
        totals = np.maximum(totals, coverage.sum(axis=1))
        strips.append(np.ones((gap if main else 2, COLUMNS, 3), np.float32))
        strips.append(_paint(coverage, colours, main_lane if main else side_lane))
        middles.append(sum(map(len, strips)) - len(strips[-1]) / 2)
        name = "" if stream == "compute" else f"{stream} stream"
        labels.append(
            (", ".join(filter(None, [style.rank_label(result, rank), name])) if main else name, main)
        )
    image = np.concatenate([*strips, np.ones((gap, COLUMNS, 3), np.float32)])

    title = f"{style.job_name(result)}: {result.summary['plan']}"
    title += (
        f" ({len(shown)} of {len(present)} recorded ranks)"
        if ranks is None and len(shown) < len(present)
        else ""
    )
    figure, (axes,) = style.new_figure(title, 1.6 + min(len(image) / PIXELS_PER_IN, 9))
    unit_s, unit = style.time_unit(end - start)
    axes.imshow(image, aspect="auto", extent=(start / unit_s, end / unit_s, len(image), 0))
    axes.set_xlabel(f"time ({unit})")
    _label_lanes(axes, labels, middles)
    for (_, main), own_passes, middle in zip(labels, passes, middles, strict=True):
        if main and len(shown) <= 2 * MOST_RANKS_IN_DETAIL:
            _number_passes(axes, own_passes, middle)
    visible = [entry for entry, total in zip(palette, totals, strict=True) if total >= 0.5]
    style.add_legend(figure, [Patch(color=colour) for _, colour in visible], [name for name, _ in visible])
    return figure

"""Writes names beside points, clear of the lines, the markers and each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from . import style

# Directions from a point to its name, in order of preference.
ABOVE_FIRST = ((0, 1), (-1, 1), (1, -1), (0, -1), (1, 1), (-1, -1), (1, 0), (-1, 0))
RIGHT_FIRST = ((1, -1), (-1, 1), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1))
MOST_NAMES = 20
GAP_PT = 7
CLEARANCE_PT = 1
_ACROSS = {-1: "right", 0: "center", 1: "left"}
_UP = {-1: "top", 0: "center", 1: "bottom"}


def _drawn(axes: Axes, pixels_per_pt: float) -> tuple[list[tuple[Path, float]], list[Bbox]]:
    """In pixels: each line with half its width, and the box of each marker."""
    strokes, boxes = [], []
    for line in axes.lines:
        places = line.get_transform().transform(np.asarray(line.get_xydata()))
        if line.get_linestyle() != "None":
            strokes.append((Path(places), line.get_linewidth() / 2 * pixels_per_pt))
        if line.get_marker() != "None":
            boxes += [Bbox([at, at]).padded(line.get_markersize() / 2 * pixels_per_pt) for at in places]
    return strokes, boxes


def name_points(
    axes: Axes,
    named: Sequence[tuple[str, tuple[float, float]]],
    directions: Sequence[tuple[int, int]],
    **font: Any,
) -> None:
    """A name without room is left out. The figure must be complete and laid out."""
    pixels_per_pt = axes.figure.dpi / 72
    strokes, taken = _drawn(axes, pixels_per_pt)
    for index in style.spread(list(range(len(named))), MOST_NAMES):
        name, point = named[index]
        text = axes.annotate(style.literal(name), point, (0, 0), textcoords="offset points", **font)
        text.set_in_layout(False)  # or the axes could move under the names
        for across, up in directions:
            reach_pt = GAP_PT / np.hypot(across, up) ** 0.5
            text.set(position=(across * reach_pt, up * reach_pt), ha=_ACROSS[across], va=_UP[up])
            box = text.get_window_extent().padded(CLEARANCE_PT * pixels_per_pt)
            if (
                all(axes.bbox.contains(*corner) for corner in box.corners())
                and not box.count_overlaps(taken)
                and not any(path.intersects_bbox(box.padded(half), filled=False) for path, half in strokes)
            ):
                taken.append(box.padded(CLEARANCE_PT * pixels_per_pt))
                break
        else:
            text.remove()

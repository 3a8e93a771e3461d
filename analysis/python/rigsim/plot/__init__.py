"""Plots. Each takes a `Result` or the path of a file, and returns a matplotlib figure."""

from .lanes import gantt
from .resources import links, memory
from .serving import latency, phases
from .shares import breakdown
from .studies import cost, heatmap, scaling, sweep

__all__ = [
    "breakdown",
    "cost",
    "gantt",
    "heatmap",
    "latency",
    "links",
    "memory",
    "phases",
    "scaling",
    "sweep",
]

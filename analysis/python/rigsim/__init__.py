"""Run the rigsim simulator, and read and plot its results.

>>> result = rigsim.run(model="llama-3.1-8b", cluster="8xa100")
>>> result.summary["step_time_s"]
>>> rigsim.plot.gantt(result).savefig("step.png")

Every figure comes from the `rigsim` program; this package holds no model of its own.
"""

from . import plot
from .capture import CapturedModel, CaptureError, capture
from .errors import InputError, RigsimError, RigsimWarning
from .program import compare, plan, run, scale, sweep
from .result import Result, open

__version__ = "1.0.0"
__all__ = [
    "CaptureError",
    "CapturedModel",
    "InputError",
    "Result",
    "RigsimError",
    "RigsimWarning",
    "capture",
    "compare",
    "open",
    "plan",
    "plot",
    "run",
    "scale",
    "sweep",
]

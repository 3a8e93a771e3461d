"""Records a PyTorch module's operators, without weights or a GPU, as a model that rigsim simulates.

PyTorch is imported only when `capture` is called.
"""

import importlib.util
import os
from collections.abc import Mapping
from typing import Any

from ..result import FilePath
from .model import CapturedModel, CaptureError

__all__ = ["CaptureError", "CapturedModel", "capture"]


def capture(
    module: Any,
    args: Any = (),
    kwargs: Mapping[str, Any] | None = None,
    *,
    output: FilePath | None = None,
    name: str | None = None,
) -> CapturedModel:
    """Runs `module(*args, **kwargs)` forward and backward on PyTorch's meta device.

    The first axis of the first input is the batch. The loss is the scalar that the module returns, or its
    `.loss`, or else the sum of its outputs. The module is left as it was. `output` is a file to write,
    whose path is then a `model` like any other, and `name` is the label in results.
    """
    if importlib.util.find_spec("torch") is None:
        raise CaptureError("rigsim.capture needs PyTorch; install it with: pip install 'rigsim[capture]'")
    from .modes import record_modes

    arguments = tuple(args) if isinstance(args, tuple | list) else (args,)
    model = CapturedModel(record_modes(module, arguments, dict(kwargs or {}), name or type(module).__name__))
    if output is not None:
        model.save(os.path.expanduser(output))
    return model

"""The example inputs: their batch, the same at another batch size, and what the file says of a sample."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import torch

from .model import CaptureError
from .tensors import mapped_input, tensors_in
from .values import to_meta


def _is_input(value: Any) -> bool:
    return bool(torch.is_tensor(value) or (isinstance(value, list) and tensors_in(value)))


class Examples:
    def __init__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.args, self.kwargs = args, kwargs
        found: list[Any] = []
        mapped_input((args, kwargs), found.append, _is_input)
        self._first = found[0] if found else None
        if self._first is None or not (
            len(self._first) if isinstance(self._first, list) else self._first.dim()
        ):
            raise CaptureError(
                "capture needs example tensors, the first of which has the batch as its first axis"
            )
        self.batch = len(self._first)
        if not self.batch:
            raise CaptureError("the first input is empty; give it a batch of 2")
        # Whether a first axis that is a multiple of the batch also grows with it, as rows of patches do.
        self.flattened = False

    def _lists_samples(self, value: Any) -> bool:
        if not isinstance(value, list) or len(value) != self.batch or not tensors_in(value):
            return False
        return isinstance(self._first, list) or isinstance(value[0], Mapping)

    def _is_batched(self, tensor: Any) -> bool:
        rows = len(tensor) if tensor.dim() else 0
        return rows > 0 and (rows % self.batch == 0 if self.flattened else rows == self.batch)

    def repeated(self, times: int, dtype_of: Callable[[Any], Any]) -> tuple[Any, dict[str, Any]]:
        """Stand-ins for the inputs, with `times` the batch."""

        def repeat(value: Any) -> Any:
            if isinstance(value, list):  # these keep their types, since boxes do not fit 16 bits
                return mapped_input(value * times, to_meta, torch.is_tensor)
            tensor = to_meta(value, dtype_of(value))
            tensor = torch.cat([tensor] * times) if times > 1 and self._is_batched(value) else tensor
            return tensor.requires_grad_(value.requires_grad)

        args, kwargs = mapped_input(
            (self.args, self.kwargs),
            repeat,
            lambda value: torch.is_tensor(value) or self._lists_samples(value),
        )
        return args, kwargs

    def _one_sample(self, value: Any) -> list[tuple[Any, list[int]]]:
        found: list[tuple[Any, list[int]]] = []

        def note(item: Any) -> None:
            if isinstance(item, list):
                found.extend((tensor, list(tensor.shape)) for tensor in tensors_in(item[0]))
            elif self._is_batched(item):
                rows = len(item) // self.batch
                found.append((item, [rows] * (rows > 1) + list(item.shape[1:])))

        mapped_input(value, note, lambda item: torch.is_tensor(item) or self._lists_samples(item))
        return found

    def sample(self, module: Any) -> dict[str, Any]:
        parameters = inspect.signature(module.forward).parameters.values()
        names = [
            parameter.name for parameter in parameters if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        ]
        named = {names[i] if i < len(names) else f"input {i + 1}": arg for i, arg in enumerate(self.args)}
        parts = {name: self._one_sample(value) for name, value in (named | self.kwargs).items()}
        every = [part for tensors in parts.values() for part in tensors]
        first, shape = every[0]
        is_image = len(shape) == 3 and shape[0] in (1, 3)
        is_text = len(shape) == 1 and first.dtype in (torch.int32, torch.int64)
        size_bytes = sum(
            torch.Size(sides).numel() * (4 if tensor.is_floating_point() else tensor.element_size())
            for tensor, sides in every
        )
        return {
            "inputs": ", ".join(
                f"{name} {' and '.join('×'.join(map(str, sides)) or '1' for _, sides in tensors)}"
                for name, tensors in parts.items()
                if tensors
            ),
            "values": size_bytes // 4,
            "tokens": shape[0] if is_text else 0,
            "image": shape[1:] if is_image else [0, 0],
        }

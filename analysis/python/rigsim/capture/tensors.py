"""Tensors inside the nested values that modules and operators take."""

import copy
import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

import torch

Tensor = torch.Tensor
HALF = (torch.bfloat16, torch.float16)


def mapped(value: Any, change: Callable[[Any], Any], kind: type = Tensor) -> Any:
    """`value` with `change` applied to everything of that `kind`, in containers of the same types."""
    if isinstance(value, kind):
        return change(value)
    if isinstance(value, list | tuple):
        items = [mapped(item, change, kind) for item in value]
        if isinstance(value, list):
            return items
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    if type(value) is dict:
        return {key: mapped(item, change, kind) for key, item in value.items()}
    return value


def mapped_input(value: Any, change: Callable[[Any], Any], stop: Callable[[Any], bool]) -> Any:
    """The same for what people pass, which may hold dataclasses and libraries' own mappings."""
    if stop(value):
        return change(value)
    if isinstance(value, list | tuple):
        items = [mapped_input(item, change, stop) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if isinstance(value, Mapping):
        return {key: mapped_input(item, change, stop) for key, item in value.items()}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        twin = copy.copy(value)
        for field in dataclasses.fields(value):
            object.__setattr__(twin, field.name, mapped_input(getattr(value, field.name), change, stop))
        return twin
    return value


def tensors_in(value: Any) -> list[Any]:
    found: list[Any] = []
    mapped_input(value, found.append, torch.is_tensor)
    return found


def operands(values: Any) -> list[Any]:
    """The tensors among an operator's arguments or results, which nest no deeper than one list."""
    found = []
    for value in values if isinstance(values, list | tuple) else (values,):
        if isinstance(value, Tensor):
            found.append(value)
        elif isinstance(value, list | tuple):
            found += [item for item in value if isinstance(item, Tensor)]
    return found


def distinct_values(tensor: Any) -> int:
    """A broadcast value counts once."""
    count: int = tensor.numel()
    strides = tensor.stride()
    if count and 0 in strides:
        for size, stride in zip(tensor.shape, strides, strict=True):
            count //= 1 if stride else size
    return count


def is_channels_last(tensor: Any) -> bool:
    return bool(tensor.dim() in (4, 5) and tensor.stride(1) == 1 and not tensor.is_contiguous())

"""Runs operators on meta tensors, and answers those that need values.

Each storage remembers the operators that wrote it. When a value is read, only those are replayed, on the CPU.
Weights and the results of products end the chain with noise, so positions, masks and indices come out exact.
"""

from dataclasses import dataclass, field
from typing import Any

import torch

from .operators import Facts, Kind, facts_of
from .tensors import HALF, Tensor, is_channels_last, mapped, operands

CPU = torch.device("cpu")


@dataclass(eq=False)
class Storage:
    """What is known of a meta storage. It outlives the storage, and does not keep it."""

    size_bytes: int
    writes: list["Write | None"] = field(default_factory=list)  # None: its values are noise from there on
    contents: dict[int, Any] = field(default_factory=dict)  # by the number of writes


def storage_of(tensor: Any) -> Storage:
    raw = tensor.untyped_storage()
    known: Storage | None = raw.__dict__.get("rigsim")
    if known is None:
        known = raw.rigsim = Storage(raw.nbytes())
    return known


class Moment:
    """A meta tensor as it is now."""

    __slots__ = ("dtype", "geometry", "storage", "version")

    def __init__(self, tensor: Any) -> None:
        self.storage = storage_of(tensor)
        self.version = len(self.storage.writes)
        self.dtype = tensor.dtype
        self.geometry = tensor.shape, tensor.stride(), tensor.storage_offset()

    def within(self, raw: Any) -> Any:
        width = self.dtype.itemsize
        return raw[: len(raw) // width * width].view(self.dtype).as_strided(*self.geometry)

    def is_known(self) -> bool:
        return self.version in self.storage.contents

    def value(self) -> Any:
        waiting = [self]  # a chain can be longer than Python's stack
        while waiting:
            moment = waiting[-1]
            write = moment.storage.writes[moment.version - 1] if moment.version else None
            if moment.is_known():
                waiting.pop()
            elif write is None:
                raw = torch.zeros(moment.storage.size_bytes, dtype=torch.uint8, device=CPU)
                if moment.dtype.is_floating_point:
                    raw.view(moment.dtype).normal_()
                moment.storage.contents[moment.version] = raw
            elif missing := [source for source in write.sources() if not source.is_known()]:
                waiting += missing
            else:
                write.replay()
        return self.within(self.storage.contents[self.version])


@dataclass
class Write:
    operator: Any
    arguments: Any  # positional and named, with a Moment for each meta tensor
    results: list[Moment] | None  # None when it writes its first argument

    def sources(self) -> list[Moment]:
        found: list[Moment] = []
        mapped(self.arguments, found.append, Moment)
        return found

    def replay(self) -> None:
        args, kwargs = _on_host(self.arguments)
        if self.results is None:
            target = self.arguments[0][0]
            raw = target.storage.contents[target.version + 1] = target.storage.contents[
                target.version
            ].clone()
            self.operator(target.within(raw), *args[1:], **kwargs)
            return
        values = operands(self.operator(*_widened(args), **kwargs))
        for moment, value in zip(self.results, values, strict=True):
            raw = torch.zeros(moment.storage.size_bytes, dtype=torch.uint8, device=CPU)
            moment.within(raw).copy_(value)
            moment.storage.contents[moment.version + 1] = raw


def _widened(args: Any) -> Any:
    """The CPU lacks many 16-bit kernels."""
    return mapped(args, lambda tensor: tensor.float() if tensor.dtype in HALF else tensor)


def _now(value: Any) -> Any:
    return mapped(value, lambda tensor: Moment(tensor) if tensor.is_meta else tensor)


def _on_host(arguments: Any) -> tuple[Any, dict[str, Any]]:
    args, kwargs = mapped(arguments, Moment.value, Moment)
    return args, {**kwargs, "device": CPU} if "device" in kwargs else kwargs


def to_meta(value: Any, dtype: Any = None) -> Any:
    """A meta tensor that remembers the values of a real one, or the history of another meta one."""
    tensor = torch.empty_like(value, dtype=dtype or value.dtype, device="meta", requires_grad=False)
    moment = Moment(tensor)
    moment.storage.writes.append(Write(Tensor.cpu, ((_now(value.detach()),), {}), [moment]))
    return tensor


def _signature(value: Any) -> Any:
    if isinstance(value, Tensor):
        return value.shape, value.stride(), value.dtype, value.is_meta
    if isinstance(value, list | tuple):
        return tuple(map(_signature, value))
    return type(value), value


class Layout:
    def __init__(self, tensor: Any) -> None:
        self.shape, self.strides, self.dtype = tensor.shape, tensor.stride(), tensor.dtype

    def made(self) -> Any:
        return torch.empty_strided(self.shape, self.strides, dtype=self.dtype, device="meta")


def _like(model: Any, shape: Any = None) -> Any:
    formats = {4: torch.channels_last, 5: torch.channels_last_3d}
    order = formats[model.dim()] if is_channels_last(model) else torch.contiguous_format
    return torch.empty(shape or model.shape, dtype=model.dtype, device="meta", memory_format=order)


def _cuda_results(operator: Any, name: str, args: Any) -> Any:
    """Unlike the meta kernels, CUDA's keep a tensor's channels last, and multiply groups in any type."""
    if name == "_grouped_mm":
        return operator(args[0].bfloat16(), args[1].bfloat16(), *args[2:3]).to(args[0].dtype)
    if name == "convolution":
        return _like(args[0], operator(*args).shape)
    if name == "convolution_backward":
        gradient, *rest = operator(*args)
        return None if gradient is None else _like(args[1]), *rest
    channels = args[0].shape[1]
    if name == "native_batch_norm":
        statistics = channels if args[5] else 0
        return _like(args[0]), *(
            torch.empty(statistics, dtype=torch.float32, device="meta") for _ in range(2)
        )
    made = (_like(args[1]), *(None if args[2] is None else torch.empty_like(args[2]) for _ in range(2)))
    return tuple(tensor if wanted else None for tensor, wanted in zip(made, args[9], strict=True))


UNLIKE_META = {
    "_grouped_mm",
    "convolution",
    "convolution_backward",
    "native_batch_norm",
    "native_batch_norm_backward",
}


class Runner:
    def __init__(self) -> None:
        self.read_value = False  # in the last call
        self.reads_values = False  # in any
        self._layouts: dict[Any, Any] = {}  # most meta kernels are slow, and layers repeat

    def run(self, operator: Any, facts: Facts, args: Any, kwargs: dict[str, Any]) -> Any:
        """For an operator that is no view, and has a meta tensor among its operands or results."""
        self.read_value = False
        if facts.name == "index" and any(i is not None and i.dtype == torch.bool for i in args[1]):
            return self._masked(operator, args)
        leaves = facts.name == "_to_copy" and kwargs.get("device") == CPU
        if leaves or facts.needs_values:
            return self._with_values(operator, (args, kwargs), stays=not leaves)
        if facts.name == "_ctc_loss_backward":
            return torch.empty_like(args[1])
        before = _now((args, kwargs))
        if facts.in_place:
            if not args[0].is_meta:
                return self._with_values(operator, (args, kwargs), stays=False)
            storage_of(args[0]).writes.append(Write(operator, before, None) if facts.replays else None)
            return args[0]
        try:
            result = self._shaped(operator, facts, args, kwargs)
        except NotImplementedError:  # it has no meta kernel, as when its result's size depends on values
            return self._with_values(operator, (args, kwargs), stays=True)
        results = [Moment(tensor) for tensor in operands(result)]
        write = Write(operator, before, results) if facts.replays and not facts.mutates else None
        for moment in results:
            moment.storage.writes.append(write)
        return result

    def _shaped(self, operator: Any, facts: Facts, args: Any, kwargs: dict[str, Any]) -> Any:
        if facts.mutates:
            return operator(*args, **kwargs)
        key = operator, torch.get_default_dtype(), _signature(args), _signature(tuple(kwargs.items()))
        if key not in self._layouts:
            # A module that was written for the CPU makes its own tensors there.
            args = mapped(
                args, lambda t: t if t.is_meta or not t.dim() else torch.empty_like(t, device="meta")
            )
            result = (
                _cuda_results(operator, facts.name, args)
                if facts.name in UNLIKE_META
                else operator(*args, **kwargs)
            )
            self._layouts[key] = mapped(result, Layout)
        # Made anew even the first time, since some meta kernels return views of larger storages.
        return mapped(self._layouts[key], Layout.made, Layout)

    def _masked(self, operator: Any, args: Any) -> Any:
        """Indexing by masks needs their values, and not those of what is indexed."""
        indices: list[Any] = []
        for index in args[1]:
            if index is not None and index.dtype == torch.bool:
                mask = Moment(index).value() if index.is_meta else index
                indices += map(to_meta, mask.nonzero().unbind(1))
            else:
                indices.append(index)
        result = self.run(operator, facts_of(operator), (args[0], indices), {})
        self.read_value = True
        return result

    def _with_values(self, operator: Any, arguments: Any, stays: bool) -> Any:
        self.read_value = self.reads_values = True
        args, kwargs = _on_host(_now(arguments))
        result = operator(*(_widened(args) if facts_of(operator).kind is Kind.UNKNOWN else args), **kwargs)
        return mapped(result, to_meta) if stays else result

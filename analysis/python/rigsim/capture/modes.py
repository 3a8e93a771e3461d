"""Runs a module in each mode of precision at two batch sizes, on stand-ins for its tensors."""

import contextlib
import gc
import random
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any

import numpy
import torch

from ..errors import RigsimWarning
from .blocks import find_blocks
from .cuda import Cuda
from .document import Writer
from .inputs import Examples
from .layers import Layer, layers_of
from .model import FORMAT, VERSION, CaptureError
from .tensors import HALF, mapped, tensors_in
from .trace import Recorder
from .values import Runner, to_meta


@contextlib.contextmanager
def _seeded() -> Iterator[None]:
    """Layer drop and sampled proposals then repeat, and the caller's random numbers are left alone."""
    states = random.getstate(), numpy.random.get_state(), torch.get_rng_state()
    random.seed(0)
    numpy.random.seed(0)
    torch.default_generator.manual_seed(0)
    try:
        yield
    finally:
        random.setstate(states[0])
        numpy.random.set_state(states[1])
        torch.set_rng_state(states[2])


@contextlib.contextmanager
def _without_collection() -> Iterator[None]:
    """Python's collector would take a third of the time, and free tensors at moments that do not repeat."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextlib.contextmanager
def _with_stand_ins(module: Any, dtype_of: Callable[[Any], Any]) -> Iterator[None]:
    """Afterwards each submodule has its own attributes back, whatever its forward pass has cached."""
    twins: dict[int, Any] = {}

    def twin(tensor: Any) -> Any:
        if id(tensor) not in twins and isinstance(tensor, torch.nn.Parameter):
            blank = torch.empty_strided(tensor.shape, tensor.stride(), dtype=dtype_of(tensor), device="meta")
            twins[id(tensor)] = torch.nn.Parameter(blank, tensor.requires_grad)
        elif id(tensor) not in twins:
            twins[id(tensor)] = to_meta(tensor, dtype_of(tensor))
        return twins[id(tensor)]

    def swapped(name: str, value: Any) -> Any:
        if name in ("_parameters", "_buffers"):
            return mapped(dict(value), twin)
        if type(value) is OrderedDict:  # its hooks, to which a library may add on the first call
            return value.copy()
        is_plain = torch.is_tensor(value) or type(value) in (list, tuple, dict)
        return mapped(value, twin) if is_plain and name != "_modules" else value

    own = [(part.__dict__, dict(part.__dict__)) for part in module.modules()]
    try:
        for attributes, before in own:
            attributes.update({name: swapped(name, value) for name, value in before.items()})
        yield
    finally:
        for attributes, before in own:
            attributes.clear()
            attributes.update(before)


class _Capture:
    def __init__(self, module: Any, examples: Examples) -> None:
        self.module, self.examples, self.cuda = module, examples, Cuda()
        self._runner = Runner()
        self._names = {id(part): name for name, part in module.named_modules()}
        self._blocks = find_blocks(module)
        narrow = [weight for weight in module.parameters() if weight.dtype in HALF]
        self.parameters = sum(weight.numel() for weight in module.parameters())
        self.is_half = 2 * sum(weight.numel() for weight in narrow) > self.parameters
        self._half = narrow[0].dtype if narrow else torch.bfloat16
        # At a batch of 1 PyTorch runs other operators, and batch norm may refuse it.
        self.times = 2 if examples.batch == 1 else 1

    def _dtype_of(self, tensor: Any, mode: str) -> Any:
        is_frozen = isinstance(tensor, torch.nn.Parameter) and not tensor.requires_grad
        stays = (mode == "half" and self.is_half) or (mode == "autocast" and is_frozen)
        if stays or tensor.dtype not in (*HALF, torch.float32):
            return tensor.dtype
        return self._half if mode == "half" else torch.float32

    def _layers(self, mode: str, times: int) -> list[Layer]:
        recorder = Recorder(self.cuda, self._runner, self._names, self._blocks)
        # A module that came in fp32 may make fp32 tensors of its own, which the products must take.
        self.cuda.only_products = mode == "half"
        casts = mode == "autocast" or (mode == "half" and not self.is_half)
        try:
            with _seeded(), _with_stand_ins(self.module, lambda t: self._dtype_of(t, mode)), recorder:
                inputs = self.examples.repeated(times, lambda t: self._dtype_of(t, mode))
                trace = recorder.record(self.module, *inputs, torch.autocast("meta", self._half, casts))
        except Exception as error:
            raise self._failure(recorder.scopes[-1], times, error) from error
        return layers_of(trace)

    def _failure(self, path: str, times: int, error: Exception) -> CaptureError:
        kind = type(self.module.get_submodule(path)).__name__
        text = f"{f'the submodule {path} ({kind})' if path else kind} cannot run"
        if times > 1:
            text += f" on a batch of {times * self.examples.batch}, made by repeating the inputs' first axis"
        blank = any(tensor.is_meta for tensor in tensors_in((self.examples.args, self.examples.kwargs))[1:])
        hint = (
            blank
            and self._runner.reads_values
            and " It reads values, which meta inputs lack: pass real ones."
        )
        return CaptureError(f"{text}: {type(error).__name__}: {str(error).rstrip('.')}.{hint or ''}", path)

    def _repeated_layers(self, mode: str, times: int, may_flatten: bool) -> list[Layer]:
        try:
            return self._layers(mode, times)
        except CaptureError:
            if may_flatten and times > 1 and not self.examples.flattened:
                self.examples.flattened = True
                with contextlib.suppress(CaptureError):
                    return self._layers(mode, times)
            raise

    def passes(self, mode: str, is_first: bool) -> tuple[list[Layer], list[Layer]]:
        first, second = (self._repeated_layers(mode, n * self.times, is_first) for n in (1, 2))
        return first, second


def _warn(text: str) -> None:
    warnings.warn(text, RigsimWarning, stacklevel=4)


def _check(module: Any) -> None:
    if not isinstance(module, torch.nn.Module):
        raise CaptureError(f"capture takes a torch.nn.Module, not a {type(module).__name__}")
    for name, part in module.named_modules():
        if isinstance(part, torch.jit.ScriptModule):
            raise CaptureError(
                f"{name or 'the module'} is TorchScript; capture it before it is scripted", name
            )
    for name, weight in module.named_parameters():
        if torch.nn.parameter.is_lazy(weight):
            raise CaptureError(f"{name} has no shape yet; run the module once", name.rpartition(".")[0])
    if not any(weight.requires_grad for weight in module.parameters()):
        raise CaptureError(
            "the module has no parameter that requires a gradient, so nothing would be trained"
        )


def record_modes(module: Any, args: tuple[Any, ...], kwargs: dict[str, Any], name: str) -> dict[str, Any]:
    """The file's whole document."""
    module = getattr(module, "_orig_mod", module)  # torch.compile is the scenario's choice
    _check(module)
    if not module.training:
        _warn(
            "The module is in eval mode, so it is captured without dropout or batch statistics; call train()."
        )
    capture = _Capture(module, Examples(args, kwargs))
    batch = capture.times * capture.examples.batch
    writer = Writer(name, batch)
    modes: dict[str, Any] = {}
    with capture.cuda.installed(), torch.inference_mode(False), torch.enable_grad(), _without_collection():
        for mode in ("half", "autocast", "fp32") if capture.is_half else ("fp32", "autocast", "half"):
            try:
                modes[mode] = writer.mode(*capture.passes(mode, is_first=not modes))
            except CaptureError as error:
                if not modes:
                    raise
                _warn(f"The model is captured without its {mode} mode, in which {error}")
    if capture.cuda.checkpoints:
        _warn("The module's own checkpoints are left out; set training.recompute to simulate them.")
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": name,
        "parameters": capture.parameters,
        "batch": batch,
        "sample": capture.examples.sample(module),
        "own_mode": "half" if capture.is_half else "autocast" if "autocast" in modes else "fp32",
        "operators": writer.operators,
        "modes": modes,
    }

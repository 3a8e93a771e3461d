"""One forward and backward pass, as the kernels of each autograd node and the lives of their tensors."""

import bisect
import contextlib
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from .cuda import Cuda
from .operators import (
    PRODUCTS,
    Facts,
    Kernel,
    Kind,
    facts_of,
    product_kernels,
    rows_of,
    touched_values,
    traffic_kind,
)
from .tensors import operands, tensors_in
from .values import Runner, Storage, storage_of

ACCUMULATION = 2**64 - 1  # the sequence number of the node that stores a parameter's gradient


@dataclass(eq=False)
class Call:
    """One operator that launches kernels."""

    kernels: list[Kernel]
    reads: list[tuple[Storage, int]]  # with bytes
    writes: list[tuple[Storage, int]]
    tick: int


@dataclass(eq=False)
class Step:
    """An autograd node, or an operator that has none."""

    module: str
    block: tuple[str, int] | None  # the path of the block that it is in, and which call of a block that is
    forward: list[Call] = field(default_factory=list)
    backward: list[Call] = field(default_factory=list)
    saved: list[Storage] = field(default_factory=list)
    weights: list["Weight"] = field(default_factory=list)  # that it is the first to read
    casts_weight: bool = False  # which the engine does itself, since that depends on the plan


@dataclass(eq=False)
class Weight:
    values: int
    size_bytes: int
    is_matrix: bool
    wants_gradient: bool
    read: bool = False
    read_with_gradient: bool = False
    multiplied: bool = False
    looked_up: bool = False

    @property
    def trained(self) -> bool:
        return self.wants_gradient and (self.read_with_gradient or not self.read)


@dataclass
class Trace:
    steps: list[Step] = field(default_factory=list)
    weights: dict[Storage, Weight] = field(default_factory=dict)  # autocast's copies have their weight's
    lives: dict[Storage, list[int]] = field(default_factory=dict)  # of activations: first tick, and last + 1
    ticks: int = 0


class _Saved:
    """Autograd holds one of these for as long as it needs the tensor."""

    def __init__(self, tensor: Any, step: Step) -> None:
        self.tensor, self.step = tensor, step


def _loss_of(output: Any) -> Any:
    loss = output.get("loss") if isinstance(output, Mapping) else getattr(output, "loss", None)
    parts = [part for part in tensors_in(output if loss is None else loss) if part.requires_grad]
    if not parts:
        raise ValueError("its output has no gradient, so nothing would be trained")
    sums = [part.sum() if part.dim() else part for part in parts]
    return sum(sums[1:], sums[0])


class Recorder(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, cuda: Cuda, runner: Runner, names: dict[int, str], blocks: set[str]) -> None:
        super().__init__()
        self.trace = Trace()
        self.scopes = [""]
        self._cuda, self._runner, self._names, self._blocks = cuda, runner, names, blocks
        self._recording = self._in_backward = False
        self._block: tuple[str, int] | None = None
        self._numbers: list[int] = []  # autograd's next sequence number, after each of the nodes
        self._nodes: list[Step] = []
        self._state: set[Storage] = set()
        self._watches: list[Any] = []

    def _enter(self, module: Any, _: Any) -> None:
        name = self._names.get(id(module), self.scopes[-1])
        self.scopes.append(name)
        if self._block is None and name in self._blocks:
            self._block = name, len(self.trace.steps)

    def _leave(self, module: Any, *_: Any) -> None:
        name = self._names.get(id(module), self.scopes[-1])
        while len(self.scopes) > 1 and self.scopes.pop() != name:  # it may have caught a child's exception
            pass
        if self._block and self._block[0] not in self.scopes:
            self._block = None

    def _new_step(self) -> Step:
        self.trace.steps.append(Step(self.scopes[-1], self._block))
        return self.trace.steps[-1]

    def _newest_node(self) -> Step:
        """Autograd makes an operator's node, and saves its inputs, before the operator runs."""
        number = torch.autograd._get_sequence_nr()
        if not self._numbers or number != self._numbers[-1]:
            self._numbers.append(number)
            self._nodes.append(self._new_step())
        return self._nodes[-1]

    def _step(self) -> Step | None:
        if not self._in_backward:
            step = self._newest_node()
            is_open = step is self.trace.steps[-1] and not step.forward and step.module == self.scopes[-1]
            return step if is_open and not step.casts_weight else self._new_step()
        node = torch._C._current_autograd_node()
        if node is None or node._sequence_nr() == ACCUMULATION:
            return None
        step = self._nodes[min(bisect.bisect_right(self._numbers, node._sequence_nr()), len(self._nodes) - 1)]
        self.scopes[0] = step.module
        return step

    def _watch(self, tensor: Any) -> None:
        storage, trace = storage_of(tensor), self.trace
        if storage not in trace.lives and storage not in self._state:
            life = trace.lives[storage] = [trace.ticks]
            self._watches.append(weakref.ref(tensor.untyped_storage(), lambda _: life.append(trace.ticks)))

    def __torch_dispatch__(self, operator: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        facts, kwargs = facts_of(operator), kwargs or {}
        if facts.kind is Kind.VIEW:
            if self._recording and not self._in_backward:
                self._newest_node()
            return operator(*args, **kwargs)
        inputs = [t for t in operands((*args, *kwargs.values()) if kwargs else args) if t.is_meta]
        if not inputs and getattr(kwargs.get("device"), "type", None) != "meta":
            return operator(*args, **kwargs)
        step = self._step() if self._recording else None
        result = self._runner.run(operator, facts, args, kwargs)
        if step is None:
            return result
        outputs = [tensor for tensor in operands(result) if tensor.is_meta]
        if not self._in_backward:
            self._note_weights(step, facts, inputs)
        if self._cuda.casting_weight:
            step.casts_weight = True
            self._state.add(storage_of(result))
            self.trace.weights[storage_of(result)] = self.trace.weights[storage_of(args[0])]
        for tensor in outputs:
            self._watch(tensor)
        if facts.kind is not Kind.ALLOCATION and not step.casts_weight:
            call = self._call(operator, facts, args, inputs, outputs)
            (step.backward if self._in_backward else step.forward).append(call)
        return result

    def _note_weights(self, step: Step, facts: Facts, inputs: list[Any]) -> None:
        for tensor in inputs:
            if weight := self.trace.weights.get(storage_of(tensor)):
                if not weight.read:
                    step.weights.append(weight)
                weight.read = True
                # Gradients are off inside a custom function, whose node autograd has just made.
                weight.read_with_gradient |= torch.is_grad_enabled() or not torch._C._is_fwd_grad_enabled()
                weight.multiplied |= facts.kind in PRODUCTS
                weight.looked_up |= facts.name == "embedding"

    def _call(self, operator: Any, facts: Facts, args: Any, inputs: list[Any], outputs: list[Any]) -> Call:
        read, written = touched_values(facts, inputs, outputs)
        reads = [(storage_of(t), n * t.element_size()) for t, n in zip(inputs, read, strict=True) if n]
        writes = [(storage_of(t), n * t.element_size()) for t, n in zip(outputs, written, strict=True)]
        kernels = [Kernel(Kind.SYNC, "read_value", [])] if self._runner.read_value else []
        if facts.kind in PRODUCTS:
            kernels += product_kernels(operator, facts, args, outputs[0] if outputs else None)
            if facts.kind is Kind.MATMUL and any(storage in self.trace.weights for storage, _ in reads):
                kernels[0].kind = Kind.LINEAR
        elif size_bytes := sum(size for _, size in reads + writes) if facts.kind is not Kind.SYNC else 0:
            kind = traffic_kind(facts, inputs, outputs, read)
            sizes = [size_bytes, size_bytes, sum(read) + sum(written), rows_of(facts, args)]
            kernels.insert(0, Kernel(kind, facts.name, list(sizes)))
            if facts.name == "_softmax_backward_data":  # CUDA first multiplies the gradient by the result
                kernels.append(Kernel(Kind.ELEMENTWISE, "mul", [size_bytes, 0, sizes[2], 0]))
        self.trace.ticks += 1
        return Call(kernels, reads, writes, self.trace.ticks - 1)

    @contextlib.contextmanager
    def _saving(self) -> Iterator[None]:
        boxes: list[weakref.ref[_Saved]] = []

        def pack(tensor: Any) -> _Saved:
            with torch._C._DisableTorchDispatch():
                box = _Saved(tensor.detach(), self._newest_node())
            boxes.append(weakref.ref(box))
            return box

        with torch.autograd.graph.saved_tensors_hooks(pack, lambda box: box.tensor):
            yield
        for box in filter(None, (reference() for reference in boxes)):  # not those of unused results
            if box.tensor.is_meta and storage_of(box.tensor) not in self._state:
                box.step.saved.append(storage_of(box.tensor))

    def record(self, module: Any, args: Any, kwargs: dict[str, Any], autocast: Any) -> Trace:
        """Within this mode. `autocast` is a context for the forward pass."""
        parameters = list(module.parameters())
        for tensor in parameters:
            self.trace.weights[storage_of(tensor)] = Weight(
                tensor.numel(), tensor.numel() * tensor.element_size(), tensor.dim() > 1, tensor.requires_grad
            )
        self._state = {*self.trace.weights, *map(storage_of, module.buffers())}
        for tensor in tensors_in((args, kwargs)):
            self._watch(tensor)
        hooks = torch.nn.modules.module
        self._recording = True
        with (
            hooks.register_module_forward_pre_hook(self._enter),
            hooks.register_module_forward_hook(self._leave),
            self._saving(),
            autocast,
        ):
            loss = _loss_of(module(*args, **kwargs))
        self._in_backward = True
        with torch.autograd.set_multithreading_enabled(False):
            loss.backward()
        self._recording = False
        self._watches.clear()
        for tensor in parameters:
            if tensor.grad is not None:
                self.trace.lives.pop(storage_of(tensor.grad), None)
        return self.trace

"""Cuts a trace into layers, and works out what each of its steps holds in memory."""

import itertools
from dataclasses import dataclass, field

from .fusion import fuse, fused_saves
from .operators import Kernel
from .trace import Call, Step, Trace, Weight
from .values import Storage

# Outside blocks, a layer ends once it has about a bucket of gradients, or this share of all weights.
BUCKET_PARAMETERS = 6_000_000
MOST_SHARE = 1 / 8


@dataclass(eq=False)
class Measured:
    """A step, in bytes."""

    module: str
    forward: list[Kernel]
    backward: list[Kernel]
    saved: int = 0
    fused_saved: int = 0
    checkpoint: int = 0  # its inputs from before its layer
    # Live tensors while it runs, less all that is saved up to its layer's end.
    forward_excess: int = 0
    backward_excess: int = 0


@dataclass
class Layer:
    block: str | None
    weights: list[Weight] = field(default_factory=list)
    steps: list[Measured] = field(default_factory=list)


def _cut(trace: Trace) -> list[list[Step]]:
    most = min(BUCKET_PARAMETERS, MOST_SHARE * sum(weight.values for weight in set(trace.weights.values())))
    layers: list[list[Step]] = []
    held = 0
    for step in trace.steps:
        if not (step.forward or step.backward or step.saved or step.weights):
            continue
        is_full = step.block is None and held >= most and any(weight.is_matrix for weight in step.weights)
        if not layers or step.block != layers[-1][-1].block or is_full:
            layers.append([])
            held = 0
        layers[-1].append(step)
        held += sum(weight.values for weight in step.weights)
    return layers


def _live_bytes(trace: Trace) -> list[int]:
    changes = [0] * (trace.ticks + 2)
    for storage, (born, *died) in trace.lives.items():
        changes[born] += storage.size_bytes
        changes[died[0] if died else -1] -= storage.size_bytes
    return list(itertools.accumulate(changes))


def _kernels(calls: list[Call]) -> list[Kernel]:
    return [kernel for call in calls for kernel in call.kernels]


def _first_claims(storages: list[Storage], claimed: set[Storage]) -> int:
    new = set(storages) - claimed
    claimed |= new
    return sum(storage.size_bytes for storage in new)


def layers_of(trace: Trace) -> list[Layer]:
    kept = fused_saves(trace)
    fuse(trace, kept)
    fused_bytes: dict[Step, int] = {}
    for storage, step in kept.items():
        fused_bytes[step] = fused_bytes.get(step, 0) + storage.size_bytes
    live, cut = _live_bytes(trace), _cut(trace)
    has_blocks = any(step.block and step.backward for step in trace.steps)
    saved: set[Storage] = set()
    checkpointed: set[Storage] = set()
    saved_bytes = 0
    layers = []
    for steps in cut:
        block = steps[0].block
        layer = Layer(block and block[0], [weight for step in steps for weight in step.weights])
        start = min((call.tick for step in steps for call in step.forward), default=0)
        recomputes = (block if has_blocks else steps is not cut[-1]) and any(step.backward for step in steps)
        own_bytes = [_first_claims(step.saved, saved) for step in steps]
        saved_bytes += sum(own_bytes)
        made = {storage for step in steps for call in step.forward for storage, _ in call.writes}
        for step, size_bytes in zip(steps, own_bytes, strict=True):
            read = (
                [s for call in step.forward for s, _ in call.reads if s in trace.lives] if recomputes else []
            )
            inputs = [s for s in read if trace.lives[s][0] < start or (not start and s not in made)]
            measured = Measured(
                step.module,
                _kernels(step.forward),
                _kernels(step.backward),
                size_bytes,
                fused_bytes.get(step, 0),
                _first_claims(inputs, checkpointed),
                max((live[call.tick] for call in step.forward), default=0) - saved_bytes,
                max((live[call.tick] for call in step.backward), default=0) - saved_bytes,
            )
            if measured.forward or measured.backward or size_bytes:
                layer.steps.append(measured)
        layer.steps = layer.steps or [Measured(steps[0].module, [], [])]
        layers.append(layer)
    layers[-1].weights += [weight for weight in trace.weights.values() if not weight.read]
    return layers

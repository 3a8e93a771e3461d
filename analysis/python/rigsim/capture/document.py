"""Makes a mode of the file from passes at two batch sizes: sizes follow the batch, and equal layers merge."""

import json
from collections import defaultdict
from typing import Any

from .layers import Layer, Measured
from .model import Amount
from .operators import Kernel, Kind

# The sizes that can depend on the batch; the rest are types, windows and flags.
FOLLOWING = {
    Kind.LINEAR: range(1, 5),
    Kind.MATMUL: range(1, 5),
    Kind.CONVOLUTION: range(2, 7),
    Kind.ATTENTION: range(1, 8),
}
LARGE_BATCH = 16  # times the example's: where a layer's working memory is taken to peak


def _amount(*terms: float) -> Amount:
    short: list[float] = [int(term) if term == int(term) else float(f"{term:.12g}") for term in terms]
    while len(short) > 1 and not short[-1]:
        short.pop()
    return short if len(short) > 1 else short[0]


def fitted(value: float, doubled: float, batch: int) -> Amount:
    """Exact at `batch`, and at twice that unless the size depends on the data."""
    if doubled <= value:
        return _amount(value)
    if doubled == 4 * value:
        return _amount(0, 0, value / batch**2)
    slope = min(value, doubled - value)
    return _amount(value - slope, slope / batch)


def _twins(layers: list[Layer], doubled: list[Layer]) -> dict[Measured, Measured]:
    """Each step's own at the doubled batch. Those in a loop over samples have none."""

    def groups(of: list[Layer]) -> dict[Any, list[Measured]]:
        grouped = defaultdict(list)
        for step in (step for layer in of for step in layer.steps):
            names = (tuple(kernel.name for kernel in kernels) for kernels in (step.forward, step.backward))
            grouped[(step.module, *names)].append(step)
        return grouped

    others = groups(doubled)
    return {
        step: twin
        for key, steps in groups(layers).items()
        if len(steps) == len(others[key])
        for step, twin in zip(steps, others[key], strict=True)
    }


def _shared_name(paths: list[str]) -> str:
    parts = zip(*(path.split(".") for path in paths), strict=True)
    return ".".join(part[0] if len(set(part)) == 1 else "*" for part in parts)


class Writer:
    """Collects the operators that a file's modes share."""

    def __init__(self, name: str, batch: int) -> None:
        self.operators: list[list[Any]] = []
        self._name, self._batch = name, batch
        self._numbers: dict[Any, int] = {}  # by kernel and twin, and by row
        self._twins: dict[Measured, Measured] = {}

    def _number(self, kernel: Kernel, twin: Kernel) -> int:
        key = kernel.kind, kernel.name, *kernel.sizes, *twin.sizes
        if key not in self._numbers:
            following = FOLLOWING.get(kernel.kind, range(len(kernel.sizes)))
            sizes = [
                fitted(size, doubled, self._batch) if i in following else int(size)
                for i, (size, doubled) in enumerate(zip(kernel.sizes, twin.sizes, strict=True))
            ]
            row = [kernel.kind.value, kernel.name, *sizes]
            self._numbers[key] = self._numbers.setdefault(json.dumps(row), len(self.operators))
            if self._numbers[key] == len(self.operators):
                self.operators.append(row)
        return self._numbers[key]

    def _step(self, step: Measured, block: str | None) -> list[Any]:
        twin = self._twins.get(step, step)
        is_inside = block is not None and f"{step.module}.".startswith(f"{block}.")
        return [
            step.module[len(block or "") :] if is_inside else step.module,
            1 if step in self._twins else _amount(0, 1 / self._batch),
            fitted(step.saved, twin.saved, self._batch),
            fitted(step.fused_saved, twin.fused_saved, self._batch),
            list(map(self._number, step.forward, twin.forward)),
            list(map(self._number, step.backward, twin.backward)),
        ]

    def _pairs(self, steps: list[Measured], figure: str) -> list[tuple[int, int]]:
        twins = self._twins
        return [
            (
                getattr(step, figure),
                getattr(twins[step], figure) if step in twins else 2 * getattr(step, figure),
            )
            for step in steps
        ]

    def _peak(self, steps: list[Measured], figure: str) -> Amount:
        pairs = self._pairs(steps, figure)
        value, doubled = max(pairs, key=lambda pair: pair[0] + (pair[1] - pair[0]) * (LARGE_BATCH - 1))
        slope = max(0, doubled - value)
        return _amount(max(0, max(pairs)[0] - slope), slope / self._batch)

    def _layer(self, layer: Layer) -> dict[str, Any]:
        trained = [weight for weight in layer.weights if weight.trained]
        parameters = sum(weight.values for weight in trained)
        in_tables = sum(weight.values for weight in trained if weight.looked_up and not weight.multiplied)
        checkpoint, doubled = map(sum, zip(*self._pairs(layer.steps, "checkpoint"), strict=True))
        return {
            "trained": parameters,
            "trained_tensors": len(trained),
            "frozen_bytes": sum(weight.size_bytes for weight in layer.weights if not weight.trained),
            "frozen_tensors": len(layer.weights) - len(trained),
            "largest_tensor": max((weight.values for weight in layer.weights), default=0),
            "looked_up": in_tables > parameters / 2,
            "checkpoint_bytes": fitted(checkpoint, doubled, self._batch),
            "steps": [self._step(step, layer.block) for step in layer.steps],
        }

    def mode(self, layers: list[Layer], doubled: list[Layer]) -> dict[str, Any]:
        self._twins = _twins(layers, doubled)
        equals: dict[str, tuple[int, dict[str, Any], list[Layer]]] = {}
        order = []
        for layer in layers:
            written = self._layer(layer)
            key = json.dumps([written, layer.block and layer.block.count(".")])
            number, _, copies = equals.setdefault(key, (len(equals), written, []))
            copies.append(layer)
            order.append(number)
        distinct = []
        for _, written, copies in equals.values():
            steps = [step for layer in copies for step in layer.steps]
            head = {
                "name": _shared_name([layer.block or self._name for layer in copies]),
                "forward_bytes": self._peak(steps, "forward_excess"),
                "backward_bytes": self._peak(steps, "backward_excess"),
            }
            distinct.append(head | written)
        return {"order": order, "layers": distinct}

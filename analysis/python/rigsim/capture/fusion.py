"""What a compiler would leave of a pass's memory traffic and saved tensors."""

from .operators import POINTWISE, PRODUCTS, Kind
from .trace import Call, Step, Trace
from .values import Storage

UNFUSED = (*PRODUCTS, Kind.SYNC, Kind.UNKNOWN)
MOST_REMADE = 4  # operators in a row that the backward pass runs again


def _is_fusible(call: Call) -> bool:
    return bool(call.kernels) and all(kernel.kind not in UNFUSED for kernel in call.kernels)


def fused_saves(trace: Trace) -> dict[Storage, Step]:
    """A pointwise result that no product needs is made again, where its sources take less room."""
    makers: dict[Storage, Call] = {}
    kept: dict[Storage, Step] = {}
    for step in trace.steps:
        for call in step.forward:
            makers.update({storage: call for storage, _ in call.writes if storage not in makers})
        if not all(map(_is_fusible, step.forward)):
            kept.update({storage: step for storage in step.saved if storage not in kept})

    def cheapest(storage: Storage, depth: int) -> set[Storage]:
        if storage in kept or storage not in trace.lives:
            return set()
        maker = makers.get(storage)
        if not (maker and depth and _is_fusible(maker) and maker.kernels[0].kind in POINTWISE):
            return {storage}
        sources = set().union(*(cheapest(source, depth - 1) for source, _ in maker.reads))
        is_random = len(maker.writes) > 1 or not maker.reads
        smaller = sum(source.size_bytes for source in sources) < storage.size_bytes
        return sources if smaller and not is_random else {storage}

    for step in trace.steps:
        for storage in step.saved:
            kept.update(dict.fromkeys(cheapest(storage, MOST_REMADE), step))
    return kept


def fuse(trace: Trace, kept: dict[Storage, Step]) -> None:
    """Sets each kernel's fused bytes. A run reads a tensor once, and writes those used beyond it."""
    forward = [call for step in trace.steps for call in step.forward]
    backward = sorted((call for step in trace.steps for call in step.backward), key=lambda call: call.tick)
    for calls in forward, backward:
        runs: list[list[Call]] = [[]]
        for call in calls:
            if _is_fusible(call):
                runs[-1].append(call)
            elif call.kernels:
                runs.append([])
        last_reads = {storage: call.tick for call in calls for storage, _ in call.reads}
        for run in runs:
            touched: set[Storage] = set()
            last_writers = {storage: call for call in run for storage, _ in call.writes}
            for call in run:
                size_bytes = sum(size for storage, size in call.reads if storage not in touched)
                for storage, size in call.writes:
                    is_needed = storage in kept or last_reads.get(storage, trace.ticks) > run[-1].tick
                    size_bytes += size if is_needed and last_writers[storage] is call else 0
                touched.update(storage for storage, _ in call.reads + call.writes)
                call.kernels[0].sizes[1] = size_bytes

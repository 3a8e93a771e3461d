"""Finds a module's blocks: the parts that FSDP would wrap, and that a checkpoint would cover."""

from collections import Counter
from typing import Any

import torch

CONTAINERS = (torch.nn.ModuleList, torch.nn.ModuleDict, torch.nn.Sequential)


def find_blocks(root: Any) -> set[str]:
    """The paths of the innermost members of containers that hold two weight matrices or more."""
    found: set[str] = set()

    def visit(module: Any, path: str, is_member: bool) -> tuple[int, bool]:
        """Gives its matrices, and whether it has a run of like blocks inside."""
        matrices = sum(weight.dim() > 1 for weight in module.parameters(recurse=False))
        # Experts are alternatives within one block.
        lists_layers = isinstance(module, CONTAINERS) and "expert" not in path.rpartition(".")[2]
        has_run = False
        members: Counter[type] = Counter()
        for name, child in module.named_children():
            own, inner_run = visit(child, f"{path}.{name}" if path else name, lists_layers)
            matrices += own
            has_run |= inner_run
            members[type(child)] += lists_layers and own >= 2 and not hasattr(child, "lora_A")
        has_run |= any(count >= 2 for count in members.values())
        if is_member and matrices >= 2 and not has_run and not isinstance(module, torch.nn.ModuleList):
            found.add(path)
        return matrices, has_run

    visit(root, "", False)
    return found

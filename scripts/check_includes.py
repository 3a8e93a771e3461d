#!/usr/bin/env python3
"""Checks that folders depend one way only, and stay small. Usage: check_includes.py [PROJECT]"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# Each part of a folder may use those before it; "." is the folder's own files. Parts that are not listed,
# here or at any other depth, must only be free of circles.
ORDER = {
    ".": "sim topologies models scenarios analysis cli tests",
    "sim": "base document engine",
    "models": ". kernels collectives spec workloads workforce parallel simulation jobs",
    "scenarios": "reader import export",
    "analysis": "run search cost answer report studies output fit calibration",
    "cli": "text arguments catalogue screens outputs commands .",
}
MOST_FILES = 25  # sources and headers in one folder
MOST_LOOSE_SOURCES = 7  # in a folder that has subfolders of code
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def includes(root: Path, file: Path) -> Iterator[tuple[str, Path]]:
    for number, line in enumerate((root / file).read_text(encoding="utf-8").splitlines(), 1):
        if match := INCLUDE.match(line):
            yield f"{file}:{number}", Path(match[1])


def parting(user: Path, used: Path) -> tuple[str, str, str]:
    """The deepest folder that holds both files, and the part of it that holds each."""
    folder = next(parent for parent in user.parents if parent in used.parents)
    first, second = ((*file.parent.relative_to(folder).parts, ".")[0] for file in (user, used))
    return str(folder), first, second


def dependency_faults(root: Path, files: list[Path]) -> Iterator[str]:
    uses: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for file in files:
        for place, header in includes(root, file):
            if ".." in header.parts:
                yield f"{place}: name the header by its path from the project's root"
            elif header.parts[0] in ORDER["."].split():
                folder, user, used = parting(file, header)
                order = ORDER.get(folder, "").split()
                if user in order and used in order[order.index(user) + 1 :]:
                    yield f"{place}: {user}/ may not use {used}/; the order is {' < '.join(order)}"
                elif user != used:
                    uses[folder][user].add(used)
    for folder, graph in uses.items():
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as circle:
            yield f"{folder}/ has a circle: {' < '.join(circle.args[1])}"


def size_faults(files: list[Path]) -> Iterator[str]:
    for folder in sorted({file.parent for file in files}):
        own = [file for file in files if file.parent == folder]
        has_subfolders = any(folder in file.parent.parents for file in files)
        if len(own) > MOST_FILES:
            yield f"{folder}/ has {len(own)} C files, over {MOST_FILES}; split it"
        if has_subfolders and sum(file.suffix == ".c" for file in own) > MOST_LOOSE_SOURCES:
            yield f"{folder}/ has more than {MOST_LOOSE_SOURCES} sources above its subfolders"


def faults(root: Path) -> list[str]:
    files = [
        path.relative_to(root) for top in ORDER["."].split() for path in sorted((root / top).rglob("*.[ch]"))
    ]
    return [*dependency_faults(root, files), *size_faults(files)]


if __name__ == "__main__":
    project = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    sys.exit("\n".join(faults(project)) or None)

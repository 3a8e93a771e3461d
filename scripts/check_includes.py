#!/usr/bin/env python3
"""Rejects an include that goes against the order of the folders. Usage: check_includes.py [PROJECT]"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ORDER = ["sim", "topologies", "models", "scenarios", "analysis", "cli", "tests"]
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def faults(root: Path) -> Iterator[str]:
    for rank, folder in enumerate(ORDER):
        for path in sorted((root / folder).rglob("*.[ch]")):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                match = INCLUDE.match(line)
                parts = match[1].split("/") if match else [""]
                place = f"{path.relative_to(root)}:{number}"
                if ".." in parts:
                    yield f"{place}: name the header by its path from the project's root"
                elif parts[0] in ORDER[rank + 1 :]:
                    yield f"{place}: {folder}/ may not use {parts[0]}/; the order is {' < '.join(ORDER)}"


if __name__ == "__main__":
    project = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent
    sys.exit("\n".join(faults(project)) or None)

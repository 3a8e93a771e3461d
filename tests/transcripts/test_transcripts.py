"""Pins what commands print. `tests/run.sh --regenerate` rewrites every transcript; read the diff afterwards.

A transcript is a .txt file of shell commands, each on a line that starts with `$ ` and followed by its
output, its standard error behind `! `, and its exit status unless that is 0. Lines that start with `## ` are
comments. The commands of one file run in order in an empty folder, which links to scenarios/.
"""

import re
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent
# The last digits of a double differ between maths libraries.
LONG_NUMBER = re.compile(r"(?<![\w.])\d+\.\d{7,}(?:e[-+]?\d+)?")


def replay(line, rigsim):
    if not line.startswith("$ "):
        return line
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", line[2:]],
        cwd=rigsim.folder,
        env=rigsim.environment,
        input="",
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    output = LONG_NUMBER.sub(lambda number: f"{float(number[0]):.8g}", done.stdout)
    errors = "".join(f"! {error}\n" for error in done.stderr.splitlines())
    return line + output + errors + (f"[exit {done.returncode}]\n" if done.returncode else "") + "\n"


@pytest.mark.parametrize("name", sorted(str(path.relative_to(FOLDER)) for path in FOLDER.rglob("*.txt")))
def test_transcript(name, rigsim, root, request):
    (rigsim.folder / "scenarios").symlink_to(root / "scenarios")
    recorded = (FOLDER / name).read_text(encoding="utf-8")
    script = [line for line in recorded.splitlines(keepends=True) if line.startswith(("$ ", "## "))]
    assert script
    replayed = "".join(replay(line, rigsim) for line in script)
    if request.config.getoption("--regenerate"):
        (FOLDER / name).write_text(replayed, encoding="utf-8")
    else:
        assert replayed == recorded

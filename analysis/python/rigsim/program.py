"""Calls the `rigsim` program.

Each function takes a scenario, as a path or a dict, and `overrides`: a dict from dotted keys to values, as
`--set` takes them. Any other keyword is a flag of the command: `model="gpt2"`, `output="run.h5"`,
`timeline_ranks=[0, 8]`, `timelines=True`.
"""

import io
import json
import os
import re
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .errors import InputError, RigsimError, RigsimWarning
from .result import FilePath, Result, read

Scenario = FilePath | Mapping[str, Any] | None
Overrides = Mapping[str, Any] | None
_BAD_INPUT = 2


def _find_program() -> str:
    named = os.environ.get("RIGSIM")
    bundled, beside_source = (
        Path(__file__).parent / path for path in ("bin/rigsim", "../../../build/rigsim")
    )
    places = [named] if named else [str(bundled), "rigsim", str(beside_source)]
    found = next(filter(None, map(shutil.which, places)), None)
    if not found:
        problem = (
            f"RIGSIM is {named}, which is not a program" if named else "the rigsim program is not on PATH"
        )
        raise RigsimError(f"{problem}; build it with ./run.sh, and set RIGSIM to the path of build/rigsim")
    return found


def _plain(value: Any) -> Any:
    """For what `json` does not know: paths, NumPy's numbers, other mappings and sequences."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable):
        return dict(value) if isinstance(value, Mapping) else list(value)
    raise TypeError(f"a scenario cannot hold a {type(value).__name__}")


def _yaml(value: Any) -> str:
    """JSON is YAML. Simple text goes without quotes, because it becomes the label of a row."""
    if isinstance(value, str) and re.fullmatch(r"\w([\w./ +-]*\w)?", value) and value.lower() != "null":
        return value
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _flag_value(value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return ",".join(map(_yaml, value))
    return _yaml(value)


def _execute(words: list[str], document: str) -> str:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [_find_program(), *words], stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8", errors="replace"
    ) as process:
        try:
            text, log = process.communicate(document)
        except BaseException:
            process.terminate()  # not kill, so that it removes its half-written files
            process.communicate()
            raise
    *warned, last = log.split("\nrigsim: ") if log.strip() else [""]
    if process.returncode == 0:
        for warning in filter(None, [*warned, last]):
            message = warning.removeprefix("rigsim: ").removeprefix("warning: ")
            warnings.warn(" ".join(message.split()), RigsimWarning, stacklevel=4)
        return text
    message = last.removeprefix("rigsim: ").strip() or f"the program ended with status {process.returncode}"
    raise InputError(message) if process.returncode == _BAD_INPUT else RigsimError(message)


def _call(words: list[str], scenario: Scenario, overrides: Overrides, flags: dict[str, Any]) -> Result:
    name = f"rigsim {words[0]}"
    output = flags.pop("output", None)
    words = [*words, *(f"--set={key}={_yaml(value)}" for key, value in (overrides or {}).items())]
    for keyword, value in flags.items():
        flag = "--" + keyword.replace("_", "-")
        if value is not None and value is not False:
            words.append(flag if value is True else f"{flag}={_flag_value(value)}")
    document = _yaml(scenario) if isinstance(scenario, Mapping) else ""
    operands = [] if scenario is None else ["-"] if isinstance(scenario, Mapping) else [_operand(scenario)]
    with tempfile.TemporaryDirectory(prefix="rigsim-") as folder:
        path = Path(folder, "result.h5") if output is None else Path(output).expanduser().absolute()
        text = _execute([*words, f"--output={path}", *operands], document)
        if output is None:
            return read(io.BytesIO(path.read_bytes()), name, text)
        return read(path, os.fspath(output), text)


def _operand(path: FilePath) -> str:
    """With a slash, it can be taken for neither a flag nor a cluster."""
    return os.path.join(os.curdir, os.path.expanduser(path))


def run(scenario: Scenario = None, *, overrides: Overrides = None, **flags: Any) -> Result:
    """Simulates one job on one cluster, with its timeline."""
    return _call(["run"], scenario, overrides, flags)


def compare(
    scenario: Scenario = None,
    *,
    clusters: Iterable[str | Mapping[str, Any]] = (),
    overrides: Overrides = None,
    **flags: Any,
) -> Result:
    """Runs one job on each of `clusters`, or of the scenario's."""
    listed = [clusters] if isinstance(clusters, str | Mapping) else clusters
    return _call(
        ["compare", *(f"--cluster={_flag_value(one)}" for one in listed)], scenario, overrides, flags
    )


def scale(
    scenario: Scenario = None,
    *,
    gpus: Iterable[int] | str | None = None,
    weak: bool = False,
    overrides: Overrides = None,
    **flags: Any,
) -> Result:
    """Runs one job on each number of `gpus`. With `weak`, the batch grows with them."""
    return _call(["scale"], scenario, overrides, {"gpus": gpus, "weak": weak, **flags})


def sweep(
    scenario: Scenario = None,
    *,
    vary: Mapping[str, Iterable[Any] | str] | None = None,
    overrides: Overrides = None,
    **flags: Any,
) -> Result:
    """Runs a grid. `vary` maps each dotted key to a list of values, or to text as `--vary` takes it."""
    varied = [f"--vary={key}={_flag_value(values)}" for key, values in (vary or {}).items()]
    return _call(["sweep", *varied], scenario, overrides, flags)


def plan(scenario: Scenario = None, *, overrides: Overrides = None, **flags: Any) -> Result:
    """Searches the parallel layouts, and gives the fastest first."""
    return _call(["plan"], scenario, overrides, flags)

"""A captured model, and its file. models/spec/captured/recording.c is the reader."""

import json
import os
import tempfile
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import RigsimError
from ..result import FilePath

FORMAT = "rigsim-captured-model"
VERSION = 1
Amount = float | list[float]  # a number, or the terms of a + b × batch + c × batch²


class CaptureError(RigsimError):
    """A module cannot be captured. `submodule` is the dotted path of the part that failed."""

    def __init__(self, message: str, submodule: str = "") -> None:
        super().__init__(message)
        self.submodule = submodule


def amount_at(amount: Amount, batch: float) -> float:
    terms = amount if isinstance(amount, list) else [amount]
    return sum(term * batch**power for power, term in enumerate(terms))


def _text(value: Any, key: str = "") -> str:
    """JSON with an operator or a step on each line, so that two files can be compared."""
    if isinstance(value, dict):
        return "{" + ",\n".join(f'"{name}":{_text(item, name)}' for name, item in value.items()) + "}"
    if key in ("operators", "layers", "steps"):
        return "[\n" + ",\n".join(map(_text, value)) + "]"
    return json.dumps(value, separators=(",", ":"))


class CapturedModel(os.PathLike[str]):
    """Goes wherever the path of a model does. Until it is saved, it lends that of a temporary file."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document
        self._path: Path | None = None

    def save(self, path: FilePath) -> None:
        """A file that is there already is replaced only by a whole one."""
        target = Path(path).resolve()
        partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
        try:
            partial.write_text(_text(self.document) + "\n", encoding="utf-8")
            partial.replace(target)
        except OSError as error:
            raise RigsimError(f"cannot write {os.fspath(path)}: {error.strerror}") from error
        finally:
            partial.unlink(missing_ok=True)
        self._path = target

    def __fspath__(self) -> str:
        if self._path is None:
            folder = tempfile.TemporaryDirectory(prefix="rigsim-")
            weakref.finalize(self, folder.cleanup)
            self.save(Path(folder.name, "model.json"))
        return str(self._path)

    def __getstate__(self) -> dict[str, Any]:
        """A copy may outlive the temporary file."""
        return {"document": self.document, "_path": None}

    @property
    def parameters(self) -> int:
        return int(self.document["parameters"])

    @property
    def trained_parameters(self) -> int:
        return sum(layer["trained"] for layer in self._layers())

    @property
    def unknown_operators(self) -> list[str]:
        """Those that are costed by their bytes alone."""
        return sorted({row[1] for row in self.document["operators"] if row[0] == "unknown"})

    def saved_bytes(self, batch: int, mode: str | None = None) -> float:
        """What a forward pass keeps for the backward one, without weights and autocast's copies of them."""
        steps = (step for layer in self._layers(mode) for step in layer["steps"])
        return sum(amount_at(step[1], batch) * amount_at(step[2], batch) for step in steps)

    def _layers(self, mode: str | None = None) -> Iterator[dict[str, Any]]:
        recorded = self.document["modes"][mode or self.document["own_mode"]]
        return (recorded["layers"][index] for index in recorded["order"])

    def __repr__(self) -> str:
        return (
            f"<captured {self.document['name']}: {self.parameters:,} parameters, "
            f"{self.trained_parameters:,} trained; {self.document['sample']['inputs']}>"
        )

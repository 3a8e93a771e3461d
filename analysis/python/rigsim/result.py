"""Reads the HDF5 files that `rigsim -o` writes."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import IO, Any

import h5py
import numpy as np
import pandas as pd

from .errors import RigsimError

FORMAT_VERSION = 1
FilePath = str | os.PathLike[str]
_FLAGS = {"fits", "recorded"}


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """h5py reports damage as whatever exception the first broken structure suggests."""
    try:
        yield
    except (KeyError, OSError, RuntimeError, ValueError) as error:
        if isinstance(error, RigsimError):
            raise
        raise RigsimError(f"{name} is damaged: {error}") from None


def _read_column(dataset: h5py.Dataset) -> Any:
    if h5py.check_string_dtype(dataset.dtype):
        return dataset.asstr()[()]
    values = dataset[()]
    if "labels" in dataset.attrs:
        return pd.Categorical.from_codes(values, pd.Index(dataset.attrs["labels"]))
    return values.astype(bool) if dataset.name.rsplit("/", 1)[1] in _FLAGS else values


def _read_table(group: h5py.Group, scale: str, names: list[str] | None = None) -> pd.DataFrame:
    with _reading(group.file.filename):
        names = names or [name for name in group if name != scale]
        frame = pd.DataFrame({name: _read_column(group[name]) for name in names}, copy=False)
    frame.index.name = scale
    frame.attrs["units"] = {
        name: group[name].attrs["units"] for name in names if "units" in group[name].attrs
    }
    return frame


class Result:
    """One run, or a study of several: what `compare`, `scale`, `sweep` and `plan` give.

    Each table is read when it is first used, and has the units of its columns in `attrs["units"]`.
    """

    def __init__(self, group: h5py.Group, name: str, text: str = "") -> None:
        """Use `rigsim.open`, `rigsim.run` and the like."""
        self._group = group
        self._name = name
        self.text = text
        """What the program printed; empty for a file that was opened."""

    def __enter__(self) -> Result:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file. Tables that have been read stay usable."""
        if self._group:
            self._group.file.close()

    def __repr__(self) -> str:
        return f"<rigsim.Result of {self._name}>"

    def __str__(self) -> str:
        return self.text or repr(self)

    def _part(self, path: str) -> Any:
        if not self._group:
            raise RigsimError(f"{self._name} has been closed")
        with _reading(self._name):
            if path in self._group:
                return self._group[path]
        if "results" not in self._group:
            raise RigsimError(f"{self._name} is a single run; use compare, scale, sweep or plan for a table")
        if "timelines" not in self._group:
            raise RigsimError(f"{self._name} has no timelines; run it with --timelines (timelines=True)")
        raise RigsimError(f"{self._name} holds several runs; choose one with .point(row)")

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        summary: dict[str, Any] = json.loads(self._part("summary")[()])
        return summary

    @property
    def is_study(self) -> bool:
        return "results" in self.summary

    @property
    def scenario(self) -> dict[str, Any]:
        """A run's resolved scenario. `rigsim.run` gives the same answer for it."""
        if self.is_study:
            raise RigsimError(f"{self._name} holds several runs; see summary['results'][row]['scenario']")
        scenario: dict[str, Any] = self.summary["scenario"]
        return scenario

    @cached_property
    def steps(self) -> pd.DataFrame:
        """A row for each recorded step."""
        self._part("step_time_s")
        return _read_table(self._group, "step", ["step_start_s", "step_time_s"])

    @cached_property
    def timeline(self) -> pd.DataFrame:
        """A row for each kernel, transfer and wait."""
        return _read_table(self._part("timeline"), "row")

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Each rank's node and place in the layout, and the simulated rank that stands for it."""
        return _read_table(self._part("ranks"), "rank")

    @cached_property
    def memory(self) -> pd.DataFrame:
        """A row for each change in a rank's live tensors."""
        return _read_table(self._part("memory"), "row")

    @cached_property
    def links(self) -> pd.DataFrame:
        """A row for each link and bin of time."""
        group = self._part("links")
        links = _read_table(group, "link", ["name", "kind", "count", "capacity_bytes_per_s"])
        bins = _read_table(group, "bin", ["time_s", "duration_s"])
        links = links.astype({"name": "category", "kind": "category"}).reset_index()
        frame = links.merge(bins, how="cross")
        for name in ("utilisation", "bytes"):
            frame[name] = np.ravel(group[name][()])
        frame.attrs["units"] = {
            name: data.attrs["units"] for name, data in group.items() if "units" in data.attrs
        }
        return frame

    @cached_property
    def results(self) -> pd.DataFrame:
        """A study's table: a row for each point."""
        return _read_table(self._part("results"), "row")

    @cached_property
    def categories(self) -> pd.DataFrame:
        """The kinds of work by name, each with its colour and a description."""
        return _read_table(self._part("/categories"), "code").set_index("name")

    @cached_property
    def phases(self) -> pd.DataFrame:
        """The phases by name, each with the colour of computing in it."""
        return _read_table(self._part("/phases"), "code").set_index("name")

    def point(self, row: int | str) -> Result:
        """The run behind a row of `results`, by number or label. The study must have its timelines."""
        labels = list(self.results["label"])
        if isinstance(row, str) and row not in labels:
            raise KeyError(f"no row is labelled {row!r}; the labels are {labels}")
        number = labels.index(row) if isinstance(row, str) else range(len(labels))[row]
        timelines = self._part("timelines")
        if str(number) not in timelines:
            raise RigsimError(f"{labels[number]} has no answer: {self.results['reason'][number]}")
        return Result(timelines[str(number)], labels[number])


def _check(file: h5py.File, name: str) -> None:
    with _reading(name):
        if str(file.attrs.get("format")) != "rigsim":
            raise RigsimError(f"{name} was not written by rigsim")
        version = file.attrs["format_version"]
        if version > FORMAT_VERSION:
            raise RigsimError(f"{name} has format version {version}; upgrade this package to read it")
        # It is written last, so a copy that broke off has lost it.
        json.loads(file["summary"][()])


def read(source: FilePath | IO[bytes], name: str, text: str = "") -> Result:
    try:
        file = h5py.File(source, "r")
    except OSError as error:
        if error.errno:
            raise OSError(error.errno, os.strerror(error.errno), name) from None
        raise RigsimError(f"{name} is not a whole HDF5 file: {error}") from None
    result = Result(file, name, text)
    try:
        _check(file, name)
    except RigsimError:
        result.close()
        raise
    return result


def open(path: FilePath) -> Result:
    """Opens a file that `rigsim -o` wrote. The program can replace the file while it is open."""
    return read(os.path.expanduser(path), os.fspath(path))

"""Tables from a Python program: data frames, dictionaries of columns, arrays and lists of rows.

They are read as their CSV file would be. No library of frames is imported: a frame is whatever
has `columns`, each of which NumPy can read.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import Note, StudioError
from mlstudio.core.data import formulas
from mlstudio.core.data.dataset import EPOCH, Column, Dataset
from mlstudio.core.data.matching import paired_names
from mlstudio.core.files.assembly import assemble, distinct_names
from mlstudio.core.files.reading import Chunk, DetectedFormat, ReadOptions
from mlstudio.core.files.spelling import MISSING, tidy
from mlstudio.core.scene.from_arrays import (
    check_size,
    one_for_each,
    plain_names,
    target_name,
    unmasked,
)

_HEAD = 60  # rows that go in as text, since a file's first rows tell its decimal mark
_EXACT = 10**15  # a longer whole number may lose digits as a float


class GivenColumn(NamedTuple):
    """One column as the program gave it."""

    name: str
    values: np.ndarray  # of any type


def is_named(table: object) -> bool:
    """Whether its columns have names of their own."""
    return _names(table) is not None


def _names(table: Any) -> list[object] | None:
    if isinstance(table, Mapping) or hasattr(table, "columns"):
        return list(table if isinstance(table, Mapping) else table.columns)
    if isinstance(table, list | tuple) and all(isinstance(row, Mapping) for row in table):
        return list(dict.fromkeys(name for row in table for name in row)) or None
    return list(getattr(getattr(table, "dtype", None), "names", None) or ()) or None


def fields_of(table: Any) -> list[GivenColumn]:
    misshapen = StudioError(
        _("X must be a table of numbers or words, whose rows are equally long.")
    )
    names: Sequence[object] | None = _names(table)
    try:
        if names is None:
            matrix = values_of(table)
            columns: list[Any] = [matrix] if matrix.ndim == 1 else list(matrix.T)
            names = plain_names(len(columns))
        elif isinstance(table, list | tuple):
            columns = [[row.get(name) for row in table] for name in names]
        elif hasattr(table, "items"):  # in pandas, two columns may have the same name
            columns = [column for _name, column in table.items()]
        else:
            columns = [table[name] for name in names]
        fields = [
            GivenColumn(tidy(str(n)), values_of(c)) for n, c in zip(names, columns, strict=True)
        ]
    except ValueError:
        raise misshapen from None
    nested = any(
        hasattr(v, "__len__") and not isinstance(v, str | bytes)
        for f in fields
        for v in f.values[:1]
    )
    if nested or len({len(field.values) for field in fields}) != 1:
        raise misshapen
    return fields


def values_of(column: Any) -> np.ndarray:
    """As an array. A single value makes a column of one row."""
    kind = getattr(getattr(column, "dtype", None), "kind", "")
    if kind == "M":  # with a time zone they would be slow objects
        return np.atleast_1d(np.asarray(column, dtype="datetime64[us]"))
    if kind == "m":
        column = np.asarray(column, dtype="timedelta64[us]").astype(object)
    plain = isinstance(column, list | tuple)  # NumPy would make True a 1, and 1 a word
    values = np.atleast_1d(np.asarray(unmasked(column), dtype=object if plain else None))
    if plain and set(map(type, values.flat)) <= {int, float}:
        return np.array(column)
    if values.ndim == 1 and any(isinstance(value, timedelta) for value in values[:_HEAD]):
        # Always in days: in a file the unit would depend on whether each is a whole number of them.
        texts = (f"{v / timedelta(1):.15g} days" if isinstance(v, timedelta) else v for v in values)
        return np.fromiter(texts, object)
    return values


def with_target_field(fields: list[GivenColumn], y: Any) -> tuple[list[GivenColumn], str]:
    """With y last, unless it is one of the columns already; and its name."""
    values = one_for_each(values_of(y), len(fields[0].values))
    name, taken = target_name(y, ()), dict(fields)
    if name in taken and _texts(taken[name]) == _texts(values):
        return fields, name
    name = target_name(y, taken)
    return [*fields, GivenColumn(name, values)], name


def read_fields(fields: Sequence[GivenColumn], like: Dataset | None = None) -> Dataset:
    reading = DetectedFormat(ReadOptions(like=like), separator=",", header=True)
    reading.names = [field.name for field in fields]
    return assemble(reading, _chunks([_cells(field.values) for field in fields]))


def renamed(fields: Sequence[GivenColumn]) -> list[GivenColumn]:
    """A blank or a repeated name changes as it does in `read_fields`."""
    names = distinct_names([field.name for field in fields], DetectedFormat(ReadOptions()))
    return [field._replace(name=name) for field, name in zip(fields, names, strict=True)]


def fields_like(fields: Sequence[GivenColumn], data: Dataset) -> Dataset:
    """Other rows for a model of `data`. Their columns' kinds are known, so nothing is guessed."""
    own, columns, notes = {column.name: column for column in data.columns}, [], list[Note]()
    needed = {
        root
        for name in own
        if data.role(name) != "ignored"
        for root in formulas.roots(data.columns, own[name])
    }
    pairs = paired_names(list(own), [field.name for field in fields])
    for name, values in fields:
        like, kind = own.get(pairs.get(name, "")), values.dtype.kind
        if like is None or like.name not in needed:
            column = Column(name, values=np.full(len(values), np.nan))
        elif kind == "M":
            days = (values - np.datetime64(EPOCH)) / np.timedelta64(1, "D")
            column = Column(name, time=True, values=days)
        elif like.levels is not None and kind != "f":
            column = _words(name, values, like.levels)
        elif kind in "iufb" and not like.time:
            column = Column(name, values=values.astype(float, copy=False))
            check_size(name, column.values)
        else:
            read = read_fields([GivenColumn(name, values)], Dataset.of((like,), None, ()))
            column = read.columns[0]
            notes += (note for note in read.notes if note.code == "stray-word")
        columns.append(column)
    return replace(Dataset.of(tuple(columns), None, ()), title="X", notes=tuple(notes))


def _words(name: str, values: np.ndarray, known: Sequence[str]) -> Column:
    places: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, _texts(values)), float, len(values))
    words = Column(name, tuple(map(tidy, places)), values=codes)
    gaps = MISSING.difference(known)
    return words.with_levels([w for w in dict.fromkeys(words.levels or ()) if w not in gaps])


def _texts(values: np.ndarray) -> list[str]:
    return ["" if value is None else str(value) for value in values.tolist()]


def _cells(values: np.ndarray) -> Floats | list[str]:
    kind = values.dtype.kind
    if kind == "f" or (kind in "iu" and np.abs(values).max(initial=0) < _EXACT):
        return values.astype(float)
    return np.datetime_as_string(values).tolist() if kind == "M" else _texts(values)


def _chunks(columns: list[Floats | list[str]]) -> Iterator[Chunk]:
    lines = range(2, len(columns[0]) + 2)  # as in a file, whose first line has the names
    heads = [
        [repr(number).removesuffix(".0") for number in cells[:_HEAD].tolist()]
        if isinstance(cells, np.ndarray)
        else cells[:_HEAD]
        for cells in columns
    ]
    yield Chunk(lines[:_HEAD], heads)
    yield Chunk(lines[_HEAD:], [cells[_HEAD:] for cells in columns])

"""Tables that share columns, as a scene and its pins do, in a file that holds each column once.

The tables are numbered from 0 as they are written, each before its test set. Where a list would
repeat an earlier table's, that table's number stands in its place.
"""

from dataclasses import replace

import numpy as np
from msgspec import Raw, structs

from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.derived import MAX_DERIVED
from mlstudio.core.data.formulas import recomputed
from mlstudio.core.files.limits import MAX_CELLS, MAX_ROWS
from mlstudio.core.files.saved_data import (
    SavedColumn,
    SavedData,
    require,
    restored_data,
    saved_data,
)
from mlstudio.core.scene.report import MAX_PINNED_CELLS

_OF_ROWS = ("ids", "strata")


class TableSaver:
    def __init__(self) -> None:
        self._count = 0
        self._first: dict[Column | bytes, int] = {}  # the table that each was written with

    def saved(self, data: Dataset) -> SavedData:
        """A table and its test set are read together, so neither may refer to the other."""
        return self._saved(data, dict(self._first))

    def _saved(self, data: Dataset, earlier: dict[Column | bytes, int]) -> SavedData:
        number, self._count = self._count, self._count + 1
        # Generated points are few, and `restored_data` checks them against their generator.
        known = set() if data.origin else {c for c in data.columns if c in earlier}
        spared = tuple(
            Column(c.name, values=c.values[:0]) if c in known and c.name != data.target else c
            for c in data.columns
        )
        saved = saved_data(replace(data, columns=spared, test_set=None))
        columns = tuple(
            SavedColumn(name=c.name, values=Raw(b"%d" % earlier[c])) if c in known else entry
            for c, entry in zip(data.columns, saved.columns, strict=True)
        )
        self._first = dict.fromkeys(data.columns, number) | self._first
        lists = {}
        for key in _OF_ROWS:
            text = key.encode() + bytes(getattr(saved, key))
            self._first.setdefault(text, number)
            if text in earlier and not text.endswith(b"null"):
                lists[key] = Raw(b"%d" % earlier[text])
        test_set = None if data.test_set is None else self._saved(data.test_set, earlier)
        return structs.replace(saved, columns=columns, test_set=test_set, **lists)


class TableRestorer:
    def __init__(self) -> None:
        self._saved: list[SavedData] = []
        self._columns: list[dict[str, tuple[SavedColumn, Column]]] = []
        self._tables: list[Dataset] = []
        self._room = 4 * MAX_CELLS + MAX_PINNED_CELLS

    def restored(self, saved: SavedData) -> Dataset:
        require(saved.test_set is None or saved.test_set.test_set is None, "test_set")
        return self._completed(saved, restored_data(self._new_part(saved)))

    def _new_part(self, saved: SavedData) -> SavedData:
        """All that has not been read yet, with the target, by which the rest is checked."""
        shared = self._shared(saved)
        own = [column for column in saved.columns if column.name not in shared]
        self._room -= sum(bytes(column.values).count(b",") for column in own)
        require(self._room >= 0, "columns")
        part = saved
        if shared:
            again, column = shared.get(saved.target or "") or next(iter(shared.values()))
            require(saved.origin is None and len(column.values) <= 2 * MAX_ROWS, "columns")
            columns = tuple(structs.replace(c, formula="") for c in (*own, again))
            part = structs.replace(saved, columns=columns, features=())
        lists = {
            key: getattr(self._saved[number], key)
            for key in _OF_ROWS
            if (number := self._number(getattr(saved, key), key)) is not None
        }
        for key, raw in lists.items():
            require(bytes(raw).count(b",") <= 2 * MAX_ROWS, key)
        test_set = self._new_part(saved.test_set) if saved.test_set else None
        return structs.replace(part, test_set=test_set, **lists)

    def _completed(self, saved: SavedData, part: Dataset) -> Dataset:
        columns, read = part.columns, {column.name: column for column in part.columns}
        if shared := {name: column for name, (_saved, column) in self._shared(saved).items()}:
            require(len(shared | read) == len(saved.columns), "columns")
            require(sum(bool(c.formula) for c in saved.columns) <= MAX_DERIVED, "formula")
            require(all(len(column.values) == len(part) for column in shared.values()), "columns")
            usable = set(saved.features) & (shared | read).keys() - {saved.target}
            require(len(usable) == len(saved.features), "features")
            listed = (
                shared.get(c.name) or replace(read[c.name], formula=c.formula)
                for c in saved.columns
            )
            columns = tuple(shared.get(c.name, c) for c in recomputed(tuple(listed)))
        # Equal lists of rows are one list in memory too.
        ids = next((t.ids for t in self._tables if np.array_equal(t.ids, part.ids)), part.ids)
        strata = (t.strata for t in self._tables if np.array_equal(t.strata, part.strata))
        data = replace(part, columns=columns, features=saved.features)
        data = replace(data, ids=ids, strata=next(strata, part.strata))
        self._saved.append(saved)
        self._columns.append({c.name: (s, c) for s, c in zip(saved.columns, columns, strict=True)})
        self._tables.append(data)
        if saved.test_set and part.test_set is not None:
            return replace(data, test_set=self._completed(saved.test_set, part.test_set))
        return data

    def _shared(self, saved: SavedData) -> dict[str, tuple[SavedColumn, Column]]:
        """Those of its columns that were read with an earlier table."""
        found = {}
        for column in saved.columns:
            if (number := self._number(column.values, "values")) is not None:
                require(column.name in self._columns[number], "values")
                found[column.name] = self._columns[number][column.name]
        return found

    def _number(self, raw: Raw, key: str) -> int | None:
        """Of the earlier table that `raw` names, if it names one."""
        if len(raw) > 3 or not bytes(raw).isdigit():
            return None
        require(int(bytes(raw)) < len(self._tables), key)
        return int(bytes(raw))

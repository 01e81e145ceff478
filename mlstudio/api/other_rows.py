"""Rows to predict or to test on, as a table in the training table's terms."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from mlstudio.api.inputs import Given, is_path
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data import bundled
from mlstudio.core.data.dataset import Dataset
from mlstudio.core.files.frames import (
    GivenColumn,
    fields_like,
    fields_of,
    is_named,
    renamed,
    values_of,
)
from mlstudio.core.files.second_table import read_like
from mlstudio.core.scene.from_arrays import one_for_each


def new_rows(X: Any, data: Dataset, given: Given) -> Dataset:
    if is_path(X):
        return _file(X, data)
    return fields_like([f for f in _fields(X, data, given) if f.name != data.target], data)


def test_rows(test: Any, data: Dataset, given: Given) -> Dataset:
    """From a table that has the target's column, or from a pair (X, y)."""
    X, y = test if isinstance(test, tuple) and len(test) == 2 else (test, None)
    if is_path(X) and y is None:
        return _file(X, data)
    fields = _fields(X, data, given)
    if y is not None:
        values = dict(fields).get(y) if isinstance(y, str) else None
        values = one_for_each(values_of(y if values is None else values), len(fields[0].values))
        fields = [
            *(f for f in fields if f.name != data.target),
            GivenColumn(str(data.target), values),
        ]
    return fields_like(fields, data)


def _file(path: Any, data: Dataset) -> Dataset:
    return bundled.load(path) if bundled.is_bundled(path) else read_like(Path(path), data)


def _fields(X: Any, data: Dataset, given: Given) -> list[GivenColumn]:
    """Named as in `data`. Where either side has no names, columns match by their places."""
    if hasattr(X, "iloc") and X.ndim == 1 and any(name in X.index for name in data.features):
        X = X.to_dict()  # one row of a pandas frame
    fields = fields_of(X)
    if given.named and is_named(X):
        return renamed(fields)
    orders, columns = list(_orders(data, given)), [field.values for field in fields]
    widths = list(map(len, orders))
    if len(columns) == 1 and 1 not in widths and np.ndim(X) == 1:  # a single row
        columns = list(columns[0][:, None])
    if len(columns) not in widths:
        text = _(
            "The number of columns is {count}, but the model needs {width}: {names}.",
            count=len(columns) if np.ndim(X) > 1 else 1,
            width=widths[0],
            names=", ".join(orders[0][:20]),
        )
        raise StudioError(text)
    return list(map(GivenColumn, orders[widths.index(len(columns))], columns))


def _orders(data: Dataset, given: Given) -> Iterator[list[str]]:
    """What columns without names may be: as X was given, the features alone, or the whole table."""
    names = [column.name for column in data.columns if not column.formula]
    yield [name for name in names if name != data.target]
    yield [name for name in data.features if name in names]
    if given.whole:
        yield names

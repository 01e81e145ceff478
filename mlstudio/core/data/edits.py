"""Edits to a table. Each returns a new one that shares the columns it did not touch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mlstudio.core.base.arrays import Ints, fractional
from mlstudio.core.base.i18n import _
from mlstudio.core.base.notes import StudioError
from mlstudio.core.data.dataset import MAX_CLASSES, Column, Dataset
from mlstudio.core.data.formulas import recomputed


def add_rows(data: Dataset, values: Mapping[str, ArrayLike]) -> Dataset:
    """New rows with `values` by column name. Their other cells are missing."""
    count = max(np.size(value) for value in values.values())
    columns = tuple(
        replace(c, values=np.append(c.values, np.full(count, values.get(c.name, np.nan))))
        for c in data.columns
    )
    ids = np.append(data.ids, len(data.strata) + np.arange(count))
    grown = replace(data, columns=recomputed(columns), ids=ids, edited=True)
    return replace(grown, strata=np.append(data.strata, grown.classes()[len(data) :]))


def set_cells(data: Dataset, ids: Ints, values: Mapping[str, ArrayLike]) -> Dataset:
    """Move or relabel the rows `ids`."""
    rows = data.rows(ids)

    def changed(column: Column) -> Column:
        cells = column.values.copy()
        cells[rows] = values[column.name]
        return replace(column, values=cells)

    columns = tuple(changed(c) if c.name in values else c for c in data.columns)
    return replace(data, columns=recomputed(columns, values), edited=True)


def erase_rows(data: Dataset, ids: Ints) -> Dataset:
    gone = data.rows(ids)
    if not len(gone):
        return data
    columns = tuple(replace(c, values=np.delete(c.values, gone)) for c in data.columns)
    return replace(data, columns=columns, ids=np.delete(data.ids, gone), edited=True)


def replace_column(data: Dataset, column: Column) -> Dataset:
    """Put `column` in the place of the one with its name."""
    columns = tuple(column if c.name == column.name else c for c in data.columns)
    return replace(data, columns=recomputed(columns, [column.name]))


def add_class(data: Dataset) -> Dataset:
    """An empty class, named with the first free letter."""
    assert data.target is not None and data.labels is not None
    name = next(c for c in map(chr, range(ord("A"), ord("A") + 99)) if c not in data.labels)
    return replace_column(data, replace(data.column(data.target), levels=(*data.labels, name)))


def with_target_kind(data: Dataset, classes: bool) -> Dataset:
    """Read a target of numbers as classes, or one of classes as the numbers that they spell."""
    if data.target is None:
        raise StudioError(_("This model needs a target column, and none is chosen."))
    column = data.column(data.target)
    if classes != (column.levels is not None):
        values = column.values
        column = column.as_categories() if classes else column.as_numbers()
        if len(column.levels or ()) > max(2, len(data) / 2) and fractional(values):
            text = _(
                "“{name}” holds measurements, not classes. Choose another target, or a regression "
                "model.",
                name=column.name,
            )
            raise StudioError(text)
        data = replace(replace_column(data, column), origin=None, positive=None).redealt()
    if len(column.levels or ()) > MAX_CLASSES:
        words = {"name": column.name, "count": len(column.levels or ()), "limit": MAX_CLASSES}
        raise StudioError(
            _("“{name}” has {count} different values; a classifier takes at most {limit}.", **words)
        )
    return data


def with_roles(data: Dataset, target: str | None, features: Sequence[str]) -> Dataset:
    """Choose what to predict, and from what."""
    for name in features if target is None else (*features, target):
        data.column(name)  # which refuses an unknown one
    chosen = tuple(name for name in dict.fromkeys(features) if name != target)
    if (target, chosen) == (data.target, data.features):
        return data
    # The generator's truth is about its own target and attributes.
    changed = replace(data, target=target, features=chosen, origin=None)
    return changed if target == data.target else replace(changed, positive=None).redealt()


def with_positive(data: Dataset, label: str) -> Dataset:
    if data.labels is None:
        raise StudioError(_("These data have no classes, so none can be the positive one."))
    return replace(data, positive=data.labels[data.class_named(label)])

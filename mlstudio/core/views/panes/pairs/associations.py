"""How closely two columns go together, on the rows that have a value in both.

two columns of numbers   Pearson's r, from −1 to 1
numbers and categories   the correlation ratio η = √(variance between categories / variance)
two of categories        Cramér's V = √(χ² / (m (k − 1))), where k is the fewer categories
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, Mask, Targets
from mlstudio.core.data.dataset import Column


class Association(NamedTuple):
    symbol: str  # r, η or V
    value: float  # NaN if either column is constant on those rows
    rows: int

    @property
    def strength(self) -> float:
        return 0.0 if math.isnan(self.value) else abs(self.value)


@dataclass(frozen=True, eq=False)
class Variable:
    """A column, which keeps what many of its pairs have in common."""

    column: Column

    @cached_property
    def known(self) -> Mask:
        return ~np.isnan(self.column.values)

    def on(self, rows: Ints) -> Targets:
        """Its values on some of its known rows, ready to be compared."""
        return self._whole if len(rows) == len(self._whole) else self._prepared(rows)

    @cached_property
    def _whole(self) -> Targets:
        return self._prepared(self.known)

    def _prepared(self, rows: Ints | Mask) -> Targets:
        """Categories' numbers, or else deviations from the mean whose squares sum to 1."""
        values = self.column.values[rows]
        if self.column.levels is not None:
            return values.astype(int)
        values -= values[0]  # so that a constant column becomes exactly 0
        values -= values.mean()
        length = math.sqrt(values @ values)
        values *= 1 / length if length else np.nan
        return values


def association(first: Variable, second: Variable) -> Association:
    first, second = sorted((first, second), key=lambda each: each.column.levels is None)
    worded = sum(each.column.levels is not None for each in (first, second))
    rows = np.flatnonzero(first.known & second.known)
    count, symbol = len(rows), "rηV"[worded]
    if count < 2:
        return Association(symbol, math.nan, count)
    measure = (np.dot, _correlation_ratio, _cramers_v)[worded]
    value = float(measure(first.on(rows), second.on(rows)))
    return Association(symbol, math.copysign(1, value) if abs(value) > 1 else value, count)


def _correlation_ratio(categories: Ints, deviations: Floats) -> float:
    counts, sums = np.bincount(categories), np.bincount(categories, deviations)
    met = counts > 0
    return math.sqrt((sums[met] ** 2 / counts[met]).sum()) if met.sum() > 1 else math.nan


def _cramers_v(first: Ints, second: Ints) -> float:
    shape = first.max() + 1, second.max() + 1
    table = np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return math.nan
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(first)
    chi2 = ((table - expected) ** 2 / expected).sum()
    return math.sqrt(chi2 / (len(first) * (min(table.shape) - 1)))

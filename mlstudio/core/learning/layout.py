"""Where each row sits on the canvas, and which attributes each place on the canvas stands for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlstudio.core.base.arrays import Box, Floats, Ints, distinct, fractional
from mlstudio.core.base.blocks import Axis
from mlstudio.core.base.stacks import stack_numbers
from mlstudio.core.data.dataset import SECONDS_A_DAY, Column, Dataset
from mlstudio.core.data.formulas import derived_like, roots, sources
from mlstudio.core.data.generators import truth_of
from mlstudio.core.learning.features import typical_values

EMPTY_BOX = (-4.0, 4.0, -3.0, 3.0)
# Rows are crowded where they share few places, well apart, and many lie at one of them.
_FEW_PLACES, _CROWD = 100, 20
_LEAST_GAP = 0.04  # between places, as a share of the axis


@dataclass(frozen=True, eq=False)
class Layout:
    """The place p stands for the attributes `base + p @ directions`."""

    data: Dataset
    points: Floats  # (rows, 2); NaN for a row that lacks a plotted value
    x: Axis
    y: Axis
    columns: tuple[Column, ...]  # the two that are plotted; none in a projection
    base: Floats  # (d,)
    directions: Floats  # (2, d)
    standardized: bool = False  # it is PCA's view of the standardised attributes

    @cached_property
    def stacks(self) -> Ints | None:
        """Each row's stack, or −1 where it is alone. None if no two rows share a place."""
        return stack_numbers(self.points)

    @cached_property
    def crowded(self) -> bool:
        return is_crowded(self.points, self.stacks)

    @cached_property
    def undrawn(self) -> int:
        """How many rows lack a plotted value."""
        x, y = self.points.T
        return int(np.count_nonzero(np.isnan(x) | np.isnan(y)))

    @cached_property
    def equal(self) -> bool:
        """Whether both axes are to have one scale, so that right angles look right."""
        if not self.columns:
            return True
        if self.data.task.predicts_numbers or any(c.levels or c.time for c in self.columns):
            return False
        if not self.data.title:
            return True
        left, right, bottom, top = self.extent()
        return 1 / 3 < (right - left) / (top - bottom) < 3

    @property
    def usual(self) -> bool:
        """Whether the axes are the ones that the studio would choose."""
        return [column.name for column in self.columns] == usual_axes(self.data)

    @property
    def hidden(self) -> list[str]:
        """The attributes that the model uses and the canvas holds at a typical value."""
        shown = np.abs(self.directions).sum(axis=0)
        return [name for name, seen in zip(self.data.features, shown, strict=True) if not seen]

    @property
    def held(self) -> list[str]:
        """For the hidden attributes, the columns that really stay at a typical value."""
        moving = {column.name: column for column in self.following}
        behind = (roots(self.data.columns, moving[n]) if n in moving else {n} for n in self.hidden)
        names = dict.fromkeys(name for found in behind for name in sorted(found))
        return [name for name in names if name not in [c.name for c in self.columns]]

    @cached_property
    def following(self) -> list[Column]:
        """The derived columns that are not plotted, but change with the place on the canvas."""
        plotted = {column.name for column in self.columns}
        moving, found = set(plotted), []
        for column in self.data.columns:
            if column.formula and column.name not in plotted and sources(column.formula) & moving:
                moving.add(column.name)
                found.append(column)
        return found if (moving - plotted) & set(self.data.features) else []

    @cached_property
    def _typical(self) -> dict[str, Column]:
        """One typical cell of each column that the `following` ones read."""
        read = [self.data.column(name) for c in self.following for name in sources(c.formula)]
        return {c.name: replace(c, values=typical_values(c.values[:, None], (c,))) for c in read}

    def locate(self, ids: Ints) -> Floats:
        return self.points[self.data.rows(ids)]

    def stacked_with(self, row: int) -> Ints:
        """The rows at the same place as `row`, which is one of them."""
        if self.stacks is None or self.stacks[row] < 0:
            return np.array([row])
        return np.flatnonzero(self.stacks == self.stacks[row])

    def attributes(self, points: Floats) -> Floats:
        X = (self.directions.T @ points.T + self.base[:, None]).T
        for column in self.columns:
            if column.levels and column.name in self.data.features:
                j = self.data.features.index(column.name)
                X[:, j] = _snapped(column, X[:, j])
        if self.following:
            known = dict(self._typical)
            for column, values in zip(self.columns, points.T, strict=True):
                cells = _snapped(column, values) if column.levels else values
                known[column.name] = replace(column, values=cells)
            for column in self.following:
                known[column.name] = derived_like(column, known)
                if column.name in self.data.features:
                    cells = known[column.name].values
                    unseen = cells >= (len(column.levels) if column.levels else np.inf)
                    X[:, self.data.features.index(column.name)] = np.where(unseen, np.nan, cells)
        return X

    def cells(self, points: Floats) -> dict[str, Floats]:
        """The values, by column, of rows that are put at `points`."""
        return {c.name: _snapped(c, points[:, k]) for k, c in enumerate(self.columns)}

    def extent(self) -> Box:
        """A box that holds every point with some room to spare, and never has zero width."""
        known = self.points[~np.isnan(self.points).any(axis=1)] if self.undrawn else self.points
        if self.data.origin and self.usual:
            known = np.vstack([known, np.reshape(truth_of(self.data.origin).box(2), (2, 2)).T])
        if not len(known):
            return EMPTY_BOX
        low, high = known.min(axis=0), known.max(axis=0)
        flat = np.maximum(np.abs(high) / 10, (high - low).max() / 2 or 1)
        share = 0.16 if self.crowded else 0.08  # large stacks need more room than points
        pad = np.where(high > low, share * (high - low), flat)
        (left, bottom), (right, top) = (low - pad).tolist(), (high + pad).tolist()
        if self.x.names:
            left, right = -0.6, len(self.x.names) - 0.4
        if self.y.names:
            bottom, top = -0.6, len(self.y.names) - 0.4
            if self.crowded:  # or the stacks would cover the words
                left -= 0.08 * (right - left)
        return left, right, bottom, top


def usual_axes(data: Dataset) -> list[str]:
    """Numbers before words, and a regression's target up the side."""
    features = sorted(data.features, key=lambda name: data.column(name).levels is not None)
    if data.task.predicts_numbers:
        features = features[:1]
    spare = [name for name in (data.target, *(c.name for c in data.columns)) if name is not None]
    return [*features, *spare, *spare][:2]


def _snapped(column: Column, values: Floats) -> Floats:
    if column.time:  # to the day, unless the column has times of day
        ticks = SECONDS_A_DAY if fractional(column.values) else 1
        return np.round(values * ticks) / ticks
    if column.levels is None:
        return values
    last = len(column.levels) - 1 if column.levels else np.nan  # no words, so nothing to stand for
    return np.minimum(np.maximum(np.round(values), 0), last)


def is_crowded(points: Floats, numbers: Ints | None) -> bool:
    """Whether the rows are better counted, place by place, than spread out."""
    if numbers is None:
        return False
    counts = np.bincount(numbers[numbers >= 0])
    alone = np.count_nonzero((numbers < 0) & ~np.isnan(points[:, 0] + points[:, 1]))
    if len(counts) + alone > _FEW_PLACES or counts.max() < _CROWD:
        return False
    gaps = [np.diff(distinct(values)) for values in points.T]
    return all(gap.min() >= _LEAST_GAP * gap.sum() for gap in gaps if len(gap))

"""Where each row sits on the canvas, and which attributes each place on the canvas stands for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlstudio.core.arrays import Box, Floats, Ints, distinct, fractional
from mlstudio.core.blocks import Axis
from mlstudio.core.caches import table_cache
from mlstudio.core.canvas.stacks import stack_numbers
from mlstudio.core.data.dataset import SECONDS_A_DAY, Column, Dataset
from mlstudio.core.data.generators import truth_of
from mlstudio.core.data.sample import sample_of
from mlstudio.core.models.features import typical_values
from mlstudio.core.scene import Scene

EMPTY_BOX = (-4.0, 4.0, -3.0, 3.0)
# Rows are crowded where they share few places, well apart, and many lie at one of them.
_FEW_PLACES, _CROWD = 100, 20
_LEAST_GAP = 0.04  # between places, as a share of the axis
_FEW_STEPS = 6
_SPREAD = 0.7  # of the room that a word has on its axis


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
        return _crowded(self.points, self.stacks)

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
        if self.data.task == "regression" or any(c.levels or c.time for c in self.columns):
            return False
        if not self.data.title:
            return True
        left, right, bottom, top = self.extent()
        return 1 / 3 < (right - left) / (top - bottom) < 3

    @property
    def usual(self) -> bool:
        """Whether the axes are the ones that the studio would choose."""
        return [column.name for column in self.columns] == _usual_axes(self.data)

    @property
    def hidden(self) -> list[str]:
        """The attributes that the model uses and the canvas holds at a typical value."""
        shown = np.abs(self.directions).sum(axis=0)
        return [name for name, seen in zip(self.data.features, shown, strict=True) if not seen]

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


def layout_of(scene: Scene) -> Layout:
    view = scene.view
    standardize = "false"
    if view["projection"] != "attributes":
        # The canvases of Compare share one view, so the first model's setting holds for all.
        spec = scene.models[0] if view["page"] == "compare" else scene.spec
        standardize = spec.settings["standardize"]
    return _layout(scene.data, view["x"], view["y"], view["projection"], standardize)


def box_of(scene: Scene) -> Box:
    """The part of the plane that the scene asks to see."""
    box = scene.view["box"]
    return (
        box if len(box) == 4 and box[0] < box[1] and box[2] < box[3] else layout_of(scene).extent()
    )


@table_cache(maxsize=4)
def _layout(data: Dataset, x: str, y: str, projection: str, standardize: str) -> Layout:
    if projection != "attributes" and can_project(data):
        from mlstudio.core.canvas.projections import project

        shown = project(data, projection, standardize)
        across, up = map(Axis, shown.names)
        return Layout(
            data, shown.points, across, up, (), shown.base, shown.directions, shown.standardized
        )
    names, usual = [column.name for column in data.columns], _usual_axes(data)
    x = x if x in names else usual[0]
    y = y if y in names and data.task != "regression" else usual[1]
    columns = (data.column(x), data.column(y))
    directions = np.array([[name == axis for name in data.features] for axis in (x, y)], float)
    directions[1] *= x != y
    base, plotted = np.zeros(len(data.features)), directions.any(axis=0)
    if not plotted.all():
        sample = sample_of(data, "clustering")
        base = np.where(plotted, 0, typical_values(sample.X, sample.attributes))
    points = np.array([column.values for column in columns]).T
    discrete = [bool(column.levels) or _few_whole(column) for column in columns]
    crowded = any(discrete) and _crowded(points, stack_numbers(points))
    if any(column.levels for column in columns) and not crowded:
        points = np.array([_spread(c, data.ids, k) for k, c in enumerate(columns)]).T
    x_axis, y_axis = (
        Axis(c.name, whole=crowded and few, names=c.levels, time=c.time)
        for c, few in zip(columns, discrete, strict=True)
    )
    return Layout(data, points, x_axis, y_axis, columns, base, directions)


def can_project(data: Dataset) -> bool:
    numeric = all(data.column(name).levels is None for name in data.features)
    return numeric and len(data.features) > 1 and len(data) > 2 and data.task != "regression"


def _usual_axes(data: Dataset) -> list[str]:
    """Numbers before words, and a regression's target up the side."""
    features = sorted(data.features, key=lambda name: data.column(name).levels is not None)
    if data.task == "regression":
        features = features[:1]
    spare = [name for name in (data.target, *(c.name for c in data.columns)) if name is not None]
    return [*features, *spare, *spare][:2]


def _few_whole(column: Column) -> bool:
    """Whether it holds a few whole numbers, such as grades, so that a tick at 1.5 means nothing."""
    if column.time or fractional(column.values):
        return False
    known = column.values[~np.isnan(column.values)]
    return bool(len(known) and 0 < np.ptp(known) <= _FEW_STEPS)


def _snapped(column: Column, values: Floats) -> Floats:
    if column.time:  # to the day, unless the column has times of day
        ticks = SECONDS_A_DAY if fractional(column.values) else 1
        return np.round(values * ticks) / ticks
    if column.levels is None:
        return values
    last = len(column.levels) - 1 if column.levels else np.nan  # no words, so nothing to stand for
    return np.minimum(np.maximum(np.round(values), 0), last)


def _crowded(points: Floats, numbers: Ints | None) -> bool:
    """Whether the rows are better counted, place by place, than spread out."""
    if numbers is None:
        return False
    counts = np.bincount(numbers[numbers >= 0])
    alone = np.count_nonzero((numbers < 0) & ~np.isnan(points[:, 0] + points[:, 1]))
    if len(counts) + alone > _FEW_PLACES or counts.max() < _CROWD:
        return False
    gaps = [np.diff(distinct(values)) for values in points.T]
    return all(gap.min() >= _LEAST_GAP * gap.sum() for gap in gaps if len(gap))


def _spread(column: Column, ids: Ints, axis: int) -> Floats:
    """Rows with the same word would hide each other, so each is nudged by its own fixed amount."""
    if not column.levels:
        return column.values
    return column.values + _SPREAD * ((ids * (0.7548776662, 0.5698402910)[axis] + 0.5) % 1 - 0.5)

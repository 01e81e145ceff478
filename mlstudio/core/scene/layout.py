"""The layout that a scene asks for: two of its attributes, or a projection."""

import numpy as np

from mlstudio.core.base.arrays import Box, Floats, Ints, fractional
from mlstudio.core.base.blocks import Axis
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.stacks import stack_numbers
from mlstudio.core.data.dataset import Column, Dataset
from mlstudio.core.data.sample import sample_of
from mlstudio.core.data.tasks import CLUSTERING
from mlstudio.core.learning.features import typical_values
from mlstudio.core.learning.layout import Layout, is_crowded, usual_axes
from mlstudio.core.scene import Scene

_FEW_STEPS = 6
_SPREAD = 0.7  # of the room that a word has on its axis
_STEPS = (0.7548776662, 0.5698402910)  # by which successive rows cover a square most evenly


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
    valid = len(box) == 4 and box[0] < box[1] and box[2] < box[3]
    return box if valid else layout_of(scene).extent()


@table_cache(maxsize=4)
def _layout(data: Dataset, x: str, y: str, projection: str, standardize: str) -> Layout:
    if projection != "attributes" and can_project(data):
        from mlstudio.core.scene.projections import project

        shown = project(data, projection, standardize)
        across, up = map(Axis, shown.names)
        return Layout(
            data, shown.points, across, up, (), shown.base, shown.directions, shown.standardized
        )
    names, usual = [column.name for column in data.columns], usual_axes(data)
    x = x if x in names else usual[0]
    y = y if y in names and not data.task.predicts_numbers else usual[1]
    columns = (data.column(x), data.column(y))
    directions = np.array([[name == axis for name in data.features] for axis in (x, y)], float)
    if x == y:
        directions[1] = 0
    base, plotted = np.zeros(len(data.features)), directions.any(axis=0)
    if not plotted.all():
        sample = sample_of(data, CLUSTERING)
        base = np.where(plotted, 0, typical_values(sample.X, sample.attributes))
    points = np.array([column.values for column in columns]).T
    discrete = [bool(column.levels) or _few_whole(column) for column in columns]
    crowded = any(discrete) and is_crowded(points, stack_numbers(points))
    if any(column.levels for column in columns) and not crowded:
        points = np.array([spread(c, data.ids, k) for k, c in enumerate(columns)]).T
    x_axis, y_axis = (
        Axis(c.name, whole=crowded and few, names=c.levels, time=c.time)
        for c, few in zip(columns, discrete, strict=True)
    )
    return Layout(data, points, x_axis, y_axis, columns, base, directions)


def can_project(data: Dataset) -> bool:
    numeric = all(data.column(name).levels is None for name in data.features)
    return numeric and len(data.features) > 1 and len(data) > 2 and not data.task.predicts_numbers


def _few_whole(column: Column) -> bool:
    """Whether it holds a few whole numbers, such as grades, so that a tick at 1.5 means nothing."""
    if column.time or fractional(column.values):
        return False
    known = column.values[~np.isnan(column.values)]
    return bool(len(known) and 0 < np.ptp(known) <= _FEW_STEPS)


def spread(column: Column, ids: Ints, axis: int) -> Floats:
    """Rows with the same word would hide each other, so each is nudged by its own fixed amount."""
    if not column.levels:
        return column.values
    return column.values + _SPREAD * ((ids * _STEPS[axis] + 0.5) % 1 - 0.5)

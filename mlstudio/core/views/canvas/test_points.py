"""Where the tested rows are on the canvas. Those of a test set are not in the table's layout."""

import numpy as np

from mlstudio.core.base.arrays import Floats, thinned
from mlstudio.core.base.caches import table_cache
from mlstudio.core.base.marks import Mark, Points
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.stacks import stack_numbers, stacked
from mlstudio.core.data.matching import columns_like
from mlstudio.core.data.sample import Sample
from mlstudio.core.learning.layout import Layout
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import layout_of, spread

MOST_DRAWN = 20_000


def places(scene: Scene, rows: Sample) -> Floats:
    """NaN for a row that cannot be drawn."""
    layout = layout_of(scene)
    return (
        _of_test_set(layout, rows) if scene.testing["method"] == "own" else layout.locate(rows.ids)
    )


def of_test_set(scene: Scene, rows: Sample) -> Points | None:
    if scene.testing["method"] != "own":
        return None
    classes = rows.y if scene.task.predicts_classes else np.zeros(len(rows), dtype=int)
    classes = classes if scene.view["labels"] else np.full(len(rows), -1)
    return Points(places(scene, rows), classes, hollow=np.ones(len(rows), bool), name="test-set")


def stacked_together(own: Points, tested: Points) -> Mark:
    """Where rows crowd at a few places, test rows are counted with the others there."""
    assert own.classes is not None and tested.classes is not None
    points, classes = np.vstack([own.points, tested.points]), np.append(own.classes, tested.classes)
    hollow = np.arange(len(points)) >= len(own.points)
    return stacked(Points(points, classes, hollow=hollow, name=own.name), stack_numbers(points))


@table_cache(maxsize=2)
def _of_test_set(layout: Layout, rows: Sample) -> Floats:
    data, points = layout.data, np.full((len(rows), 2), np.nan)
    assert data.test_set is not None
    try:
        columns = columns_like(data, data.test_set, [column.name for column in layout.columns])
    except Refusal:  # it lacks a column that is only plotted
        return points
    drawn = thinned(len(rows), MOST_DRAWN)
    for k, column in enumerate(columns):  # a projection has none
        cells = column.values if layout.crowded else spread(column, data.test_set.ids, k)
        points[drawn, k] = cells[rows.ids[drawn] - len(data.strata)]
    return points

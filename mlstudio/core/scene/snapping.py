"""Moving points, and putting one exactly on a boundary that moves as the point does."""

from contextlib import suppress

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.notes import Refusal
from mlstudio.core.data.edits import set_cells
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.changes import with_edit
from mlstudio.core.scene.layout import layout_of

MAX_ROWS = 500  # each try is a whole fit, made while the hand waits
_ON_THE_BOUNDARY = 1e-12  # a score that only rounding keeps from 0


def derived_axes(scene: Scene) -> list[str]:
    return [column.name for column in layout_of(scene).columns if column.formula]


def moved(scene: Scene, ids: Ints, places: Floats) -> Scene:
    """Only along the axes that are not derived: a derived cell follows from the others."""
    cells, derived = layout_of(scene).cells(places), derived_axes(scene)
    free = {name: values for name, values in cells.items() if name not in derived}
    return with_edit(scene, set_cells(scene.data, ids, free)) if free else scene


def snapped(scene: Scene, row_id: int, place: Floats, reach: float) -> Scene:
    """Move the row to `place`, or to where its own score is 0 if that is within `reach`."""
    ids = np.array([row_id])
    plain = moved(scene, ids, place[None])
    model = scene.spec.model
    slow = len(scene.data) > MAX_ROWS or model.members or model.isolated(scene.spec.settings)
    if slow or derived_axes(scene) or not scene.task.predicts_classes:
        return plain

    def scores(candidate: Scene, places: Floats) -> Floats:
        return analysis.trained(candidate).scores(layout_of(scene).attributes(places))

    with suppress(Refusal):
        here, *beside = scores(plain, place + reach * np.array([(0, 0), (1, 0), (0, 1)]))
        slope = np.hypot(*(beside - here))
        if np.ndim(here) or abs(here) > slope:  # more than two classes, or out of reach
            return plain
        normal = (beside - here) / (slope or 1)
        # The secant method, along the boundary's normal.
        (t0, f0), t1 = (0.0, here), -reach * here / (slope or 1)
        for _ in range(12):
            target = (place + t1 * normal)[None]
            candidate = moved(scene, ids, target)
            f1 = scores(candidate, target)[0]
            if abs(f1) < _ON_THE_BOUNDARY:
                return candidate
            if f1 == f0 or abs(t1) > 3 * reach:
                break
            t0, f0, t1 = t1, f1, t1 - f1 * (t1 - t0) / (f1 - f0)
    return plain

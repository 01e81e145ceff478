"""What the canvas draws over any model: residuals, rings and the best possible answer."""

from collections.abc import Iterator

import numpy as np

from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.blocks import Group
from mlstudio.core.base.marks import (
    Mark,
    Path,
    Rings,
    Segments,
    Squares,
)
from mlstudio.core.data.distributions import Classes
from mlstudio.core.data.generators import truth_of
from mlstudio.core.evaluation.outcome import Outcome
from mlstudio.core.learning import shading
from mlstudio.core.learning.plane import Plane, grid_over
from mlstudio.core.numerics.lattice import Lattice
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import layout_of
from mlstudio.core.views.canvas import test_points
from mlstudio.core.views.panes import fitted


def residuals(
    scene: Scene, outcome: Outcome, tested: fitted.Tested | None, plane: Plane, drawn: bool
) -> Iterator[Mark]:
    """Left out while the student has a line of their own, whose residuals are drawn instead."""
    sample = outcome.trained.sample
    if not sample.task.predicts_numbers or plane.view["own"]:
        return

    def ends(places: Floats, predicted: Floats) -> tuple[Floats, Floats]:
        return places, np.column_stack([places[:, 0], predicted])

    if plane.view["squares"] or not drawn:
        kind = Squares if plane.view["squares"] else Segments
        yield kind(*ends(plane.locate(sample.ids), outcome.predicted), style="residual")
    if tested:  # never squares, since those add up to what training makes small
        yield Segments(
            *ends(test_points.places(scene, tested.rows), tested.predicted), style="residual"
        )


def rings(
    scene: Scene,
    outcome: Outcome,
    groups: tuple[Group, ...],
    tested: fitted.Tested | None,
    plane: Plane,
) -> Iterator[Mark]:
    ringed = [group for group in groups if group.ring and plane.view["workings"]]
    for group in ringed:
        assert group.ring
        yield Rings(plane.locate(group.ids), style=group.ring)
    sample = outcome.trained.sample
    wanted = sample.task.predicts_classes and plane.view["errors"] and plane.view["labels"]
    if wanted and not any(group.ring == "wrong" for group in ringed):
        yield Rings(plane.locate(sample.ids[outcome.predicted != sample.y]), style="wrong")
    if wanted and tested:
        places = test_points.places(scene, tested.rows)
        yield Rings(places[tested.predicted != tested.rows.y], style="wrong")


def best_answer(scene: Scene, box: Box, shape: tuple[int, int]) -> Iterator[Mark]:
    layout = layout_of(scene)
    if scene.data.origin is None or not layout.usual:
        return
    truth = truth_of(scene.data.origin)
    if isinstance(truth, Classes):
        xs, ys = grid_over(box, shape)
        scores: Floats = truth.best_scores(Lattice(np.zeros(2), 0, xs, 1, ys).points())
        yield shading.borders(scores.reshape(len(ys), len(xs), -1), box, "truth")
    else:
        xs = shading.curve_xs(box)
        yield Path(np.column_stack([xs, truth.function(xs)]), style="truth")

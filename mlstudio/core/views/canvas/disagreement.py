"""Where two classifiers give different answers."""

import numpy as np

from mlstudio.core.base.arrays import Box, Ints
from mlstudio.core.base.marks import Field, Mark
from mlstudio.core.base.notes import Refusal
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.views.canvas.frame import plane_of
from mlstudio.core.views.panes.compare import SHADE, chosen_pair


def marks(scene: Scene, box: Box, shape: tuple[int, int]) -> list[Mark]:
    if len(scene.models) < 2 or not scene.compare.get(SHADE.key, SHADE.default):
        return []
    sides = [scene.with_view(active=model - 1) for model in chosen_pair(scene)]
    if any(not side.task.predicts_classes for side in sides):
        return []
    try:
        first, second = (_predictions(side, box, shape) for side in sides)
    except Refusal:
        return []
    return [Field(box, (first != second).astype(float), opacity=0.18, style="own")]


def _predictions(scene: Scene, box: Box, shape: tuple[int, int]) -> Ints:
    trained = analysis.trained(scene)
    with np.errstate(all="ignore"):  # far from the data, scores may overflow
        scores = plane_of(scene, trained, box, shape).scores(trained.fit)
    flat = scores.reshape(-1, *scores.shape[2:])
    return trained.decide(flat, scene.view["threshold"]).reshape(scores.shape[:2])

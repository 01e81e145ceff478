"""Where two classifiers give different answers."""

import numpy as np

from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.marks import Field, Mark
from mlstudio.core.base.notes import Refusal
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.pane_settings import SHADE
from mlstudio.core.views.canvas.frame import plane_of


def marks(scene: Scene, box: Box, shape: tuple[int, int]) -> list[Mark]:
    if len(scene.models) < 2 or not scene.compare.get(SHADE.key, SHADE.default):
        return []
    sides = [scene.with_view(active=model - 1) for model in scene.pair]
    if any(not side.task.predicts_classes for side in sides):
        return []
    try:
        first, second = (_shares(side, box, shape) for side in sides)
    except Refusal:
        return []
    return [Field(box, np.abs(first - second).sum(axis=2) / 2, opacity=0.18, style="own")]


def _shares(scene: Scene, box: Box, shape: tuple[int, int]) -> Floats:
    """How much of each cell each class wins. Whole cells would give edges like stairs."""
    trained = analysis.trained(scene)
    with np.errstate(all="ignore"):  # far from the data, scores may overflow
        scores = plane_of(scene, trained, box, shape).scores(trained.fit)
        if scores.ndim == 2:
            scores = np.dstack([np.full_like(scores, scene.view["threshold"]), scores])
        wins = np.arange(scores.shape[2]) == scores.argmax(axis=2, keepdims=True)
        second, best = np.dsplit(np.partition(scores, -2)[..., -2:], 2)
        leads = scores - np.where(wins, second, best)
        cells_inside = leads / np.hypot(*np.gradient(leads, axis=(0, 1)))  # its region's edge
    return np.where(np.isnan(cells_inside), wins, np.clip(0.5 + cells_inside, 0, 1))

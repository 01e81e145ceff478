"""The canvas's layers: those that its menu offers, and the slow ones that follow the frame."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.notes import Refusal
from mlstudio.core.base.parameters import Parameter
from mlstudio.core.scene import Scene, analysis
from mlstudio.core.scene.view import LAYERS
from mlstudio.core.views.canvas.frame import plane_of


def offered(scene: Scene) -> list[Parameter]:
    """The layers that make a difference to this scene."""
    classes, truth = scene.task.predicts_classes, scene.data.origin is not None
    applies = {
        "shading": not scene.task.predicts_numbers,
        "labels": scene.data.task.predicts_classes,
        "errors": classes,
        "squares": scene.task.predicts_numbers,
        "confidence_band": _has_bands(scene),
        "prediction_band": _has_bands(scene),
        "parts": classes and len(scene.data.labels or ()) > 2,
        "truth": truth,
        "fresh": truth and scene.task.supervised,
        "cloud": truth and scene.task == scene.data.task and scene.view["page"] != "compare",
        "snap": classes,
    }
    return [layer for layer in LAYERS if applies.get(layer.key, True)]


def _has_bands(scene: Scene) -> bool:
    return scene.task.predicts_numbers and scene.spec.model.inference


def has_slow_layers(scene: Scene) -> bool:
    return scene.view["page"] == "compare" or (
        scene.view["cloud"] and scene.data.origin is not None
    )


def shows_slow_layers(scene: Scene) -> bool:
    """In Compare, only the canvases of the chosen pair show where those two disagree."""
    return scene.view["page"] != "compare" or scene.active + 1 in scene.pair


def slow_layers(scene: Scene, box: Box, shape: tuple[int, int]) -> Iterator[list[Mark]]:
    from mlstudio.core.views.canvas import cloud, disagreement

    with np.errstate(all="ignore"), suppress(Refusal):
        if scene.view["page"] == "compare":
            yield disagreement.marks(scene, box, shape)
        else:
            yield from cloud.marks(scene, plane_of(scene, analysis.trained(scene), box))
        return
    yield []  # with no fit, no old layer may stay

"""The canvas's slow layers, which follow the frame."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from mlstudio.core import analysis
from mlstudio.core.arrays import Box
from mlstudio.core.canvas.frame import plane_of
from mlstudio.core.marks import Mark
from mlstudio.core.notes import Refusal
from mlstudio.core.parameters import Parameter
from mlstudio.core.scene import Scene
from mlstudio.core.view import LAYERS


def offered(scene: Scene) -> list[Parameter]:
    """The layers that make a difference to this scene."""
    classes, truth = scene.task == "classification", scene.data.origin is not None
    applies = {
        "shading": scene.task != "regression",
        "labels": scene.data.task == "classification",
        "errors": classes,
        "squares": scene.task == "regression",
        "parts": classes and len(scene.data.labels or ()) > 2,
        "truth": truth,
        "cloud": truth and scene.task == scene.data.task and scene.view["page"] != "compare",
        "snap": classes,
    }
    return [layer for layer in LAYERS if applies.get(layer.key, True)]


def has_slow_layers(scene: Scene) -> bool:
    return scene.view["page"] == "compare" or (
        scene.view["cloud"] and scene.data.origin is not None
    )


def slow_layers(scene: Scene, box: Box, shape: tuple[int, int]) -> Iterator[list[Mark]]:
    from mlstudio.core.canvas import cloud, disagreement

    with np.errstate(all="ignore"), suppress(Refusal):
        if scene.view["page"] == "compare":
            yield disagreement.marks(scene, box, shape)
        else:
            yield from cloud.marks(scene, plane_of(scene, analysis.trained(scene), box))
        return
    yield []  # with no fit, no old layer may stay

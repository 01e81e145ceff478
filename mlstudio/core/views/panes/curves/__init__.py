"""The Curves tab. Each kind of curve is a job that takes the scene and this tab's settings."""

from mlstudio.core.base.blocks import Text
from mlstudio.core.base.i18n import _
from mlstudio.core.base.progress import Versions
from mlstudio.core.scene import Scene
from mlstudio.core.views.panes.curves import (
    learning,
    measures,
    parameter,
    residuals,
    thresholds,
    tuning,
    validation_map,
)
from mlstudio.core.views.panes.curves.settings import controls, settings_of
from mlstudio.core.views.registry import Pane, what_is_tested

_JOBS = {
    "parameter": parameter.blocks,
    "learning": learning.blocks,
    "map": validation_map.blocks,
    "tuning": tuning.blocks,
    "measures": measures.blocks,
    "roc": thresholds.blocks,
    "pr": thresholds.blocks,
    "cost": thresholds.blocks,
    "residuals": residuals.blocks,
}


def blocks(scene: Scene) -> Versions:
    settings = settings_of(scene)
    if not settings["kind"]:
        text = _("Curves show errors, and this model predicts no target. Choose one that does.")
        yield [Text(text, "muted")]
        return
    count = {"parameter": 1, "tuning": 1, "map": 2}.get(settings["kind"], 0)
    for key in (settings["parameter"], settings["second"])[:count]:
        scene = parameter.as_chosen(scene, key)
    yield from _JOBS[settings["kind"]](scene, settings)


PANE = Pane(blocks, controls, settings_of, lambda scene: (what_is_tested(scene), scene.curves))

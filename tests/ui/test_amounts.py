"""The slider of a setting that is in the target's units."""

from PySide6.QtCore import QPointF

from mlstudio.core.data.generators import generate
from mlstudio.core.models import spec_of
from mlstudio.core.scene.changes import scene_of
from tests.ui.test_window import control


def test_the_slider_leaves_auto_and_returns_to_it(open_studio, hand):
    studio = open_studio(scene_of(generate("line"), spec_of("svr")))
    slider = control(studio, "model.epsilon").slider
    hand.drag(slider, QPointF(5, 5), slider.rect().center())
    assert 0.05 < studio.scene.spec.settings["epsilon"] < 0.2
    hand.drag(slider, slider.rect().center(), QPointF(0, 5))
    assert control(studio, "model.epsilon").box.text() == "auto"

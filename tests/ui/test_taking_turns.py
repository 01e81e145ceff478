"""“Be the learner”, for the models that learn no straight line."""

import pytest
from PySide6.QtCore import Qt

from mlstudio.core.base.marks import Handle


@pytest.mark.parametrize("model", ["tree", "adaboost:rounds=3", "boosting:rounds=3", "qda"])
def test_its_key_puts_a_handle_on_the_canvas_and_takes_it_away(studio, qtbot, model):
    canvas = studio.window.workspace.canvas
    studio.window.session.change({"model": model})
    for wanted in (True, False):
        studio.wait()
        qtbot.keyClick(canvas, Qt.Key.Key_O)
        studio.wait()
        assert any(isinstance(mark, Handle) for mark in canvas.loader.frame.marks) == wanted
        assert canvas.loader.frame.turn.taken == wanted and not studio.scene.view["own"]

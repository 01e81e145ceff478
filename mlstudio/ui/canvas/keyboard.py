"""The canvas from the keyboard. Arrows steer a cursor, and Enter is its button."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from mlstudio.core.base.i18n import N_
from mlstudio.ui.canvas import tools
from mlstudio.ui.figure.figure import Figure
from mlstudio.ui.session import NO_ROWS
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import ARROWS

KEYS = {
    N_("Arrow keys"): N_("Move the cursor; with Ctrl, in small steps"),
    "Enter": N_("Use the tool at the cursor"),
    N_("Shift + arrow keys"): N_("Drag whatever is under the cursor"),
    "[  ]": N_("Jump to the previous or the next point"),
    "1 … 9": N_("Choose a class, and give it to the selection"),
    "Delete": N_("Erase the selection, or the point under the cursor"),
    "+  −  0": N_("Zoom in, zoom out, or show the whole figure"),
    "C": N_("Switch between the canvas and a figure"),
}


def press(canvas: Figure, event: QKeyEvent, row_id: int | None) -> bool:
    """Returns whether the key meant anything. `row_id` is the row under the cursor."""
    session, key, modifiers = canvas.session, event.key(), event.modifiers()
    at = canvas.pointer or canvas.view.rect.center()
    if key in ARROWS:
        step = ARROWS[key] * px(1 if modifiers & Qt.KeyboardModifier.ControlModifier else 8)
        if modifiers & Qt.KeyboardModifier.ShiftModifier and canvas.gesture is None:
            canvas.set_gesture(canvas.begin(at))
            if canvas.gesture is None:
                canvas.plot.pan(step)
        canvas.point_at(canvas.view.nearest(at + step), keyed=True)
    elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        canvas.set_gesture(None)
        if canvas.begin(at) is None:
            canvas.click(at)
        canvas.point_at(at, keyed=True)
    elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
        selected = len(session.selection) or row_id is None
        tools.erase(session, session.selection if selected else np.array([row_id]))
    elif key == Qt.Key.Key_A and modifiers & Qt.KeyboardModifier.ControlModifier:
        session.point(selection=session.scene.data.ids)
    elif key == Qt.Key.Key_Escape and len(session.selection):
        session.point(selection=NO_ROWS)
    else:
        return False
    return True

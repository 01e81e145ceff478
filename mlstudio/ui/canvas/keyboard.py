"""The canvas from the keyboard. Arrows steer a cursor, and Enter is its button."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from mlstudio.core.base.i18n import N_
from mlstudio.ui.canvas import tools
from mlstudio.ui.paint.painter import handle_pixel
from mlstudio.ui.session import NO_ROWS
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import ARROWS

if TYPE_CHECKING:
    from mlstudio.ui.canvas.canvas import Canvas

KEYS = {
    N_("Arrow keys"): N_("Move the cursor; with Ctrl, in small steps"),
    "Enter": N_("Use the tool at the cursor"),
    N_("Shift + arrow keys"): N_("Drag whatever is under the cursor"),
    "[  ]": N_("Jump to the previous or the next point"),
    "1 … 9": N_("Choose a class, and give it to the selection"),
    "Delete": N_("Erase the selection, or the point under the cursor"),
    "+  −": N_("Zoom"),
}


def press(canvas: "Canvas", event: QKeyEvent) -> bool:
    """Returns whether the key meant anything."""
    session, key, modifiers = canvas.session, event.key(), event.modifiers()
    at = canvas.pointer or canvas.view.rect.center()
    if arrow := ARROWS.get(key):
        if modifiers & Qt.KeyboardModifier.ShiftModifier and canvas.gesture is None:
            canvas.start_gesture(tools.begin(canvas, at))
        to = at + arrow * px(1 if modifiers & Qt.KeyboardModifier.ControlModifier else 8)
        canvas.point_at(to if canvas.view.rect.contains(to) else at, keyed=True)
    elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        canvas.start_gesture(tools.begin(canvas, at))
        canvas.end_gesture(at)
        canvas.point_at(at, keyed=True)
    elif event.text() in ("[", "]", "【", "】"):
        _jump(canvas, at, 1 if event.text() in "]】" else -1)
    elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
        under = canvas.row_at(at) if canvas.pointer else None
        tools.erase(
            session,
            session.selection if len(session.selection) or under is None else np.array([under]),
        )
    elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
        canvas.zoom(at, 1.25 if key == Qt.Key.Key_Minus else 0.8)
    elif key == Qt.Key.Key_A and modifiers & Qt.KeyboardModifier.ControlModifier:
        session.point(selection=session.scene.data.ids)
    elif key == Qt.Key.Key_Escape and len(session.selection):
        session.point(selection=NO_ROWS)
    else:
        return False
    return True


def _jump(canvas: "Canvas", at: QPointF, way: int) -> None:
    """To the next point or handle, from left to right."""
    knobs = [handle_pixel(handle, canvas.view).toTuple() for handle in canvas.handles()]
    stops = np.vstack([canvas.pixels(), np.reshape(knobs, (-1, 2))])
    stops = stops[canvas.view.visible(stops, 0)]
    if len(stops):
        order = way * (stops[:, 0] + 1e-7 * stops[:, 1])
        ahead = order > way * (at.x() + 1e-7 * at.y()) + 1e-10
        best = np.where(ahead, order, np.inf).argmin() if ahead.any() else order.argmin()
        canvas.point_at(QPointF(*stops[best]), keyed=True)

"""What a hand does to a figure: a press starts a gesture, and a wheel or a trackpad zooms."""

import time

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QWheelEvent

from mlstudio.core.base.marks import Handle
from mlstudio.ui.paint.pixels import PixelMap
from mlstudio.ui.session import Session

_NOTCH, _ZOOM = 120, 0.85  # a wheel's notch in Qt's units, and what it does
_STROKE = 6  # the most notches that one event, or one stroke of a trackpad, counts for
_PAUSE, _FLURRY = 0.25, 0.02  # seconds: that end a stroke, and between notches that no finger turns


class Gesture:
    """Everything that it does is one undo step."""

    row_id: int | None = None  # the one row that it drags

    def __init__(self, session: Session, view: PixelMap, start: QPointF) -> None:
        # The view stays as it was at the press, so that a chart that rescales cannot run away.
        self.session, self.view, self.start, self.before = session, view, start, session.scene

    def move(self, at: QPointF) -> None:
        pass

    def hold(self, at: QPointF) -> None:
        """The button is still down."""


class DragHandle(Gesture):
    def __init__(self, session: Session, view: PixelMap, start: QPointF, handle: Handle) -> None:
        super().__init__(session, view, start)
        self.handle = handle

    def move(self, at: QPointF) -> None:
        self.session.drag(self.handle.moved(*self.view.data(self.view.nearest(at)).tolist()), self)


class Wheel:
    """A trackpad goes on scrolling after a flick, and only macOS says which part that is."""

    def __init__(self) -> None:
        self._last = 0.0
        self._stroke: float | None = None  # notches so far, while a trackpad is scrolling

    def zoom(self, event: QWheelEvent) -> float:
        """How many times as much is to be shown."""
        now, notches = time.monotonic(), event.angleDelta().y() / _NOTCH
        since, self._last = now - self._last, now
        if since > _PAUSE:
            self._stroke = None
        if event.phase() == Qt.ScrollPhase.ScrollMomentum:
            return 1
        pinched = event.modifiers() & Qt.KeyboardModifier.ControlModifier  # as Windows sends it
        gliding = not notches.is_integer() or since < _FLURRY
        if gliding and not pinched and self._stroke is None:
            self._stroke = 0
        earlier = self._stroke or 0
        total = min(max(earlier + notches, -_STROKE), _STROKE)
        if self._stroke is not None:
            self._stroke = total
        return _ZOOM ** (total - earlier)

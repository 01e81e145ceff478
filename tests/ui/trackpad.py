"""Real wheel and pinch events, at places in a figure."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication


def scroll(
    figure, at, delta, held=Qt.KeyboardModifier.NoModifier, phase=Qt.ScrollPhase.NoScrollPhase
):
    """Returns whether the figure took it. A wheel's notch is 120."""
    place, none = figure.mapToGlobal(at), Qt.MouseButton.NoButton
    event = QWheelEvent(at, place, QPoint(), QPoint(0, delta), none, held, phase, False)
    QApplication.sendEvent(figure.viewport(), event)
    return event.isAccepted()


def pinch(figure, at, growth):
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(kind, device, 2, at, at, figure.mapToGlobal(at), growth, QPointF())
    QApplication.sendEvent(figure.viewport(), event)

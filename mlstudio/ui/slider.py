"""A slider that jumps to the pointer, and that leaves the wheel to the pane around it."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider

from mlstudio.ui import theme
from mlstudio.ui.paint.text import draw_plate
from mlstudio.ui.theme import px


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.gesture: object = None  # one value for the whole of a drag
        self.setFixedHeight(px(20))

    def show_value(self, value: int, maximum: int) -> None:
        """Follow the scene, with no signal."""
        self.blockSignals(True)
        self.setMaximum(maximum)
        self.setValue(value)
        self.blockSignals(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, inset, y = theme.current(), px(9), self.height() / 2
        x = inset + (self.width() - 2 * inset) * self.value() / (self.maximum() or 1)
        ink = look.color("accent" if self.isEnabled() else "idle")
        with QPainter(self) as painter:
            for length, color in ((self.width(), look.color("border")), (x, ink)):
                draw_plate(painter, QRectF(0, y - px(2), length, px(4)), color, px(2))
            painter.setPen(QPen(ink, px(2)))
            painter.setBrush(ink if self.hasFocus() else look.color("card"))
            painter.drawEllipse(QPointF(x, y), px(7), px(7))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.gesture = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.gesture:
            along = (event.position().x() - px(9)) / max(self.width() - 2 * px(9), 1)
            self.setValue(round(along * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.gesture = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

"""A ring round the pointer that can be seen from the back row."""

from PySide6.QtCore import QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QCursor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from mlstudio.ui import theme
from mlstudio.ui.theme import px


class Spotlight(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(px(56), px(56))
        # Asking is far cheaper than filtering every event in the program for mouse moves.
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._follow)
        self._timer.start()
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        color = theme.current().ink("series", 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(color, px(2)))
            color.setAlphaF(0.18)
            painter.setBrush(color)
            painter.drawEllipse(QRectF(self.rect()).adjusted(px(2), px(2), -px(2), -px(2)))

    def _follow(self) -> None:
        corner = self.mapToParent(self.mapFromGlobal(QCursor.pos())) - QPoint(px(28), px(28))
        if corner != self.pos():
            self.move(corner)
            self.raise_()

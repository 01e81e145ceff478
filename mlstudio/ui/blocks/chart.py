"""A chart in a pane, with the buttons that show all of it and that move it to the centre."""

from functools import partial

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent, QWheelEvent

from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.charts import name_of
from mlstudio.core.base.i18n import _
from mlstudio.ui.blocks.base import PaintedBlock
from mlstudio.ui.figure.chart import ChartFigure
from mlstudio.ui.paint.chart import Page
from mlstudio.ui.paint.text import RIGHT, draw_line
from mlstudio.ui.theme import px
from mlstudio.ui.widgets import action, tool_button

_BUTTON = 20


class _PaneFigure(ChartFigure):
    def paint_pointer(self, painter: QPainter) -> None:
        super().paint_pointer(painter)
        if self.illegible:
            line, look = QRectF(0, 0, self.width() - self.corner, px(16)), self.look
            hint = _("Click any part to zoom in on it.")
            draw_line(painter, line, hint, look.font("small"), look.color("muted"), RIGHT)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the pane, and zooms only with Ctrl."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()


class ChartBlock(PaintedBlock[Chart]):
    """While its chart is in the centre, it is one line that says so."""

    def build(self) -> None:
        self.figure = _PaneFigure(self.session)
        self.figure.setParent(self)
        self.whole, self.enlarge, self.shrink = buttons = [
            tool_button(action(self, text, run, "", picture), "corner")
            for text, run, picture in (
                (_("Fit to view"), partial(self.figure.look_at, None), "frame"),
                (_("Move to the centre"), self._swap, "enlarge"),
                (_("Move back from the centre"), self._swap, "shrink"),
            )
        ]
        for button in buttons:
            button.setParent(self)
            button.setIconSize(QSize(px(15), px(15)))
            button.resize(px(_BUTTON), px(_BUTTON))
            button.hide()
        self.figure.arranged.connect(self._show_buttons)
        self.session.changed.connect(self._follow)

    @property
    def central(self) -> bool:
        return bool(self.block.key) and self.block.key == self.session.scene.view["figure"]

    def refresh(self) -> None:
        self.gap = 10 if self.block.title or self.block.y.label else 0  # for the buttons' own line
        self.figure.corner = 0 if self.block.small else 2 * px(_BUTTON)
        self.figure.setHidden(self.central)
        self.figure.show_chart(self.block)
        super().refresh()

    def update(self) -> None:  # type: ignore[override]
        self.figure.dimmed = self.overdue
        self.figure.redraw()
        super().update()

    def spoken(self) -> str:
        return name_of(self.block)

    def height_for(self, width: int) -> int:
        page = Page(self.block, QRectF(0, 0, width, 0), self.look, self.figure.corner)
        return px(_BUTTON) if self.central else page.natural_height()

    def paint(self, painter: QPainter) -> None:
        text = _("“{figure}” is in the centre.", figure=name_of(self.block))
        line = QRectF(0, 0, self.width() - px(_BUTTON), px(_BUTTON))
        draw_line(painter, line, text, self.look.font("small"), self.look.color("muted"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.figure.resize(self.size())
        for button, place in ((self.whole, 2), (self.enlarge, 1), (self.shrink, 1)):
            button.move(self.width() - place * px(_BUTTON), 0)

    def enterEvent(self, event: QEvent) -> None:
        self._show_buttons()

    def leaveEvent(self, event: QEvent) -> None:
        self._show_buttons()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.block.key:
            self._swap()
        else:
            super().keyPressEvent(event)

    def _swap(self) -> None:
        self.session.change({"view.figure": "" if self.central else self.block.key})

    def _show_buttons(self) -> None:
        self.whole.setVisible(self.figure.cropped and not self.central)
        offered = self.underMouse() or not self.block.small
        self.enlarge.setVisible(offered and bool(self.block.key) and not self.central)
        self.shrink.setVisible(self.central)

    def _follow(self) -> None:
        if self.central != self.figure.isHidden():
            self.refresh()
            self.reshape()

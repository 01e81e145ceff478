"""A chart whose handles can be dragged and whose points light up their rows."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter

from mlstudio.core.base.marks import Handle, Points, Rings
from mlstudio.ui.blocks.base import PaintedBlock
from mlstudio.ui.paint.chart import chart_height, paint_chart
from mlstudio.ui.paint.painter import MarkPainter, handle_pixel
from mlstudio.ui.paint.viewport import Viewport
from mlstudio.ui.session import NO_ROWS, Session
from mlstudio.ui.widgets import ARROWS


class ChartBlock(PaintedBlock):
    gap = 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view: Viewport | None = None
        # The view is kept as it was at the press, so that a chart that rescales cannot run away.
        self._drag: tuple[Handle, Viewport] | None = None
        self._keyed: QPointF | None = None
        self.setMouseTracking(True)
        session.pointed.connect(self._relight)

    def refresh(self) -> None:
        super().refresh()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if self._handles else Qt.FocusPolicy.NoFocus)
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self._handles else Qt.CursorShape.ArrowCursor
        )

    def spoken(self) -> str:
        return self.block.title or f"{self.block.y.label}, {self.block.x.label}"

    def height_for(self, width: int) -> int:
        return chart_height(self.block, width, self.look)

    def paint(self, painter: QPainter) -> None:
        self.view = paint_chart(painter, QRectF(self.rect()), self.block, self.look)
        if len(self.session.lit):
            lit = (
                mark.points[np.isin(np.asarray(mark.ids), self.session.lit)] for mark in self._rows
            )
            rings = (Rings(points, style="accent", halo=True) for points in lit)
            MarkPainter(painter, self.view, self.look, 0.7).draw(rings)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press anywhere on the plot brings the nearest handle there."""
        view, at = self.view, event.position()
        if event.button() == Qt.MouseButton.LeftButton and view and self._handles:
            nearest = min(
                self._handles, key=lambda h: (handle_pixel(h, view) - at).manhattanLength()
            )
            if view.visible(np.array([at.toTuple()]))[0]:
                self._drag = (nearest, view)
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._move(*self._drag, event.position(), self._drag)
        elif self.view and self._rows:
            pixels = np.vstack([self.view.pixels(mark.points) for mark in self._rows])
            distances = np.nan_to_num(
                np.hypot(*(pixels - event.position().toTuple()).T), nan=np.inf
            )
            ids = np.concatenate([np.asarray(mark.ids) for mark in self._rows])
            near = distances.min() < self.look.px(8)
            self.session.point(lit=ids[[distances.argmin()]] if near else NO_ROWS)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = self._keyed = None

    def leaveEvent(self, event: QEvent) -> None:
        if self._rows:
            self.session.point(lit=NO_ROWS)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.view and self._handles and (arrow := ARROWS.get(event.key())):
            # Presses add up, since one may be too small to reach a whole number's next value.
            start = self._keyed or handle_pixel(self._handles[0], self.view)
            self._keyed = self._move(
                self._handles[0], self.view, start + arrow * self.look.px(6), None
            )
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.session.figure_menu.emit(self.block, event.globalPos())

    def _move(self, handle: Handle, view: Viewport, to: QPointF, gesture: object) -> QPointF:
        rect = view.rect
        to = QPointF(
            min(max(to.x(), rect.left()), rect.right()), min(max(to.y(), rect.top()), rect.bottom())
        )
        self.session.drag(handle.moved(*view.data(to).tolist()), gesture)
        return to

    def _relight(self) -> None:
        if self.block and self._rows:
            self.update()

    @property
    def _handles(self) -> list[Handle]:
        return [mark for mark in self.block.marks if isinstance(mark, Handle)]

    @property
    def _rows(self) -> list[Points]:
        marks = self.block.marks
        return [m for m in marks if isinstance(m, Points) and m.ids is not None and len(m.ids)]

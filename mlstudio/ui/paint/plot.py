"""The part of a figure between its axes, on screen and in exports.

pyqtgraph's ViewBox keeps the range, holds the scales equal, pans and zooms.
"""

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, QSizeF, Signal

from mlstudio.core.base.arrays import Box, Mask
from mlstudio.core.base.blocks import Chart
from mlstudio.core.base.charts import NARROWEST
from mlstudio.ui.paint.pixels import PixelMap
from mlstudio.ui.paint.text import width_of
from mlstudio.ui.paint.ticks import Ticker, Ticks
from mlstudio.ui.theme import Theme

_WIDEST = 1e110  # range; the square of a distance must not overflow, nor vanish in the narrowest
_MOST_DIGITS = 307  # that a float has room for
_GUTTER, _GUTTER_STEP = 34, 12  # it widens in steps, so that it holds still in a pan


class Plot(pg.ViewBox):
    moved = Signal(object)  # the user asks to see this box

    def __init__(self, look: Theme) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.look, self._ticker = look, Ticker(self, look)
        self.view: PixelMap
        self.x_ticks: Ticks = []
        self.y_ticks: Ticks = []
        self._arranged: object = None

    def arrange(self, room: QRectF, chart: Chart, box: Box) -> None:
        """Fill `room`, less a gutter for the y axis's ticks, and show at least `box`."""
        inputs = (room, chart.x, chart.y, chart.equal, box)
        if inputs == self._arranged:
            return
        self._arranged, self._asked, look = inputs, box, self.look
        gutter = 0 if chart.y.hidden else look.px(_GUTTER)
        self._show(room.adjusted(gutter, 0, 0, 0), chart, box)
        widths = [width_of(text, look.font("small")) + look.px(6) for _at, text in self.y_ticks]
        if max(widths, default=0) > gutter:
            step = look.px(_GUTTER_STEP)
            gutter = min(step * (max(widths) // step + 1), int(0.4 * room.width()))
            self._show(room.adjusted(gutter, 0, 0, 0), chart, box)
        left, right = self.view.box[:2]
        self.x_ticks = self._ticker.ticks(chart.x, left, right, self.width(), upright=False)

    def pan(self, by: QPointF) -> None:
        """Move the picture by so many pixels."""
        self.translateBy(tuple(-np.array([by.x(), by.y()]) / self.view.scale))
        self._announce()

    def zoom(self, at: QPointF, factor: float) -> None:
        """Show `factor` times as much, keeping what is at that pixel there."""
        centre = (np.array([at.x(), at.y()]) - self.view.offset) / self.view.scale
        self.scaleBy((factor, factor), tuple(centre))
        self._announce()

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        """Every button pans. pyqtgraph's right button would stretch the axes."""
        event.accept()
        self.pan(event.scenePos() - event.lastScenePos())

    def _show(self, rect: QRectF, chart: Chart, box: Box) -> None:
        rect.setSize(rect.size().expandedTo(QSizeF(1, 1)))
        logs, ranges = np.array([chart.x.log, chart.y.log]), np.reshape(box, (2, 2)).astype(float)
        ranges[logs] = np.log10(ranges[logs])
        self.setGeometry(rect)
        self.setAspectLocked(chart.equal)
        self.setRange(xRange=ranges[0].tolist(), yRange=ranges[1].tolist())
        to = self.childTransform()
        scale, offset = (to.m11(), to.m22()), (to.dx() + rect.left(), to.dy() + rect.top())
        self.view = PixelMap(
            rect, _box(self.viewRange(), logs), np.array(scale), np.array(offset), logs
        )
        bottom, top = self.view.box[2:]
        self.y_ticks = self._ticker.ticks(chart.y, bottom, top, rect.height(), upright=True)

    def _announce(self) -> None:
        """It tells its target, and not the wider range that equal scales make of that: in a
        plot of another shape, that would widen yet again. A box that is too wide or too narrow
        to compute with gives way to the last one.
        """
        box, self._arranged = _box(self.targetRange(), self.view.logs), None
        lows, highs = np.array(box[::2]), np.array(box[1::2])
        spans = highs - lows
        sound = (NARROWEST * np.abs(lows) + 1 / _WIDEST < spans) & (spans < _WIDEST)
        sound &= (lows > 1 / _WIDEST) | ~self.view.logs
        self.moved.emit(box if sound.all() else self._asked)


def _box(ranges: list[list[float]], logs: Mask) -> Box:
    ends = np.array(ranges)
    ends[logs] = 10 ** ends[logs].clip(-_MOST_DIGITS, _MOST_DIGITS)
    left, right, bottom, top = ends.ravel().tolist()
    return left, right, bottom, top

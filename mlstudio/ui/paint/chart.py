"""What stands round a plot: the title, the axes and the legend. The canvas has the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mlstudio.core.base import marks as m
from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.charts import main_card, whole_box
from mlstudio.ui.paint import pies, symbols
from mlstudio.ui.paint.painter import MarkPainter
from mlstudio.ui.paint.pixels import PixelMap
from mlstudio.ui.paint.plot import Plot
from mlstudio.ui.paint.text import CENTRE, RIGHT, draw_line, draw_wrapped, width_of, wrapped
from mlstudio.ui.paint.ticks import Ticks
from mlstudio.ui.theme import Theme

_LINE, _EDGE = 18, 8
_SHORT_NAME = 22  # pixels


@dataclass(frozen=True)
class Page:
    """A chart in a rectangle."""

    chart: Chart
    rect: QRectF
    look: Theme
    corner: int = 0  # the width to keep free at the top right, for buttons

    @property
    def room(self) -> QRectF:
        """What is left for the plot and the ticks at its left."""
        chart, look, line = self.chart, self.look, self.look.px(_LINE)
        above, below = self._title.height(), self._legend_height
        if self._has_own_line(chart.y):
            above += line
        if self._has_own_line(chart.x):
            below += line
        if not chart.x.hidden:
            below += line
        above = max(above, min(self.corner, line)) + look.px(_EDGE)
        return self.rect.adjusted(0, above, -look.px(_EDGE), -below - look.px(3))

    def natural_height(self) -> int:
        """The height at which the plot itself has about the chart's aspect."""
        plot = min(self.chart.aspect * (self.rect.width() - self.look.px(44)), self.look.px(400))
        if main_card(self.chart):  # a low, wide diagram needs less
            left, right, bottom, top = whole_box(self.chart)
            scale = min(self.rect.width() / (right - left), self.look.scale)
            plot = min(plot, max(scale * (top - bottom), self.look.px(70)))
        return round(self.rect.height() - self.room.height() + plot)

    def paint(self, painter: QPainter, plot: Plot) -> MarkPainter:
        """All but the marks, for which it returns a painter."""
        chart, look = self.chart, self.look
        title_font = look.font("small", bold=True)
        draw_wrapped(painter, self._title, chart.title, title_font, look.color("ink"))
        self._y_axis(painter, plot)
        self._x_axis(painter, plot)
        origin = self.rect.bottomLeft() - QPointF(0, self._legend_height)
        for mark, box in legend_places(chart.marks, self.rect.width(), look):
            draw_legend_entry(painter, box.translated(origin), mark, look)
        return self.mark_painter(painter, plot)

    def mark_painter(self, painter: QPainter, plot: Plot) -> MarkPainter:
        size = 0.7 if plot.width() < self.look.px(380) else 0.85
        return MarkPainter(painter, plot.view, self.look, size)

    @property
    def _title(self) -> QRectF:
        width, font = self.rect.width() - self.corner, self.look.font("small", bold=True)
        height = wrapped(self.chart.title, font, width).height() if self.chart.title else 0
        return QRectF(self.rect.left(), self.rect.top(), width, height)

    @property
    def _legend_height(self) -> float:
        places = legend_places(self.chart.marks, self.rect.width(), self.look)
        return max((box.bottom() for _mark, box in places), default=0)

    def _has_own_line(self, axis: Axis) -> bool:
        """A short name stands in the last tick's place, unless every tick there matters."""
        short = width_of(axis.label, self.look.font("small")) <= self.look.px(_SHORT_NAME)
        fixed = axis.range or axis.names or axis.whole or axis.hidden
        return bool(axis.label) and (bool(fixed) or not short)

    def _y_axis(self, painter: QPainter, plot: Plot) -> None:
        axis, look, inside, line = self.chart.y, self.look, plot.view.rect, self.look.px(_LINE)
        font, muted, left = look.font("small"), look.color("muted"), self.rect.left()
        gutter, name = inside.left() - left - look.px(6), QRectF()
        if self._has_own_line(axis):
            above = QRectF(left, self._title.bottom(), self._title.width(), line)
            draw_line(painter, above, axis.label, font, muted)
        elif axis.label:
            name = QRectF(left, inside.top(), gutter, line)
            draw_line(painter, name, axis.label, look.font("small", bold=True), muted, RIGHT)
        grid, ys = look.color("ink", 0.08), _places(plot.y_ticks, plot.view)[:, 1].tolist()
        for y, (_value, text) in zip(ys, plot.y_ticks, strict=True):
            if axis.ruled:
                painter.fillRect(QRectF(inside.left(), y, inside.width(), 1), grid)
            box = QRectF(left, y - line / 2, gutter, line)
            if not box.intersects(name):
                draw_line(painter, box, text, font, muted, RIGHT)

    def _x_axis(self, painter: QPainter, plot: Plot) -> None:
        axis, look, inside, line = self.chart.x, self.look, plot.view.rect, self.look.px(_LINE)
        font, muted, top = look.font("small"), look.color("muted"), inside.bottom() + look.px(3)
        name = QRectF()
        if self._has_own_line(axis):
            below = QRectF(inside.left(), top if axis.hidden else top + line, inside.width(), line)
            draw_line(painter, below, axis.label, font, muted, CENTRE)
        elif axis.label:
            name = QRectF(inside.right() - look.px(_SHORT_NAME), top, look.px(_SHORT_NAME), line)
            draw_line(painter, name, axis.label, look.font("small", bold=True), muted, RIGHT)
        grid, xs = look.color("ink", 0.05), _places(plot.x_ticks, plot.view)[:, 0].tolist()
        pitch = min(np.diff(xs), default=inside.width())
        for x, (_value, text) in zip(xs, plot.x_ticks, strict=True):
            width = float(width_of(text, font))
            if axis.names:
                width = min(width, pitch - look.px(8))
            elif axis.ruled:
                painter.fillRect(QRectF(x, inside.top(), 1, inside.height()), grid)
            start = min(max(x - width / 2, self.rect.left()), self.rect.right() - width)
            box = QRectF(start, top, width, line)
            if not box.intersects(name):
                draw_line(painter, box, text, font, muted, CENTRE)


def _places(ticks: Ticks, view: PixelMap) -> Floats:
    """Each one's whole pixel, along either axis."""
    return np.floor(view.pixels(np.repeat([value for value, _text in ticks], 2)))


def legend_places(
    marks: Sequence[m.Mark], width: float, look: Theme
) -> Iterator[tuple[m.Mark, QRectF]]:
    x = y = 0.0
    for mark in {mark.label: mark for mark in marks if mark.label}.values():
        size = min(width, look.px(23) + width_of(mark.label, look.font("small")))
        if x and x + size > width:
            x, y = 0, y + look.px(_LINE)
        yield mark, QRectF(x, y, size, look.px(_LINE))
        x += size + look.px(12)


def draw_legend_entry(painter: QPainter, box: QRectF, mark: m.Mark, look: Theme) -> None:
    middle, half = QPointF(box.left() + look.px(9), box.center().y()), look.px(9)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if isinstance(mark, m.Points):
        first = mark.classes[0] if mark.classes is not None and len(mark.classes) else -1
        number = int(first) if mark.color is None else mark.color
        hollow = mark.hollow is not None and bool(mark.hollow.all())
        symbols.draw_symbol(painter, look, middle, number, look.px(4), hollow, mark.style)
    elif isinstance(mark, m.Stacks):
        slices = tuple((int(number), False, 1) for number in np.unique(mark.classes)[:3])
        pies.draw_pie(painter, look, middle, pies.Pie(look.px(7), slices))
    elif isinstance(mark, m.Rings | m.Handle):
        symbols.draw_ring(painter, look.pen(mark.style, mark.color, ring=True), middle, look.px(5))
    elif isinstance(mark, m.Area | m.Boxes | m.Field):
        ink = look.ink(mark.style, mark.color)
        ink.setAlphaF(max(0.3, getattr(mark, "opacity", 0)))
        painter.fillRect(
            QRectF(middle.x() - 0.7 * half, middle.y() - half / 2, 1.4 * half, half), ink
        )
    else:
        painter.setPen(look.pen(mark.style, mark.color))
        painter.drawLine(middle - QPointF(half, 0), middle + QPointF(half, 0))
    painter.restore()
    text = box.adjusted(look.px(23), 0, 0, 0)
    draw_line(painter, text, mark.label, look.font("small"), look.color("muted"))

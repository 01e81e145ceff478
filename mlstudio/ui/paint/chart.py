"""A chart: its title, axes, marks and legend, laid out in a rectangle."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from mlstudio.core.base import marks as m
from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.ui.paint import pies, symbols
from mlstudio.ui.paint.painter import MarkPainter
from mlstudio.ui.paint.text import CENTRE, RIGHT, draw_line, draw_wrapped, width_of, wrapped
from mlstudio.ui.paint.viewport import Viewport, ticks
from mlstudio.ui.theme import Theme

_LINE = 18


def chart_height(chart: Chart, width: float, look: Theme) -> int:
    """The height at which the plot itself has about the chart's aspect."""
    above, below = _bands(chart, width, look)
    return round(above + below + min(chart.aspect * (width - look.px(44)), look.px(400)))


def paint_chart(painter: QPainter, rect: QRectF, chart: Chart, look: Theme) -> Viewport:
    font, muted, line = look.font("small"), look.color("muted"), look.px(_LINE)
    above, below = _bands(chart, rect.width(), look)
    (left, right), (bottom, top) = (_range(chart, k) for k in (0, 1))
    plot = rect.adjusted(0, above, -look.px(8), -below)
    room = plot.height() / look.px(34)
    widths = [width_of(text, font) for _at, text in ticks(chart.y, bottom, top, room)]
    gutter = min(max(widths, default=0) + look.px(7), rect.width() * 0.4)
    plot.setLeft(plot.left() + max(gutter, look.px(24) * (not chart.y.hidden)))
    view = Viewport(plot, (left, right, bottom, top), (chart.x.log, chart.y.log))
    if chart.equal:
        view = Viewport.holding(plot, view.box, equal=True)
    draw_wrapped(painter, rect, chart.title, look.font("small", bold=True), look.color("ink"))
    caption = QRectF(rect.left(), plot.top() - line - look.px(5), rect.width(), line)
    draw_line(painter, caption, chart.y.label, font, muted)
    for value, text in ticks(chart.y, *view.box[2:], room):
        y = round(view.along(1, value)) + 0.5
        painter.setPen(QPen(look.color("border"), 1))
        painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
        box = QRectF(rect.left(), y - line / 2, plot.left() - rect.left() - look.px(5), line)
        draw_line(painter, box, text, font, muted, RIGHT)
    _x_axis(painter, rect, view, chart.x, look)
    MarkPainter(painter, view, look, 0.7 if rect.width() < look.px(420) else 0.85).draw(chart.marks)
    entries = list(legend_places(chart.marks, rect.width(), look))
    origin = QPointF(rect.left(), rect.bottom() - (entries[-1][1].bottom() if entries else 0))
    for mark, box in entries:
        draw_legend_entry(painter, box.translated(origin), mark, look)
    return view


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


def _bands(chart: Chart, width: float, look: Theme) -> tuple[float, float]:
    """The room needed above the plot and below it."""
    line = look.px(_LINE)
    title = wrapped(chart.title, look.font("small", True), width).height() if chart.title else 0
    legend = max((box.bottom() for _m, box in legend_places(chart.marks, width, look)), default=0)
    rows = (not chart.x.hidden) + bool(chart.x.label)
    return title + line * bool(chart.y.label) + look.px(9), line * rows + legend + look.px(4)


def _x_axis(painter: QPainter, rect: QRectF, view: Viewport, axis: Axis, look: Theme) -> None:
    plot, font, muted, line = view.rect, look.font("small"), look.color("muted"), look.px(_LINE)
    marks = ticks(axis, *view.box[:2], plot.width() / look.px(42))
    if axis.names is None and (widest := max((width_of(t, font) for _v, t in marks), default=0)):
        marks = ticks(axis, *view.box[:2], plot.width() / max(look.px(42), widest + look.px(14)))
    for value, text in marks:
        x = view.along(0, value)
        size = min(width_of(text, font), plot.width() / len(marks) if axis.names else np.inf)
        box = QRectF(min(x - size / 2, rect.right() - size), plot.bottom() + look.px(2), size, line)
        draw_line(painter, box, text, font, muted, CENTRE)
    if not axis.hidden:
        painter.setPen(QPen(look.color("idle"), 1))
        painter.drawLine(QLineF(plot.bottomLeft(), plot.bottomRight()))
    box = QRectF(plot.left(), plot.bottom() + line * (not axis.hidden), plot.width(), line)
    draw_line(painter, box, axis.label, font, muted, CENTRE)


def _range(chart: Chart, k: int) -> tuple[float, float]:
    axis = (chart.x, chart.y)[k]
    if axis.names is not None and not axis.range:
        return -0.5, len(axis.names) - 0.5
    values = np.concatenate([np.zeros(0), *(v for mark in chart.marks for v in _reach(mark, k))])
    values = np.array(axis.range, dtype=float) if axis.range else values
    usable = (np.abs(values) < 1e290) & (values > 1e-290 if axis.log else True)
    scaled = np.log10(values[usable]) if axis.log else values[usable]
    low, high = (scaled.min(), scaled.max()) if len(scaled) else (0, 1)
    if high - low <= 1e-12 * abs(high) + 1e-290:
        pad = abs(high) / 10 or 1
    elif axis.range:
        return axis.range if usable.all() else (10**low, 10**high)
    else:
        pad = 0.05 * (high - low)
    low, high = low if low == 0 and high else low - pad, high + pad
    return (10**low, 10**high) if axis.log else (float(low), float(high))


def _reach(mark: m.Mark, k: int) -> Iterator[Floats]:
    """The coordinates along axis `k` that must be in view."""
    for name in ("points", "starts", "ends"):
        if hasattr(mark, name):
            yield np.asarray(getattr(mark, name), dtype=float).reshape(-1, 2)[:, k]
    if isinstance(mark, m.Field):
        yield np.array(mark.box[2 * k : 2 * k + 2])
    if isinstance(mark, m.Rule) and (value := (mark.x, mark.y)[k]) is not None:
        yield np.array([value])

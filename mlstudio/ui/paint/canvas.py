"""The canvas's picture: like a chart, but filling its rectangle, with the ticks inside."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter, QPen

from mlstudio.core.base.arrays import Box
from mlstudio.core.base.blocks import Axis
from mlstudio.core.base.marks import Mark
from mlstudio.core.base.stacks import stacked
from mlstudio.core.scene import Scene
from mlstudio.core.scene.layout import box_of, layout_of
from mlstudio.core.views.canvas.frame import Frame, own_line, points_of
from mlstudio.ui.paint.painter import MarkPainter, Sizes
from mlstudio.ui.paint.symbols import is_raster
from mlstudio.ui.paint.text import RIGHT, draw_line, width_of
from mlstudio.ui.paint.viewport import Viewport, ticks
from mlstudio.ui.theme import Theme


def viewport_of(scene: Scene, rect: QRectF) -> Viewport:
    return Viewport.holding(rect, box_of(scene), layout_of(scene).equal)


def paint_canvas(
    painter: QPainter, view: Viewport, scene: Scene, frame: Frame, look: Theme,
    more: Sequence[Mark] = (), stale: bool = False,
) -> Sizes:  # fmt: skip
    """Draw `scene`'s points with `frame`'s marks, faded if `stale`."""
    cramped = min(view.rect.width(), view.rect.height()) < look.px(340)
    layout, artist = layout_of(scene), MarkPainter(painter, view, look, 0.8 if cramped else 1)
    if is_raster(painter):
        ratio = painter.device().devicePixelRatioF()
        paper = _paper(view.rect.size().toTuple(), view.box, layout.x, layout.y, look, ratio)
        painter.drawImage(view.rect.topLeft(), paper)
    else:
        _paint_paper(painter, view, layout.x, layout.y, look)
    fitted = [*frame.marks, *more]
    if stale:
        artist.draw(fitted)
        painter.fillRect(view.rect, look.color("card", 0.65))
    rows = stacked(points_of(scene, frame), layout.stacks)
    artist.draw([*([] if stale else fitted), rows, *own_line(scene)])
    return artist.sizes


@lru_cache(maxsize=4)
def _paper(
    size: tuple[float, float], box: Box, x: Axis, y: Axis, look: Theme, ratio: float
) -> QImage:
    """The grid and its numbers, which stay the same all through a drag."""
    image = QImage((QSizeF(*size) * ratio).toSize(), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        _paint_paper(painter, Viewport(QRectF(0, 0, *size), box), x, y, look)
    return image


def _paint_paper(
    painter: QPainter, view: Viewport, x_axis: Axis, y_axis: Axis, look: Theme
) -> None:
    rect, font, line = view.rect, look.font("small"), look.px(16)
    painter.fillRect(rect.adjusted(0, 0, 1, 1), look.color("card"))
    grid, muted, inset = QPen(look.color("ink", 0.06), 1), look.color("muted"), look.px(5)
    bold = look.font("small", bold=True)
    x_name = min(width_of(x_axis.label, bold), rect.width() / 3)
    across = ticks(x_axis, *view.box[:2], rect.width() / look.px(60))
    if (widest := max((width_of(text, font) for _at, text in across), default=0)) > look.px(45):
        across = ticks(x_axis, *view.box[:2], rect.width() / (widest + look.px(20)))
    all_needed = bool(x_axis.names) or x_axis.whole  # so the axis's name makes way instead
    for value, text in across:
        x = round(view.along(0, value)) + 0.5
        painter.setPen(grid)
        painter.drawLine(QLineF(x, rect.top(), x, rect.bottom()))
        size = min(width_of(text, font), rect.width() / len(across))
        box = QRectF(x + inset - 1, rect.bottom() - line - 2, size, line)
        if all_needed:
            box.moveLeft(x - size / 2)
        if all_needed or box.right() < rect.right() - x_name - 2 * inset:
            draw_line(painter, box, text, font, muted)
    for value, text in ticks(y_axis, *view.box[2:], rect.height() / look.px(60)):
        y = round(view.along(1, value)) + 0.5
        painter.setPen(grid)
        painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
        box = QRectF(rect.left() + inset, y - line, rect.width() / 3, line)
        if rect.top() + line + inset < box.top() and y < rect.bottom() - line:
            draw_line(painter, box, text, font, muted)
    corner = QRectF(rect.right() - x_name - inset, rect.bottom() - line - 2, x_name, line)
    if all_needed:
        corner.translate(0, -line)
    draw_line(painter, corner, x_axis.label, bold, muted, RIGHT)
    corner = QRectF(rect.left() + inset, rect.top() + inset / 2, rect.width() / 3, line)
    draw_line(painter, corner, y_axis.label, bold, muted)

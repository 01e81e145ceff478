"""Points and rings. Classes differ by shape as well as by colour.

Many symbols are stamped from a sheet of ready-drawn ones in a single call, and a great many are
set as pixels; a vector figure gets true outlines.
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
)

from mlstudio.core.base.arrays import Floats, Ints, Mask
from mlstudio.core.base.marks import Style
from mlstudio.ui.paint import batches
from mlstudio.ui.theme import Theme

RADIUS, RING, HALO, TIGHT_HALO = 5.2, 10.5, 13.5, 8.0
_SPECKS_FROM = 8_000
_LIGHTEST, _HEAVIEST = 1 / 5, 10  # weights beyond these would vanish, or bury their neighbours
# Corners, the first one's angle, and the radii that they take in turn.
_SHAPES = (
    (0, 0, (1,)), (3, 90, (1.36,)), (4, 45, (1.26,)), (4, 0, (1.3,)),
    (3, 270, (1.36,)), (10, 90, (1.45, 0.66)), (5, 90, (1.15,)), (8, 45, (1.45, 0.55)),
    (8, 0, (1.5, 0.6)), (6, 0, (1.12,)), (3, 180, (1.36,)), (3, 0, (1.36,)),
)  # fmt: skip


def radius_for(count: int) -> float:
    """Points shrink as they crowd."""
    return round(4 * min(RADIUS, max(2.0, RADIUS * (150 / max(count, 1)) ** 0.27))) / 4


def growth_for(weights: Floats) -> Floats:
    """Factors of the radius that make area follow weight. They are few, as each needs a sheet."""
    return 2 ** (np.round(3 * np.log2(weights.clip(_LIGHTEST, _HEAVIEST))) / 6)


def draw_symbol(
    painter: QPainter, look: Theme, at: QPointF, number: int, radius: float,
    hollow: bool = False, style: Style = "series",
) -> None:  # fmt: skip
    ink, paper = look.ink(style, number), look.color("card")
    if hollow:
        painter.setPen(QPen(ink, 0.32 * radius))
    else:
        painter.setPen(QPen(paper, 0.16 * radius) if radius > 2.6 else Qt.PenStyle.NoPen)
    painter.setBrush(paper if hollow else ink)
    # Past the twelfth class the colours repeat, each time with other shapes.
    shape = 0 if number < 0 else (number + number // len(_SHAPES)) % len(_SHAPES)
    painter.drawPath(_outline(shape, radius * (0.9 if hollow else 1.08)).translated(at))


def draw_ring(
    painter: QPainter, pen: QPen, at: QPointF, radius: float, fill: QColor | None = None
) -> None:
    painter.setPen(pen)
    painter.setBrush(fill or Qt.BrushStyle.NoBrush)
    painter.drawEllipse(at, radius, radius)


def draw_points(
    painter: QPainter, look: Theme, pixels: Floats, classes: Ints, hollow: Mask,
    radius: float, style: Style,
) -> None:  # fmt: skip
    kinds = 2 * (classes + 1) + hollow
    if len(pixels) >= _SPECKS_FROM and (is_raster(painter) or len(pixels) > 5 * _SPECKS_FROM):
        _draw_specks(painter, look, pixels, kinds, style)
    else:
        stamp(painter, pixels, kinds, 1.7 * radius, _symbol_artist(look, radius, style))


def draw_rings(
    painter: QPainter, look: Theme, pixels: Floats, radius: float,
    style: Style, color: int | None, halo: bool,
) -> None:  # fmt: skip
    artist = _ring_artist(look, radius, style, color, halo)
    stamp(painter, pixels, np.zeros(len(pixels), dtype=int), radius + look.px(2), artist)


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


Artist = Callable[[QPainter, QPointF, int], None]


@lru_cache(maxsize=128)
def _symbol_artist(look: Theme, radius: float, style: Style) -> Artist:
    return lambda p, at, kind: draw_symbol(p, look, at, kind // 2 - 1, radius, kind % 2 == 1, style)


@lru_cache(maxsize=64)
def _ring_artist(look: Theme, radius: float, style: Style, color: int | None, halo: bool) -> Artist:
    pen, fill = look.pen(style, color, ring=True), look.ink(style, color)
    pen.setWidthF(min(pen.widthF(), radius / (9 if halo else 5)))
    fill.setAlphaF(0.16)
    return lambda painter, at, _kind: draw_ring(painter, pen, at, radius, fill if halo else None)


def stamp(painter: QPainter, pixels: Floats, kinds: Ints, reach: float, artist: Artist) -> None:
    if not is_raster(painter):
        for (x, y), kind in zip(pixels.tolist(), kinds.tolist(), strict=True):
            artist(painter, QPointF(x, y), kind)
    elif len(pixels):
        ratio = painter.device().devicePixelRatioF()
        side = 2 * int(np.ceil(reach * ratio))
        cells = 8 * (int(kinds.max()) // 8 + 1)  # some to spare, so that a sheet is seldom remade
        batches.stamp(painter, _sheet(artist, side, ratio, cells), pixels, kinds)


@lru_cache(maxsize=128)
def _sheet(artist: Artist, side: int, ratio: float, cells: int) -> QPixmap:
    sheet = QPixmap(side * cells, side)
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        for kind in range(cells):
            artist(painter, QPointF(kind + 0.5, 0.5) * side / ratio, kind)
    return sheet


def _draw_specks(painter: QPainter, look: Theme, pixels: Floats, kinds: Ints, style: Style) -> None:
    """One square of an image for each point, which at this density is all that the eye sees."""
    side = max(1, look.px(3 if len(pixels) < 2 * _SPECKS_FROM else 2))
    x, y = (pixels.T * (1 / side)).astype(np.int32)
    left, top = int(x.min()), int(y.min())
    width, height = int(x.max()) - left + 1, int(y.max()) - top + 1
    inks = [look.ink(style, kind // 2 - 1) for kind in range(int(kinds.max()) + 1)]
    palette = [(ink.lighter(160) if kind % 2 else ink).rgba() for kind, ink in enumerate(inks)]
    specks = np.zeros(height * width, dtype=np.uint32)
    specks[(y - top) * width + (x - left)] = np.array(palette, dtype=np.uint32)[kinds]
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    target = QRectF(left * side, top * side, width * side, height * side)
    batches.draw_image(painter, target, specks.reshape(height, width))


@cache
def _outline(shape: int, radius: float) -> QPainterPath:
    corners, first, radii = _SHAPES[shape]
    path = QPainterPath()
    if corners:
        angles = np.radians(first + 360 * np.arange(corners) / corners)
        tips = radius * np.resize(radii, corners) * np.exp(-1j * angles)
        path.addPolygon(QPolygonF([QPointF(tip.real, tip.imag) for tip in tips]))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), radius, radius)
    return path

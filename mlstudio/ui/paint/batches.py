"""NumPy arrays into Qt's painter.

pyqtgraph hands Qt a whole array with no Python loop, which is what makes thousands of marks
quick. Importing it takes a quarter of the start, though, so a small picture does without.
"""

import sys
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPixmap, QPolygonF

from mlstudio.core.base.arrays import Floats, Ints

FEW = 420


def draw_lines(painter: QPainter, pairs: Floats) -> None:
    """Each row is x and y of one end, then of the other. Rows with a NaN are passed over."""
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    if _in_bulk(pairs):
        lines = _batch(QLineF, pairs)  # named, since Qt is given only a pointer into it
        painter.drawLines(*lines.drawargs())
    elif len(pairs):
        painter.drawLines([QLineF(*pair) for pair in pairs.tolist()])


def path_through(pixels: Floats) -> QPainterPath:
    """Lifted wherever a point is NaN."""
    if _in_bulk(pixels):
        from pyqtgraph import arrayToQPath

        return arrayToQPath(*pixels.T, connect="finite")
    path, gaps = QPainterPath(), np.flatnonzero(np.isnan(pixels).any(axis=1)).tolist()
    for before, after in zip([-1, *gaps], [*gaps, len(pixels)], strict=True):
        path.addPolygon(QPolygonF([QPointF(*p) for p in pixels[before + 1 : after].tolist()]))
    return path


def stamp(painter: QPainter, sheet: QPixmap, pixels: Floats, cells: Ints) -> None:
    """At each place, draw that square cell of `sheet`, pixel for pixel of the screen."""
    side, ratio = sheet.height(), painter.device().devicePixelRatioF()
    centres, size = np.round(pixels * ratio) / ratio, side / ratio
    if _in_bulk(pixels):
        table = np.empty((len(pixels), 10))  # x, y, the source's rectangle, scales, turn, opacity
        table[:, 3:] = (0, side, side, 1 / ratio, 1 / ratio, 0, 1)
        table[:, :2], table[:, 2] = centres, cells * side
        fragments = _batch(QPainter.PixmapFragment, table)
        painter.drawPixmapFragments(*fragments.drawargs(), sheet)  # type: ignore[call-arg]
        return
    tiles = {cell: sheet.copy(cell * side, 0, side, side) for cell in set(cells.tolist())}
    for tile in tiles.values():
        tile.setDevicePixelRatio(ratio)
    for (x, y), cell in zip((centres - size / 2).tolist(), cells.tolist(), strict=True):
        painter.drawPixmap(QPointF(x, y), tiles[cell])


def draw_image(painter: QPainter, target: QRectF, argb: Ints) -> None:
    """`argb` holds premultiplied pixels, row by row."""
    argb, form = np.ascontiguousarray(argb), QImage.Format.Format_ARGB32_Premultiplied
    painter.drawImage(target, QImage(argb.data, argb.shape[1], argb.shape[0], form))


def _in_bulk(rows: Floats) -> bool:
    return len(rows) > (FEW // 10 if "pyqtgraph" in sys.modules else FEW)


def _batch(kind: type, table: Floats) -> Any:
    from pyqtgraph.Qt.internals import PrimitiveArray

    batch = PrimitiveArray(kind, table.shape[1])
    batch.resize(len(table))
    batch.ndarray()[:] = table
    return batch

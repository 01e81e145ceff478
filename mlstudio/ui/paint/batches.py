"""NumPy arrays into Qt's painter.

pyqtgraph hands Qt a whole array with no Python loop, which is what makes thousands of marks quick.
"""

import numpy as np
from pyqtgraph import arrayToQPath
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPixmap

from mlstudio.core.base.arrays import Floats, Ints


def draw_lines(painter: QPainter, pairs: Floats) -> None:
    """Each row is x and y of one end, then of the other."""
    lines = _batch(QLineF, pairs)  # named, since Qt is given only a pointer into it
    if len(lines):
        painter.drawLines(*lines.drawargs())


def draw_rectangles(painter: QPainter, starts: Floats, ends: Floats) -> None:
    """Between opposite corners."""
    rectangles = _batch(QRectF, np.hstack([np.minimum(starts, ends), np.abs(ends - starts)]))
    if len(rectangles):
        painter.drawRects(*rectangles.drawargs())


def path_through(pixels: Floats) -> QPainterPath:
    """Lifted wherever a point is NaN."""
    return arrayToQPath(*pixels.T, connect="finite")


def stamp(painter: QPainter, sheet: QPixmap, pixels: Floats, cells: Ints) -> None:
    """At each place, draw that square cell of `sheet`, pixel for pixel of the screen."""
    side, ratio = sheet.height(), painter.device().devicePixelRatioF()
    table = np.empty((len(pixels), 10))  # x, y, the source's rectangle, scales, turn, opacity
    table[:, 3:] = (0, side, side, 1 / ratio, 1 / ratio, 0, 1)
    table[:, :2], table[:, 2] = np.round(pixels * ratio) / ratio, cells * side
    fragments = _batch(QPainter.PixmapFragment, table)
    painter.drawPixmapFragments(*fragments.drawargs(), sheet)  # type: ignore[call-arg]


def draw_image(painter: QPainter, target: QRectF, argb: Ints) -> None:
    """`argb` holds premultiplied pixels, row by row."""
    argb, form = np.ascontiguousarray(argb), QImage.Format.Format_ARGB32_Premultiplied
    painter.drawImage(target, QImage(argb.data, argb.shape[1], argb.shape[0], form))


def _batch(kind: type, table: Floats) -> PrimitiveArray:
    """Rows with a NaN are passed over."""
    if np.isnan(table).any():
        table = table[~np.isnan(table).any(axis=1)]
    batch = PrimitiveArray(kind, table.shape[1])
    batch.resize(len(table))
    batch.ndarray()[:] = table
    return batch

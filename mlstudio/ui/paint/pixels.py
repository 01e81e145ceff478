"""Whole arrays of places between data and pixels. Qt's transforms take one point at a time."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlstudio.core.base.arrays import Box, Floats, Mask

_FAR = 1e5  # pixels; Qt's painter is slow or wrong much further out


@dataclass(frozen=True, eq=False)
class PixelMap:
    """A plot's transform at one moment. On a log axis it applies to the logarithm."""

    rect: QRectF
    box: Box  # what `rect` shows
    scale: Floats  # pixels to a unit, along x and y
    offset: Floats
    logs: Mask

    def pixels(self, points: Floats) -> Floats:
        # Laid out axis by axis, which NumPy runs through far faster than pair by pair.
        xy = np.array(np.reshape(points, (-1, 2)).T, dtype=float, order="C")
        with np.errstate(all="ignore"):
            if self.logs.any():
                xy[self.logs] = np.log10(xy[self.logs])
            xy *= self.scale[:, None]
            xy += self.offset[:, None]
        return np.minimum(np.maximum(xy, -_FAR, out=xy), _FAR, out=xy).T

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels(np.array([x, y]))[0])

    def data(self, pixel: QPointF) -> Floats:
        place = (np.array([pixel.x(), pixel.y()]) - self.offset) / self.scale
        place[self.logs] = 10 ** place[self.logs]
        return place

    def nearest(self, pixel: QPointF) -> QPointF:
        """The pixel itself if it is in view, and else the closest one that is."""
        x = min(max(pixel.x(), self.rect.left()), self.rect.right())
        return QPointF(x, min(max(pixel.y(), self.rect.top()), self.rect.bottom()))

    def visible(self, pixels: Floats, others: Floats | None = None) -> Mask:
        """Which of these pixels are in view, or of the boxes between them and the `others`."""
        return inside(self.rect.adjusted(-1, -1, 1, 1), pixels, others)


def inside(rect: QRectF, pixels: Floats, others: Floats | None = None) -> Mask:
    low = high = pixels.T
    if others is not None:
        low, high = np.minimum(pixels, others).T, np.maximum(pixels, others).T
    across = (high[0] >= rect.left()) & (low[0] <= rect.right())
    return across & (high[1] >= rect.top()) & (low[1] <= rect.bottom())

"""The mapping between data and pixels, and where an axis's ticks go."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.blocks import Axis
from mlstudio.core.base.numerals import number
from mlstudio.core.views.canvas.dates import date_ticks

_FAR = 1e5  # pixels; Qt's painter is slow or wrong much further out


@dataclass(frozen=True)
class Viewport:
    rect: QRectF
    box: Box
    logs: tuple[bool, bool] = (False, False)

    @classmethod
    def holding(cls, rect: QRectF, box: Box, equal: bool) -> "Viewport":
        """Shows all of `box`, and more along one axis if the scales are to be `equal`."""
        if not equal:
            return cls(rect, box)
        left, right, bottom, top = box
        unit = max((right - left) / max(rect.width(), 1), (top - bottom) / max(rect.height(), 1))
        x, y = (left + right) / 2, (bottom + top) / 2
        dx, dy = unit * max(rect.width(), 1) / 2, unit * max(rect.height(), 1) / 2
        return cls(rect, (x - dx, x + dx, y - dy, y + dy))

    def along(self, axis: int, value: float) -> float:
        return float(self.pixels(np.array([value, value]))[0, axis])

    def pixels(self, points: Floats) -> Floats:
        # Laid out axis by axis, which NumPy runs through far faster than pair by pair.
        xy = np.array(np.reshape(points, (-1, 2)).T, dtype=float, order="C")
        low, scale, start = self._mapping
        with np.errstate(all="ignore"):
            for axis in (0, 1):
                if self.logs[axis]:
                    np.log(xy[axis], out=xy[axis])
            xy -= low
            xy *= scale
            xy += start
        return np.minimum(np.maximum(xy, -_FAR, out=xy), _FAR, out=xy).T

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels(np.array([x, y]))[0])

    def data(self, pixel: QPointF) -> Floats:
        place = np.empty(2)
        for axis, at in enumerate((pixel.x(), pixel.y())):
            (low, high), (start, length) = self.box[2 * axis : 2 * axis + 2], self._span(axis)
            t = (at - start) / length
            place[axis] = low * (high / low) ** t if self.logs[axis] else low + t * (high - low)
        return place

    def visible(self, pixels: Floats, margin: float = 12) -> Floats:
        (x, y), r = pixels.T, self.rect.adjusted(-margin, -margin, margin, margin)
        return (x >= r.left()) & (x <= r.right()) & (y >= r.top()) & (y <= r.bottom())

    @cached_property
    def _mapping(self) -> Floats:
        """For each axis as a column vector: its low end, pixels per unit, and its first pixel."""
        rows = []
        for axis in (0, 1):
            ends, (start, length) = self.box[2 * axis : 2 * axis + 2], self._span(axis)
            low, high = map(math.log, ends) if self.logs[axis] else ends
            rows.append((low, length / (high - low), start))
        return np.array(rows).T[:, :, None]

    def _span(self, axis: int) -> tuple[float, float]:
        r = self.rect
        return (r.left(), r.width() or 1) if axis == 0 else (r.bottom(), -r.height() or -1)


def ticks(axis: Axis, low: float, high: float, room: float) -> list[tuple[float, str]]:
    """Round values between `low` and `high` with their labels: at most about `room` of them."""
    low, high, room = min(low, high), max(low, high), max(room, 2)
    if axis.hidden:
        return []
    if axis.names is not None:
        shown = range(max(0, math.ceil(low)), min(len(axis.names), math.floor(high) + 1))
        return [(k, axis.names[k]) for k in shown[:: max(1, int(len(shown) / room / 2))]]
    if axis.time:
        return date_ticks(low, high, room)
    if axis.log and high / low >= 30:
        powers = range(math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9) + 1)
        stride = math.ceil(len(powers) / room)
        return [(10.0**p, _label(axis, 10.0**p, 10.0**p)) for p in powers if p % stride == 0]
    least = max((high - low) / room, 1 if axis.whole else 0)
    unit = 10.0 ** math.floor(math.log10(least))
    step = unit * next(m for m in (1, 2, 5, 10) if m * unit >= least * 0.999)
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(k * step, _label(axis, k * step, step)) for k in steps]


def _label(axis: Axis, value: float, step: float) -> str:
    if axis.share:
        value, step = 100 * value, 100 * step
    digits = (
        1 + math.floor(math.log10(abs(value) or step) + 1e-9) - math.floor(math.log10(step) + 1e-9)
    )
    text = number(float(f"{value:.{digits}g}"), digits)
    return text.removeprefix("1×") + "%" * axis.share

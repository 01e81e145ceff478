"""An axis's ticks. pyqtgraph places them, and we word them as numbers are worded elsewhere."""

import math

import numpy as np
from pyqtgraph import AxisItem, DateAxisItem, ViewBox
from pyqtgraph.graphicsItems.DateAxisItem import (
    MAX_REGULAR_TIMESTAMP,
    MIN_REGULAR_TIMESTAMP,
    TickSpec,
    ZoomLevel,
    makeSStepper,
    makeYStepper,
)
from PySide6.QtGui import QFontMetrics

from mlstudio.core.base.blocks import Axis
from mlstudio.core.base.numerals import number
from mlstudio.core.data.dataset import SECONDS_A_DAY as DAY
from mlstudio.ui.paint.text import width_of
from mlstudio.ui.theme import Theme

Ticks = list[tuple[float, str]]  # each value, with its label

_SLACK = 1e-9  # so that rounding loses no tick at the very end of a range, and no digit
_WIDE = 30  # from this ratio between its ends, a log axis has ticks at powers of ten only
_BENT = 8  # and from this one at 1, 2 and 5, since even steps would leave its lower half bare
_DENSITY = 1.4  # of ticks, over pyqtgraph's usual


def _next_month(seconds: float, months: int, first: bool) -> float:
    """pyqtgraph's own steps start from the first month in view, and so would shift in a pan."""
    month = np.datetime64(int(seconds), "s").astype("datetime64[M]").astype(int)
    later = np.datetime64(int(month // months + 1) * months, "M")
    return float(later.astype("datetime64[s]").astype(int))


# Each level, by its longest step in seconds. Year first reads the same in every language.
_DATE_LEVELS = {
    longest: ZoomLevel([TickSpec(unit, stepper, form, counts)], form.replace("%", "0") + "0000")
    for longest, unit, stepper, form, counts in (
        (math.inf, 365 * DAY, makeYStepper(1), "%Y", [1, 2, 5]),
        (180 * DAY, 30 * DAY, _next_month, "%Y-%m", [1, 2, 3, 6]),
        (14 * DAY, DAY, makeSStepper(DAY), "%Y-%m-%d", [1, 2, 7, 14]),
        (DAY / 2, 60, makeSStepper(60), "%Y-%m-%d %H:%M", [1, 2, 5, 15, 30, 60, 180, 360, 720]),
        (30, 1, makeSStepper(1), "%Y-%m-%d %H:%M:%S", [1, 2, 5, 15, 30]),
    )
}


class Ticker(DateAxisItem):
    """It is never shown itself: our painter writes the ticks, so that an export has the same."""

    def __init__(self, parent: ViewBox, look: Theme) -> None:
        super().__init__(utcOffset=0, parent=parent)
        self.hide()
        self.look, self.zoomLevels = look, _DATE_LEVELS
        self.fontMetrics = QFontMetrics(look.font("small"))
        self.setTickDensity(_DENSITY / math.sqrt(look.scale))

    def ticks(self, axis: Axis, low: float, high: float, length: float, upright: bool) -> Ticks:
        """For an axis that is `length` pixels long, with no label touching the next."""
        if axis.hidden:
            return []
        if axis.time:
            return self._dates(low, high, length)
        line, font = self.look.px(14), self.look.font("small")
        if axis.names is not None:  # which are cut short before any is left out
            stride = math.ceil((line if upright else 2 * line) * (high - low) / length)
            shown = range(0, len(axis.names), stride)
            return [(k, axis.names[k]) for k in shown if low <= k <= high]
        for sparseness in (1, 2, 4, 8):
            ticks = self._numbers(axis, low, high, length, sparseness)
            widest = 0 if upright else max((width_of(text, font) for _, text in ticks), default=0)
            if (len(ticks) - 1) * (widest + line) <= length:
                break
        return ticks

    def _numbers(self, axis: Axis, low: float, high: float, length: float, sparse: int) -> Ticks:
        powers = axis.log and high / low >= _WIDE
        if axis.log and not powers and high / low >= _BENT:
            first = 10.0 ** math.floor(math.log10(low))
            rounds = (first * k for k in (1, 2, 5, 10, 20, 50, 100, 200))
            return [(v, _label(axis, v, v)) for v in rounds if low <= v <= high][::sparse]
        if powers:
            low, high = math.log10(low), math.log10(high)
        self.setTickSpacing()  # back to pyqtgraph's own choice
        step = self.tickSpacing(0, sparse * (high - low), length)[0][0]
        if powers or axis.whole:
            step = max(step, 1)
        self.setTickSpacing(levels=[(step, 0)])
        slack = _SLACK * step
        ((_step, values),) = AxisItem.tickValues(self, low - slack, high + slack, length)
        if powers:
            return [(10**power, _label(axis, 10**power, 10**power)) for power in values]
        return [(value, _label(axis, round(value / step) * step, step)) for value in values]

    def _dates(self, low: float, high: float, length: float) -> Ticks:
        first, last = max(low * DAY, MIN_REGULAR_TIMESTAMP), min(high * DAY, MAX_REGULAR_TIMESTAMP)
        length *= (last - first) / ((high - low) * DAY)  # of the part that the calendar reaches
        if length < 1:
            return []
        ((step, seconds),) = self.tickValues(first, last, length)
        labels = self.tickStrings(seconds, 1, step)
        return [(moment / DAY, text) for moment, text in zip(seconds, labels, strict=True)]


def _label(axis: Axis, value: float, step: float) -> str:
    """With just the digits that tell it from the next tick."""
    if axis.share:
        value, step = 100 * value, 100 * step
    first, last = (math.floor(math.log10(size) + _SLACK) for size in (abs(value) or step, step))
    digits = 1 + first - last
    text = number(float(f"{value:.{digits}g}"), digits).removeprefix("1×")
    return f"{text}%" if axis.share else text

"""What follows from a chart's marks: the box that holds them, and where each item lies."""

import numpy as np

from mlstudio.core.base.arrays import Box, Floats
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.i18n import _
from mlstudio.core.base.marks import Card, Cards, Field, Mark, Rule

LARGEST = 1e290  # any further out, or nearer to 0 on a log axis, and the arithmetic overflows
NARROWEST = 1e-11  # a range, over the size of its ends: any less, and rounding would show
_PADDING = 0.05  # of a range, at each end
_BORDER = 14  # round a diagram, in its units
# A diagram's pixels to a unit.
_VAST = 0.2  # any fewer, and one readable screenful would show too little of it
LEGIBLE = 0.45  # any fewer, and its text is left out
_READABLE, _COMFORTABLE, _MOST_ENLARGED = 0.6, 0.8, 1.25


def name_of(chart: Chart) -> str:
    axes = " – ".join(filter(None, (chart.y.label, chart.x.label)))
    return chart.title or chart.heading or axes or _("Chart")


def cards_of(chart: Chart) -> list[Card]:
    """A diagram's nodes. Any other chart has none."""
    framed = (mark for mark in chart.marks if isinstance(mark, Cards) and mark.framed)
    return [card for mark in framed for card in mark.cards]


def main_card(chart: Chart) -> Card | None:
    """The selected one, or else the first."""
    cards = cards_of(chart)
    return next((card for card in cards if card.selected), cards[0] if cards else None)


def corners(mark: Mark) -> tuple[Floats, Floats]:
    """Two opposite corners of each of its items. A point is both of its own."""
    if isinstance(mark, Field):
        return np.array([mark.box[::2]]), np.array([mark.box[1::2]])
    if isinstance(mark, Rule):
        points = np.array([[mark.x, mark.y]], dtype=float)  # None becomes NaN
    else:
        points = getattr(mark, "points", np.zeros((0, 2)))
    return getattr(mark, "starts", points), getattr(mark, "ends", points)


def whole_box(chart: Chart) -> Box:
    """The axes' own ranges, or else whatever holds the marks."""
    places = [np.reshape(ends, (-1, 2)) for mark in chart.marks for ends in corners(mark)]
    xs, ys = np.vstack([np.zeros((0, 2)), *places]).T
    if main_card(chart):
        low, high = np.nanmin([xs, ys], axis=1) - _BORDER, np.nanmax([xs, ys], axis=1) + _BORDER
        return low[0], high[0], low[1], high[1]
    return *range_of(chart.x, xs), *range_of(chart.y, ys)


def diagram_box(whole: Box, width: float, height: float, opens_at: Card | None) -> Box:
    """What so many pixels show of a diagram: all of it, or else a part that can be read.

    A vast one opens whole, as a map, unless a card is selected.
    """
    lows, highs = np.array(whole[::2]), np.array(whole[1::2])
    pixels, middle = np.maximum((width, height), 1), (lows + highs) / 2
    scale = min(*(pixels / (highs - lows)), _MOST_ENLARGED)
    if opens_at and scale < _READABLE and (opens_at.selected or scale > _VAST):
        scale = _COMFORTABLE
        spare = np.maximum(highs - lows - pixels / scale, 0) / 2  # so that it shows no more blank
        card = np.add(opens_at.box[::2], opens_at.box[1::2]) / 2
        middle = np.clip(card, middle - spare, middle + spare)
    (left, bottom), (right, top) = middle - pixels / scale / 2, middle + pixels / scale / 2
    return left, right, bottom, top


def range_of(axis: Axis, values: Floats) -> tuple[float, float]:
    """The axis's own range, or else one that holds the `values` with room to spare."""
    if axis.range:
        values = np.array(axis.range, dtype=float)
    elif axis.names:
        return -0.5, len(axis.names) - 0.5
    values = values[np.abs(values) < LARGEST]
    if axis.log:
        values = np.log10(values[values > 1 / LARGEST])
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if high - low <= NARROWEST * abs(high) + 1 / LARGEST:
        padding = abs(high) / 10 if abs(high) > 1 / LARGEST else 1
    else:
        padding = 0 if axis.range else _PADDING * (high - low)
    if low != 0 or high == 0:  # bars stand on the axis
        low -= padding
    high += padding
    return (10**low, 10**high) if axis.log else (low, high)

"""One column's values as bars, each divided among the classes."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats, Ints, fractional
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import _, ngettext
from mlstudio.core.base.marks import Boxes, Labels, Mark, Pick
from mlstudio.core.base.numerals import number
from mlstudio.core.data.dataset import Column
from mlstudio.core.views.panes.columns.profiles import Profile

_MOST_BINS, _MOST_BARS, _MOST_CLASS_BARS, _LISTED_CLASSES = 30, 6, 12, 6
_ASPECT, _ASPECT_A_BAR = 0.29, 0.06
_SLACK = 1e-9  # so that 0.3 is in the bin that starts at 3 × 0.1


def value_text(column: Column, value: float, digits: int = 6) -> str:
    """As it would be typed, but with no more than so many digits."""
    if column.levels is not None or column.time:
        return column.text(value)
    rounded = float(f"{value:.{digits}g}")
    return number(rounded, len(f"{rounded:.{digits}e}".partition("e")[0].strip("-0")) - 1 or 1)


def binned(profile: Profile) -> tuple[Floats, Ints]:
    """Round edges, and each row's bin between them: −1 for a gap or an outlier."""
    values, (low, high) = profile.column.values, profile.bulk[[0, -1]]
    least = (high - low) / min(_MOST_BINS, 3 * len(profile.bulk) ** (1 / 3))
    least = least if least > TINY else max(abs(low) / 10, 1)
    power = 10.0 ** math.floor(math.log10(least))
    width = next(k * power for k in (1, 2, 5, 10, 20) if k * power >= least)
    start = math.floor(low / width + _SLACK) * width
    if width <= 1 and not fractional(profile.bulk):  # each whole number is under its own bar
        start, width = low - 0.5, 1
    places = np.floor((values - start) / width + _SLACK).clip(0, 2 * _MOST_BINS)
    bins = np.where((values >= low) & (values <= high), places, -1).astype(int)
    return start + width * np.arange(bins.max() + 2), bins


def tally(bins: Ints, colors: Ints) -> Ints:
    """Rows counted by bin, and within it by class. Those with no class come first."""
    shape = bins.max() + 2, colors.max() + 2
    counts = np.bincount((bins + 1) * shape[1] + colors + 1, minlength=shape[0] * shape[1])
    return counts.reshape(shape)[1:]


def stacked(lefts: Floats, rights: Floats, counts: Floats | Ints, floor: float = 0.0) -> Boxes:
    """Upright bars for a `tally`."""
    bars, kinds = np.nonzero(counts)
    tops = floor + counts.cumsum(axis=1)[bars, kinds]
    starts, ends = xy(lefts[bars], tops - counts[bars, kinds]), xy(rights[bars], tops)
    return Boxes(starts, ends, 0.85, kinds - 1)


def histogram(profile: Profile, colors: Ints, labels: Sequence[str]) -> Chart:
    column, (edges, bins) = profile.column, binned(profile)
    counts, lefts, rights = tally(bins, colors), edges[:-1], edges[1:]
    top, space = 1.05 * counts.sum(axis=1).max(), 0.05 * (edges[1] - edges[0])
    whole = not fractional(profile.bulk)
    if whole and fractional(edges):
        names = [value_text(column, left + 0.5, 15) for left in lefts]
    else:
        ends = [value_text(column, edge, 12) for edge in edges]
        names = [f"[{left}, {right})" for left, right in pairwise(ends)]
    marks: list[Mark] = [
        stacked(lefts + space, rights - space, counts),
        Boxes(xy(lefts, 0), xy(rights, top), 0, picks=_picks(names, counts, labels)),
    ]
    for end, side, form in ((0, 1, "← {}"), (-1, -1, "{} →")):
        if profile.known[end] != profile.bulk[end]:
            text = form.format(value_text(column, profile.known[end]))
            marks.append(Labels(xy(edges[end], top), [text], (side, -1), True, style="wrong"))
    room = 6 * space if len(lefts) > 2 else 20 * space
    shown = edges[0] - room, edges[-1] + room
    across = Axis(range=shown, whole=whole, time=column.time, ruled=False)
    return Chart(marks, across, Axis(range=(0, top), whole=True), aspect=_ASPECT)


def bar_chart(profile: Profile, colors: Ints, labels: Sequence[str], is_target: bool) -> Chart:
    """The commonest values, and one more bar for all the others."""
    column, most = profile.column, _MOST_CLASS_BARS if is_target else _MOST_BARS
    every = tally(np.fmax(column.values, -1).astype(int), colors)
    order = np.argsort(-every.sum(axis=1), kind="stable")[: profile.different]
    shown, others = np.split(order, [most if len(order) <= most else most - 1])
    shown = np.sort(shown) if column.ordered or is_target else shown
    names, counts = [column.text(level) for level in shown], every[shown]
    if len(others):
        names.append(_("{count:,} others", count=len(others)))
        counts = np.vstack([counts, every[others].sum(axis=0)])
    names, counts = names[::-1], counts[::-1]  # the axis counts upwards
    places, totals = np.arange(len(names), dtype=float), counts.sum(axis=1)
    bars, right = stacked(places - 0.36, places + 0.36, counts), 1.35 * totals.max()
    picks = _picks(names, counts, () if is_target else labels)
    marks: list[Mark] = [
        Boxes(bars.starts[:, ::-1], bars.ends[:, ::-1], bars.opacity, bars.colors),
        Labels(xy(totals, places), [f"{total:,}" for total in totals], (1, 0)),
        Boxes(xy(0, places - 0.5), xy(right, places + 0.5), 0, picks=picks),
    ]
    spare = max(0, 4 - len(names)) / 2  # so that two bars are no thicker than four
    up = Axis(range=(-0.5 - spare, len(names) - 0.5 + spare), names=tuple(names), ruled=False)
    aspect = _ASPECT_A_BAR * max(len(names), _MOST_BARS)
    return Chart(marks, Axis(range=(0, right), hidden=True), up, aspect=aspect)


def _picks(names: Sequence[str], counts: Ints, labels: Sequence[str]) -> list[Pick]:
    picks = []
    for k, (name, row) in enumerate(zip(names, counts.tolist(), strict=True)):
        lines = [name, ngettext("{count:,} row", "{count:,} rows", sum(row))]
        mix = sorted(zip(row[1:], labels, strict=False), key=lambda pair: -pair[0])
        lines += [f"{label}: {count:,}" for count, label in mix[:_LISTED_CLASSES] if count]
        picks.append(Pick(str(k), tip="\n".join(lines)))
    return picks

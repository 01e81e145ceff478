"""Two charts with a cell for each pair of columns: a scatter matrix and a correlation map.

The cell in row i from the top and column j has its middle at (j, n − 1 − i).
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations, product
from typing import TypeAlias

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, thinned
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.i18n import N_, _
from mlstudio.core.base.marks import Boxes, Field, Labels, Mark, Pick, Points, Style
from mlstudio.core.base.numerals import UNDEFINED
from mlstudio.core.views.panes.columns.histograms import binned, stacked, tally
from mlstudio.core.views.panes.columns.profiles import Profile
from mlstudio.core.views.panes.pairs.associations import Association
from mlstudio.core.views.panes.summary import short

PickOf: TypeAlias = Callable[[str, str], Pick]  # from the names across and up
_MOST_POINTS = 1_000  # in a cell
_LEAST_OF_A_CLASS = 5
_MOST_NAMED = 5  # columns
MOST_IN_HALF, _MOST_WRITTEN = 8, 16  # whose numbers fit in half of the page, and in all of it
_CELL, _FILLED = 0.96, 0.86  # of a cell's side: its plate, and the room for its points
_SHADES: tuple[tuple[str, Style, Callable[[Association], bool]], ...] = (
    (N_("r > 0: rise together"), "accent", lambda a: a.symbol == "r" and a.value > 0),
    (N_("r < 0: one rises, one falls"), "wrong", lambda a: a.symbol == "r" and a.value < 0),
    (N_("η or V: categories"), "truth", lambda a: a.symbol != "r"),
)


def two_places(value: float) -> str:
    return UNDEFINED if math.isnan(value) else f"{value:z.2f}".replace("-", "−")


def drawn_rows(colors: Ints) -> Ints:
    """An even sample of a long table, in which no rare class is lost."""
    rows = [thinned(len(colors), _MOST_POINTS)]
    for color in np.flatnonzero(np.bincount(colors + 1)[1:]):
        if np.count_nonzero(colors[rows[0]] == color) < _LEAST_OF_A_CLASS:
            rows.append(np.flatnonzero(colors == color)[:_LEAST_OF_A_CLASS])
    return np.unique(np.concatenate(rows))


def scatter_matrix(
    profiles: Sequence[Profile], rows: Ints, colors: Ints, labels: Sequence[str], pick: PickOf
) -> Chart:
    n, names = len(profiles), [profile.column.name for profile in profiles]
    middles = _middles(n)
    marks: list[Mark] = [Boxes(middles - _CELL / 2, middles + _CELL / 2, 0.13, style="guide")]
    places = []  # of the rows within a cell
    for k, profile in enumerate(profiles):
        edges, bins = binned(profile)
        values = np.where(bins[rows] < 0, np.nan, profile.column.values[rows])
        low, span = edges[0], (edges[-1] - edges[0]) or 1
        places.append(_FILLED * ((values - low) / span - 0.5))
        counts, sides = tally(bins, colors), k + _FILLED * ((edges - low) / span - 0.5)
        heights = _FILLED * counts / counts.sum(axis=1).max()
        marks.append(stacked(sides[:-1], sides[1:], heights, n - 1 - k - _CELL / 2))
    for i, j in permutations(range(n), 2):
        points = xy(j + places[j], n - 1 - i + places[i])
        marks.append(Points(points, colors[rows], size=1.2 / math.sqrt(n)))
    if len(labels) <= 12:
        nowhere = np.zeros((0, 2))  # these are only the legend's entries
        marks += [Points(nowhere, color=k, label=short(name)) for k, name in enumerate(labels)]
    return _matrix(marks, names, pick, "scatter")


def correlation_map(
    names: Sequence[str], measured: Callable[[str, str], Association], pick: PickOf
) -> Chart:
    n, middles = len(names), _middles(len(names))
    found = [None if x == y else measured(x, y) for y, x in product(names, repeat=2)]
    marks: list[Mark] = []
    for label, style, applies in _SHADES:
        strengths = np.array([a.strength if a and applies(a) else 0.0 for a in found])
        if strengths.any():
            box, shades = (0, n - 1, 0, n - 1), strengths.reshape(n, n)[::-1]
            marks.append(Field(box, shades, None, 0.62, False, style=style, label=_(label)))
    diagonal = middles[:: n + 1]
    marks.append(Boxes(diagonal - 0.5, diagonal + 0.5, 0.13, style="guide"))
    if n <= _MOST_WRITTEN:
        marks.append(Labels(middles, [two_places(a.value) if a else "" for a in found]))
    chart = _matrix(marks, names, pick, "correlations")
    return chart if n <= MOST_IN_HALF else replace(chart, aspect=0.1 + 0.028 * n)


def _middles(n: int) -> Floats:
    return np.array([(j, n - 1 - i) for i, j in product(range(n), repeat=2)], dtype=float)


def _matrix(marks: list[Mark], names: Sequence[str], pick: PickOf, key: str) -> Chart:
    """Where names would not fit along the bottom, the columns are numbered."""
    n, middles = len(names), _middles(len(names))
    picks = [pick(x, y) for y, x in product(names, repeat=2)]
    marks.append(Boxes(middles - 0.5, middles + 0.5, 0, picks=picks))
    across = up = tuple(map(short, names))
    if n > _MOST_NAMED or n * max(map(len, across)) > 55:
        across = tuple(str(k + 1) for k in range(n))
        up = tuple(f"{k + 1}  {name}" for k, name in enumerate(up))
    x, y = Axis(names=across), Axis(names=up[::-1], ruled=False)
    return Chart(marks, x, y, aspect=0.75, key=key)

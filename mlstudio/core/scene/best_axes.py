"""The attributes that show a table's target best, which are the ones that it opens on.

Each attribute is cut into bins, so a pair makes a grid. Its score is the share of the target's
variance that the cells explain (adjusted R²; for classes, of their 0/1 indicators).

The model then learns from these attributes and is tested on the same rows. The best of many
useless ones would flatter that test, so an attribute goes ahead of the table's own order only by
a lead that luck could not give it.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from statistics import NormalDist

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints, thinned, varies
from mlstudio.core.data.dataset import MAX_CLASSES, Column, Dataset
from mlstudio.core.data.targets import holds_classes

MAX_ROWS = 2_000
MAX_BINS = 10
SHORTLIST = 16  # every pair of so many attributes is tried
FALSE_ALARMS = 0.05  # the share of wide tables of pure noise in which luck may win
# Measurements make the fullest picture. Words make clumps, and a few numbers make thin lines.
WORDS_WEIGHT, FEW_NUMBERS_WEIGHT = 0.9, 0.8
# A long tail is worse: it squeezes four fifths of the rows into less than this share of the axis.
LONG_TAIL_WEIGHT, SQUEEZED = 0.7, 0.2
ALONE_WEIGHT = 0.1  # of two pairs that do as well, the one whose attributes also tell alone wins


def best_axes(data: Dataset) -> list[str]:
    """The attribute across and, unless the target goes up the side, the one up."""
    by_name, count = {c.name: c for c in data.columns}, 1 if data.task.predicts_numbers else 2
    columns = [by_name[name] for name in data.features]
    columns = [column for column in columns if varies(column.values)] or columns
    if len(columns) > count:
        columns.sort(key=lambda column: column.levels is not None)
        chosen = [*_telling(data, columns), *columns]
        columns = sorted(list(dict.fromkeys(chosen))[:count], key=columns.index)
    return [column.name for column in sorted(columns, key=lambda column: not column.time)]


def _telling(data: Dataset, columns: Sequence[Column]) -> list[Column]:
    """The best attribute or pair that beats luck, if there is any."""
    rows = _some_rows(data)
    if len(rows) < 3 or data.target is None or len(data.labels or ()) > MAX_CLASSES:
        return []
    target = _Target(data.column(data.target), rows)
    if not target.total:
        return []
    bins = {column: _bins(column, rows, target.bins) for column in columns}
    alone, telling = {}, []
    for column in columns:
        alone[column], cells = target.explained(bins[column])
        if data.task.predicts_numbers and column.levels is None:  # bins blur a straight line
            straight = target.explained_by_line(column.values[rows])
            alone[column], cells = max((alone[column], cells), (straight, 2))
        if alone[column] > target.luck(cells, len(columns)):
            telling.append(column)
    best = sorted(telling, key=lambda column: -alone[column])[:1]
    if data.task.predicts_numbers:
        return best
    ranked = sorted(columns, key=lambda column: -alone[column])[:SHORTLIST]
    weights = {column: _weight(replace(column, values=column.values[rows])) for column in ranked}
    top = alone[best[0]] / 2 if best else 0.0  # a pair must not show far less
    for better, worse in combinations(ranked, 2):
        together, cells = target.explained(_grid(bins[better], bins[worse]))
        needed = target.luck(cells, len(columns) ** 2 / 2)
        earned = (better in telling and worse in telling) or together - alone[better] > needed
        score = together + ALONE_WEIGHT * (alone[better] + alone[worse])
        score *= weights[better] * weights[worse]
        if earned and score > top:
            best, top = [better, worse], score
    return best


class _Target:
    """The target's values on some rows, less their mean; for classes, a column of 0/1 for each."""

    def __init__(self, column: Column, rows: Ints) -> None:
        y = column.values[rows, None]
        if column.levels is not None:
            y = y == np.unique(y)
        self.centred = y - y.mean(axis=0)
        self.total = float((self.centred**2).sum())
        self.directions = max(1, y.shape[1] - 1)  # in which it can vary
        # Fine bins would find patterns in the few rows of a rare class, so those rows set the size.
        enough = len(rows) if column.levels is None else len(rows) - y.sum(axis=0).max()
        self.bins = min(max(2, round(enough ** (1 / 3))), MAX_BINS)

    def explained(self, cells: Ints) -> tuple[float, int]:
        """The score of these cells, and their number. A row with a gap (−1) explains nothing."""
        counts = np.bincount(cells + 1)[1:]
        sums = np.array([np.bincount(cells + 1, values)[1:] for values in self.centred.T])
        filled = counts > 0
        # Less what is owed to having a value at all: rows with a gap have no place in the picture.
        between = (sums[:, filled] ** 2 / counts[filled]).sum()
        between -= (sums.sum(axis=1) ** 2).sum() / max(1, counts.sum())
        return self._adjusted(between / self.total, int(filled.sum())), int(filled.sum())

    def explained_by_line(self, x: Floats) -> float:
        if not varies(x):
            return 0.0
        x = np.nan_to_num(x - np.nanmean(x))
        x /= np.abs(x).max()  # so that its square cannot overflow
        return self._adjusted((x @ self.centred[:, 0]) ** 2 / (x @ x) / self.total, 2)

    def luck(self, cells: int, tries: float) -> float:
        """A score that the best of so many `tries` on pure noise seldom reaches.

        On noise, −m ln(1 − R²) is close to χ² (Bartlett), whose cube root is close to normal
        (Wilson and Hilferty). The best of a few tries flatters little, so they need less proof.
        """
        chance = min(max(FALSE_ALARMS, 1 / tries) / tries, 0.5)
        freedom = max(1, cells - 1) * self.directions
        variance = 2 / (9 * freedom)
        chi2 = freedom * (1 - variance - NormalDist().inv_cdf(chance) * variance**0.5) ** 3
        m = (len(self.centred) - 1 - cells / 2) * self.directions
        return self._adjusted(1 - np.exp(-chi2 / m), cells)

    def _adjusted(self, share: float, cells: int) -> float:
        rows = len(self.centred)
        return 1 - (1 - share) * (rows - 1) / (rows - cells) if 1 < cells < rows else 0.0


def _weight(column: Column) -> float:
    if column.levels is not None:
        return WORDS_WEIGHT
    if holds_classes(column) or not varies(column.values):
        return FEW_NUMBERS_WEIGHT
    lowest, low, high, highest = np.nanpercentile(column.values, [0, 10, 90, 100])
    return LONG_TAIL_WEIGHT if high - low < SQUEEZED * (highest - lowest) else 1.0


def _some_rows(data: Dataset) -> Ints:
    """Labelled rows. A long table gives equally many of each class, so that a rare one counts."""
    classes = data.classes()
    present = np.flatnonzero(np.bincount(classes + 1)[1:])[:MAX_CLASSES]
    if len(data) <= MAX_ROWS or not len(present):
        return np.flatnonzero(classes >= 0)
    groups = [np.flatnonzero(classes == k) for k in present]
    return np.concatenate([rows[thinned(len(rows), MAX_ROWS // len(groups))] for rows in groups])


def _bins(column: Column, rows: Ints, count: int) -> Ints:
    """Each row's word, or its bin among `count` that hold equally many numbers; −1 for a gap."""
    values = column.values[rows]
    known, bins = ~np.isnan(values), np.full(len(rows), -1)
    _values, places, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    if column.levels is None and len(counts) > count:
        middle_rank = counts.cumsum() - counts / 2
        places = (count * middle_rank / known.sum()).astype(int)[places]
    bins[known] = places
    return bins


def _grid(across: Ints, up: Ints) -> Ints:
    return np.where((across < 0) | (up < 0), -1, across * (up.max() + 1) + up)

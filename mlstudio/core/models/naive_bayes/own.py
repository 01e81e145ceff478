"""The student as the learner, for one feature: they drag its bell curves, or its words' shares.

Their numbers are kept in a view setting: first the input's number, and then a row for each class,
with the peak of its bell curve or with the share of each word.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.blocks import Axis, Chart
from mlstudio.core.base.coordinates import xy
from mlstudio.core.base.marks import Boxes, Handle, Labels, Mark
from mlstudio.core.base.numerals import number
from mlstudio.core.base.parameters import Numbers
from mlstudio.core.base.phrases import clipped
from mlstudio.core.learning.fit import Problem
from mlstudio.core.models.naive_bayes.algorithm import Bells, Counts, Factor, NaiveBayes
from mlstudio.core.models.naive_bayes.factors import bell_chart, tallest

OWN_FACTOR = Numbers("own_factor", "", (), hidden=True)
PATH = "view.own_factor"
MOST_HANDLES = 18
_LEAST_SHARE = 0.01  # of a word, and of the chart's height for a peak


def setting(j: int, rows: Floats) -> dict[str, object]:
    return {PATH: (j + 1, *rows.ravel().tolist())}


def first_guess(fit: NaiveBayes, j: int) -> Floats | None:
    """Nothing learned yet: low, wide curves, or equal shares. None if there is too much to drag."""
    factor, classes = fit.factors[j], len(fit.priors)
    if isinstance(factor, Counts):
        words = factor.shares.shape[1]
        fits = words > 1 and classes * words <= MOST_HANDLES
        return np.full((classes, words), 1 / words) if fits else None
    low, high = np.nanmin(fit.problem.X[:, j]), np.nanmax(fit.problem.X[:, j])
    peaks = xy(
        np.linspace(low, high, classes + 2)[1:-1], min(float(1 / (high - low)), tallest(factor))
    )
    return peaks if classes <= MOST_HANDLES else None


def own_rows(fit: NaiveBayes, j: int, numbers: tuple[float, ...]) -> Floats | None:
    """The student's numbers, if they are for this input as it is now."""
    if numbers[:1] != (j + 1,) or (guess := first_guess(fit, j)) is None:
        return None
    if len(numbers) != 1 + guess.size:
        return None
    rows = np.reshape(numbers[1:], guess.shape)
    heights = rows if isinstance(fit.factors[j], Counts) else rows[:, 1]
    return rows if (heights > 0).all() else None


def own_factor(learned: Factor, rows: Floats) -> Factor:
    if isinstance(learned, Counts):
        return Counts(rows, rows / rows.sum(axis=1, keepdims=True))
    return Bells(rows[:, 0], 1 / (np.sqrt(2 * np.pi) * rows[:, 1]))  # its area is 1


@dataclass(frozen=True, eq=False, kw_only=True)
class BellHandle(Handle):
    input: int
    rows: Floats
    k: int
    lowest: float

    def moved(self, x: float, y: float) -> dict[str, object]:
        rows = self.rows.copy()
        rows[self.k] = x, max(y, self.lowest)
        return setting(self.input, rows)


@dataclass(frozen=True, eq=False, kw_only=True)
class ShareHandle(Handle):
    """The class's other words give way, so that its shares still add up to 1."""

    input: int
    rows: Floats
    k: int
    level: int

    def moved(self, x: float, y: float) -> dict[str, object]:
        rows, share = self.rows.copy(), min(max(round(y, 2), _LEAST_SHARE), 1 - _LEAST_SHARE)
        rows[self.k] *= (1 - share) / np.delete(rows[self.k], self.level).sum()
        rows[self.k, self.level] = share
        return setting(self.input, rows)


def own_bells(problem: Problem, j: int, learned: Bells, rows: Floats, dated: bool) -> Chart:
    top, own = 1.6 * tallest(learned), own_factor(learned, rows)
    assert isinstance(own, Bells)
    chart, lowest = bell_chart(problem, j, own, top, dated), _LEAST_SHARE * top
    handles = (
        BellHandle(PATH, x, y, input=j, rows=rows, k=k, lowest=lowest, style="own")
        for k, (x, y) in enumerate(rows.tolist())
    )
    return replace(chart, marks=[*chart.marks, *handles], y=replace(chart.y, label=""), aspect=0.5)


def own_bars(problem: Problem, j: int, rows: Floats) -> Chart:
    (classes, words), marks = rows.shape, list[Mark]()
    width = 0.8 / classes
    for k, shares in enumerate(rows / rows.sum(axis=1, keepdims=True)):
        at, color = np.arange(words) - 0.4 + width * (k + 0.5), problem.colors[k]
        corners = xy(at - 0.45 * width, 0), xy(at + 0.45 * width, shares)
        marks.append(Boxes(*corners, color=color, label=problem.labels[k]))
        marks.append(Labels(xy(at, shares + 0.04), [number(s, 2) for s in shares], (0, 1)))
        marks += [
            ShareHandle(PATH, x, y, input=j, rows=rows, k=k, level=level, style="own")
            for level, (x, y) in enumerate(xy(at, shares).tolist())
        ]
    names = tuple(clipped(word, 16) for word in problem.uncoded[j])
    across = Axis(problem.names[j], names=names, ruled=False)
    return Chart(marks, across, Axis(range=(0, 1.12)), aspect=0.4)

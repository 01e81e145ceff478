"""Threshold moving (Zhou, *Machine Learning*, §3.6): train as usual, then decide differently."""

from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.wrappers.committee import Learner, Wrapped
from mlstudio.core.learning.wrappers.resampling import CLASS_WEIGHTS
from mlstudio.core.numerics.lattice import Lattice

_ROUNDING = 1e-6  # scores that differ by a smaller share count as the same


def fit(learn: Learner, problem: Problem, settings: Settings) -> Fit:
    inner, counts = learn(problem, settings), np.bincount(problem.y)
    if inner.prior_terms is not None:
        if inner.prior_terms.any():
            return Moved(inner, problem, inner.prior_terms)
        text = N_("This model already treats the classes as equally common, so nothing was moved.")
    elif inner.log_odds:
        logs = np.log(counts / counts.max())
        return Moved(inner, problem, logs[1] - logs[0] if len(counts) == 2 else logs)
    elif len(counts) > 2:
        text = N_("This model gives no odds to rescale. Choose one-vs-rest, or resample instead.")
    elif np.ptp(scores := inner.scores(problem.X)) > _ROUNDING * np.abs(scores).max():
        return Moved(inner, problem, balanced_cut(scores, problem.y))
    else:
        text = N_("Every point has the same score, so no threshold can help. Try class weights.")
    note = Note("threshold-unmoved", text)
    inner.notes += (note if inner.prior_terms is not None else note.with_remedy(CLASS_WEIGHTS),)
    return inner


def balanced_cut(scores: Floats, y: Floats) -> Floats:
    """The threshold with the least mean of the classes' error rates; of equals, the smallest."""
    values, places = np.unique(scores, return_inverse=True)
    negatives, positives = (np.bincount(places[y == k], None, len(values)).cumsum() for k in (0, 1))
    # Both rates are scaled to whole numbers, so that ties are exact.
    errors = (positives * negatives[-1] - negatives * positives[-1])[:-1]
    best = np.flatnonzero(errors == errors.min())
    low, high = values[best], values[best + 1]
    cuts = np.where((low <= 0) & (high > 0), 0, (low + high) / 2)
    return cuts[np.abs(cuts).argmin()]


class Moved(Wrapped):
    """`inner`'s scores less `shift`: one number for two classes, or else one for each class."""

    def __init__(self, inner: Fit, problem: Problem, shift: Floats) -> None:
        super().__init__(inner, problem)
        self.shift, self.two = shift, len(problem.labels) == 2
        if inner.linear:
            self.linear = (inner.linear[0], inner.linear[1] - shift)
        elif inner.class_lines:
            self.class_lines = (inner.class_lines[0], inner.class_lines[1] - shift)
        self.margins = tuple(float(level - shift) for level in inner.margins)

    def scores(self, X: Floats) -> Floats:
        return self.inner.scores(X) - self.shift

    def lattice_scores(self, lattice: Lattice) -> Floats:
        return self.inner.lattice_scores(lattice) - self.shift

    def report(self) -> dict[str, Any]:
        return {**self.inner.report(), "threshold": self.shift}

"""Threshold moving (Zhou, *Machine Learning*, §3.6): train as usual, then decide differently."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mlstudio.core.arrays import Floats
from mlstudio.core.blocks import Block, Formula, Heading, SourceLink, Text
from mlstudio.core.i18n import N_, _
from mlstudio.core.marks import Mark
from mlstudio.core.models.base import Fit, Lattice, Problem
from mlstudio.core.models.wrappers.committee import Learner
from mlstudio.core.models.wrappers.resampling import CLASS_WEIGHTS
from mlstudio.core.models.wrappers.wrapped import Wrapped
from mlstudio.core.notes import Note
from mlstudio.core.numerals import number, tex
from mlstudio.core.parameters import Settings

if TYPE_CHECKING:
    from mlstudio.core.canvas.plane import Plane
    from mlstudio.core.models.pipeline import Trained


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
    elif np.ptp(scores := inner.scores(problem.X)) > 1e-6 * np.abs(scores).max():
        return Moved(inner, problem, balanced_cut(scores, problem.y))
    else:
        text = N_("Every point has the same score, so no threshold can help. Try class weights.")
    unmoved = Wrapped(inner, problem)
    note = Note("threshold-unmoved", text)
    unmoved.notes += (note if inner.prior_terms is not None else note.with_remedy(CLASS_WEIGHTS),)
    return unmoved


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
            self.linear = (inner.linear[0], inner.linear[1] - shift)  # type: ignore[assignment]
        elif inner.class_lines:
            self.class_lines = (inner.class_lines[0], inner.class_lines[1] - shift)
        self.margins = tuple(float(level - shift) for level in inner.margins)

    def scores(self, X: Floats) -> Floats:
        return self.inner.scores(X) - self.shift

    def lattice_scores(self, lattice: Lattice) -> Floats:
        return self.inner.lattice_scores(lattice) - self.shift

    def report(self) -> dict[str, Any]:
        return {**self.inner.report(), "threshold": self.shift}

    def marks(self, plane: "Plane") -> Iterator[Mark]:
        yield from self.inner.marks(plane)
        if self.two:
            yield plane.contour(self.inner, 0, "guide")

    def summary(self) -> Iterator[Block]:
        yield from self.inner.summary()
        if self.two:
            text = _(
                "The threshold moved from 0 to {value}. The grey line is the old boundary.",
                value=number(float(self.shift)),
            )
            yield Text(text, "muted")

    def maths(self, trained: "Trained") -> Iterator[Block]:
        yield Heading(_("Moving the threshold"))
        if self.prior_terms is not None:
            yield Text(_("Take the priors out of the scores, so that the classes count alike."))
        elif not self.log_odds:
            yield Text(_("This model gives no odds, so the threshold t is found by search."))
            yield Text(_("It makes the mean of the two classes' training error rates least."))
            yield Formula(f"t = {tex(float(self.shift))}")
        elif self.two:
            negatives, positives = np.bincount(self.problem.y)
            yield Text(_("Call a point positive when its odds beat the odds in the training set."))
            odds = r"\frac{p'}{1 - p'} = \frac{p}{1 - p} \times \frac{m^-}{m^+}"
            yield Formula(
                (odds, rf"= \frac{{p}}{{1 - p}} \times \frac{{{negatives}}}{{{positives}}}")
            )
            yield Formula(rf"t = \ln \frac{{m^+}}{{m^-}} = {tex(float(self.shift))}")
        else:
            yield Text(_("Divide each class's probability by its number of training points."))
            yield Formula(r"p'_k \propto p_k / m_k")
        yield SourceLink(_("Read the code that moves it"), __name__, "fit")
        yield from super().maths(trained)

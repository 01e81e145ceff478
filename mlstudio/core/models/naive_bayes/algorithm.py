"""Naive Bayes (Zhou, *Machine Learning*, §7.3): within a class, the attributes are independent.

    p(c | x) ∝ p(c) Πⱼ p(xⱼ | c)

for K classes c and the d inputs of x. A number's factor is a bell curve, and a word's is counted.
A missing value has no factor.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats, Ints, varies
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.adapter import from_logs
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.scaling import mean_and_spread

LEAST_VARIANCE = 1e-9  # added to each class's, as a share of the attribute's own
LARGEST_SQUARE = 1e200  # so that far-off points still have scores to compare


@dataclass(frozen=True, eq=False)
class Bells:
    """p(x | c) = N(x; μ_c, σ_c²), for a number."""

    means: Floats  # (K,)
    spreads: Floats  # (K,)
    flat: Ints  # the classes in which x never varies

    @classmethod
    def of(cls, x: Floats, y: Ints, weights: Floats, classes: int) -> "Bells":
        (centre,), (unit,) = mean_and_spread(x[:, None])
        z = (x - centre) / unit  # so that no square overflows or vanishes
        counts = np.bincount(y, weights, classes)
        seen = counts > 0  # a class with no value here gets the bell of all classes together
        means = np.bincount(y, weights * z, classes) / np.where(seen, counts, 1)
        squares = np.bincount(y, weights * (z - means[y]) ** 2, classes)
        variances = np.where(seen, squares / np.where(seen, counts, 1), 1)
        flat = np.flatnonzero(variances < LEAST_VARIANCE)
        return cls(centre + unit * means, unit * np.sqrt(variances + LEAST_VARIANCE), flat)

    def logs(self, x: Floats) -> Floats:
        """ln p(x | c), with a row for each class."""
        z = (x - self.means[:, None]) / self.spreads[:, None]
        heights = -np.log(np.sqrt(2 * np.pi) * self.spreads)[:, None]
        return heights - np.minimum(z**2, LARGEST_SQUARE) / 2


@dataclass(frozen=True, eq=False)
class Counts:
    """p(v | c) = (count of v in c + λ) / (count of c + λN), for a word with N values.

    λ = 1 is Laplace's correction, without which one unseen word would veto a class.
    """

    counts: Floats  # (K, N)
    shares: Floats  # (K, N)

    @classmethod
    def of(
        cls, x: Floats, y: Ints, weights: Floats, shape: tuple[int, int], smoothing: float
    ) -> "Counts":
        counts = np.zeros(shape)
        np.add.at(counts, (y, x.astype(int)), weights)
        smoothed = counts + smoothing
        smoothed[~smoothed.any(axis=1)] = 1  # a class with no value here favours no word
        return cls(counts, smoothed / smoothed.sum(axis=1, keepdims=True))

    def logs(self, x: Floats) -> Floats:
        return np.log(np.maximum(self.shares, TINY))[:, x.astype(int)]  # 0 has no logarithm


class NaiveBayes(Fit):
    log_odds = True
    score_scale = 3.0

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.smoothing = problem, settings["smoothing"]
        classes, weights = len(problem.labels), problem.row_weights
        self.priors = np.bincount(problem.y, weights) / weights.sum()
        self.bells: dict[int, Bells] = {}  # by input
        self.counts: dict[int, Counts] = {}
        for j, column in enumerate(np.ascontiguousarray(problem.X.T)):
            known = ~np.isnan(column) if np.isnan(column.sum()) else slice(None)
            rows = column[known], problem.y[known], weights[known]
            if levels := problem.uncoded.get(j):
                self.counts[j] = Counts.of(*rows, (classes, len(levels)), self.smoothing)
            elif varies(column):  # a constant says nothing
                self.bells[j] = Bells.of(*rows, classes)
        self.notes = tuple(self._notes())

    def log_factors(self, X: Floats) -> Iterator[tuple[int, Floats]]:
        """Each input j, with its ln p(xⱼ | c) as (K, m)."""
        factors: dict[int, Bells | Counts] = {**self.bells, **self.counts}
        columns = np.ascontiguousarray(X.T)
        for j in sorted(factors):
            missing = np.flatnonzero(np.isnan(columns[j]))
            logs = factors[j].logs(np.nan_to_num(columns[j]) if len(missing) else columns[j])
            logs[:, missing] = 0
            yield j, logs

    def scores(self, X: Floats) -> Floats:
        total = np.repeat(np.log(self.priors)[:, None], len(X), axis=1)
        for _j, logs in self.log_factors(X):
            total += logs
        return from_logs(total.T)

    def moments(self) -> tuple[Floats, Floats]:
        """Each class's means and variances (K, d). An input with no bell has no spread."""
        variances = np.zeros((len(self.priors), len(self.problem.names)))
        means = variances + np.nan_to_num(np.fmin.reduce(self.problem.X))
        for j, bells in self.bells.items():
            means[:, j], variances[:, j] = bells.means, bells.spreads**2
        return means, variances

    def report(self) -> dict[str, Any]:
        words = list(self.counts)
        means, variances = (np.delete(values, words, axis=1) for values in self.moments())
        shares = {self.problem.names[j]: table.shares for j, table in self.counts.items()}
        return {"priors": self.priors, "means": means, "variances": variances, "shares": shares}

    def _notes(self) -> Iterator[Note]:
        names, labels = self.problem.names, self.problem.labels
        if flat := [(j, bells.flat[0]) for j, bells in self.bells.items() if len(bells.flat)]:
            text = N_(
                "“{input}” never varies within class {name}, so any other value all but rules "
                "that class out. More points would mend it."
            )
            j, k = flat[0]
            yield Note("no-spread", text, input=names[j], name=labels[k])
        if vetoes := [j for j, table in self.counts.items() if not table.shares.all()]:
            text = N_(
                "No training point of class {name} has “{word}” for “{input}”, so that one word "
                "rules the class out."
            )
            j = vetoes[0]
            k, level = np.argwhere(self.counts[j].shares == 0)[0]
            word = self.problem.uncoded[j][level]
            note = Note("zero-count", text, name=labels[k], word=word, input=names[j])
            yield note.with_remedy(Remedy(N_("Use Laplace smoothing"), {"model.smoothing": 1}))

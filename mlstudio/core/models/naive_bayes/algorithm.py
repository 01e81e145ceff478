"""Naive Bayes (Zhou, *Machine Learning*, §7.3): within a class, the attributes are independent.

    P(c | x) ∝ P(c) Πⱼ p(xⱼ | c)

for K classes c and the d inputs of x. A number's factor is a bell curve, and a word's is counted.
A missing value has no factor.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.bayes.rule import LARGEST_SQUARE, BayesFit
from mlstudio.core.learning.fit import Problem
from mlstudio.core.numerics.moments import Moments, class_moments

LEAST_VARIANCE = 1e-9  # added to each class's, as a share of the attribute's own


@dataclass(frozen=True, eq=False)
class Bells:
    """p(x | c) = N(x; μ_c, σ_c²), for a number, with its mean and variance in class c."""

    means: Floats  # (K,)
    spreads: Floats  # (K,)
    flat: tuple[int, ...] = ()  # the classes in which x never varies

    @classmethod
    def of(cls, moments: Moments, unbiased: bool) -> "Bells":
        variances, n = moments.variances, moments.counts
        if unbiased:  # divide by n − 1 and not by n, as the book's example does
            variances = variances * np.maximum(n, 1) / np.maximum(n - 1, 1)
        flat = tuple((variances < LEAST_VARIANCE).nonzero()[0].tolist())
        return cls(moments.means, moments.spread * np.sqrt(variances + LEAST_VARIANCE), flat)

    @property
    def peaks(self) -> Floats:
        return 1 / (np.sqrt(2 * np.pi) * self.spreads)

    def logs(self, x: Floats) -> Floats:
        """ln p(x | c), with a row for each class."""
        z = (x - self.means[:, None]) / self.spreads[:, None]
        return np.log(self.peaks)[:, None] - np.minimum(z**2, LARGEST_SQUARE) / 2


@dataclass(frozen=True, eq=False)
class Counts:
    """P(v | c) = (count of v in c + λ) / (count of c + λN), for a word with N values.

    λ = 1 is Laplace's correction, without which one unseen word would veto a class.
    """

    counts: Floats  # (K, N), with λ added
    shares: Floats  # (K, N)

    @classmethod
    def of(cls, problem: Problem, j: int, smoothing: float) -> "Counts":
        classes, words = len(problem.labels), len(problem.uncoded[j])
        known = ~np.isnan(problem.X[:, j])
        cells = problem.y[known] * words + problem.X[known, j].astype(int)
        tally = np.bincount(cells, problem.row_weights[known], classes * words)
        counts = tally.reshape(classes, words) + float(smoothing)
        counts[~counts.any(axis=1)] = 1  # a class with no value here favours no word
        return cls(counts, counts / counts.sum(axis=1, keepdims=True))

    def logs(self, x: Floats) -> Floats:
        return np.log(np.maximum(self.shares, TINY))[:, x.astype(int)]  # 0 has no logarithm


Factor: TypeAlias = Bells | Counts


class NaiveBayes(BayesFit):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem = problem
        self.set_priors(settings)
        factors: dict[int, Factor] = {
            j: Counts.of(problem, j, settings["smoothing"]) for j in problem.uncoded
        }
        numbers = [j for j in range(len(problem.names)) if j not in factors]
        for j, moments in zip(
            numbers, class_moments(problem.X, numbers, problem.y, problem.weights), strict=True
        ):
            if moments.spread:  # a constant says nothing
                factors[j] = Bells.of(moments, settings["variance"] == "unbiased")
        self.factors = dict(sorted(factors.items()))  # by input
        self.notes = tuple(self._notes())

    def log_factors(self, X: Floats) -> Iterator[tuple[int, Floats]]:
        """Each input j, with its ln p(xⱼ | c) as (K, m)."""
        columns = np.ascontiguousarray(X.T)
        for j, factor in self.factors.items():
            missing = np.flatnonzero(np.isnan(columns[j]))
            logs = factor.logs(np.nan_to_num(columns[j]) if len(missing) else columns[j])
            logs[:, missing] = 0
            yield j, logs

    def log_likelihoods(self, X: Floats) -> Floats:
        total = np.zeros((len(self.priors), len(X)))
        for _j, logs in self.log_factors(X):
            total += logs
        return total

    def with_factors(self, factors: dict[int, Factor]) -> "NaiveBayes":
        other = copy(self)
        other.factors = factors
        other.notes = tuple(other._notes())
        return other

    @property
    def bells(self) -> dict[int, Bells]:
        return {j: factor for j, factor in self.factors.items() if isinstance(factor, Bells)}

    @property
    def counts(self) -> dict[int, Counts]:
        return {j: factor for j, factor in self.factors.items() if isinstance(factor, Counts)}

    def moments(self) -> tuple[Floats, Floats]:
        """Each class's means and variances (K, d). An input with no bell has no spread."""
        variances = np.zeros((len(self.priors), len(self.problem.names)))
        means = variances + np.nan_to_num(np.fmin.reduce(self.problem.X))
        for j, bells in self.bells.items():
            means[:, j], variances[:, j] = bells.means, bells.spreads**2
        return means, variances

    def report(self) -> dict[str, Any]:
        words = list(self.problem.uncoded)
        means, variances = (np.delete(values, words, axis=1) for values in self.moments())
        shares = {self.problem.names[j]: table.shares for j, table in self.counts.items()}
        return {**super().report(), "means": means, "variances": variances, "shares": shares}

    def _notes(self) -> Iterator[Note]:
        names, labels = self.problem.names, self.problem.labels
        if flat := [(j, bells.flat[0]) for j, bells in self.bells.items() if bells.flat]:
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

"""Quadratic discriminant analysis (Zhou, *Machine Learning*, §7.1–7.2): a Gaussian for each class.

    ln p(x | c) = −½ (x − μ_c)ᵀ Σ_c⁻¹ (x − μ_c) − ½ ln |2πΣ_c|

Maximum likelihood makes μ_c (d,) the mean of class c's points, and Σ_c (d, d) their covariance.
Shrinkage s blends each Σ_c with the pooled covariance Σ of all classes, as (1 − s)Σ_c + sΣ.
With s = 1 the squares cancel between the classes, which leaves LDA's straight boundary.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.bayes.rule import LARGEST_SQUARE, BayesFit
from mlstudio.core.learning.fit import Problem
from mlstudio.core.numerics.spreads import Spreads

MAX_CELLS = 8_000_000  # in all the covariance matrices together
NO_SPREAD = 1e-12  # a class's variance, as a share of the pooled one, that is only rounding
HALFWAY = 0.5  # the shrinkage for a covariance that has no inverse
FEW_POINTS = 2  # for each input; with fewer, a class's covariance is a poor guess


@dataclass(frozen=True, eq=False)
class ClassGaussian:
    mean: Floats  # (d,)
    covariance: Floats  # (d, d)
    T: Floats  # (d, r), with Σ⁻¹ = TTᵀ, which is safer to compute than the inverse
    log_peak: float  # −½ ln |2πΣ|

    def squared_distances(self, X: Floats) -> Floats:
        """(x − μ)ᵀΣ⁻¹(x − μ): the square of the Mahalanobis distance."""
        Z = self.T.T @ (X.T - self.mean[:, None])
        return np.fmin(np.einsum("ij,ij->j", Z, Z), LARGEST_SQUARE)

    def logs(self, X: Floats) -> Floats:
        return self.log_peak - self.squared_distances(X) / 2


def gaussians(spreads: Spreads, shrinkage: float) -> list[ClassGaussian]:
    """Along the axes of `spreads` the pooled variance is 1, so shrinking moves each towards 1."""
    covariances = (1 - shrinkage) * spreads.covariances + shrinkage * spreads.pooled
    variances = (1 - shrinkage) * spreads.variances.clip(0) + shrinkage
    roots = spreads.T @ spreads.axes / np.sqrt(variances)[:, None]
    log_peaks = -np.log(2 * np.pi * variances).sum(axis=1) / 2 - spreads.log_volume()
    return list(map(ClassGaussian, spreads.means, covariances, roots, log_peaks))


class Qda(BayesFit):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        _check_size(problem)
        self.problem = problem
        self.set_priors(settings)
        kind = settings["covariance"]
        self.spreads = Spreads(problem.X, problem.y, problem.weights, diagonal=kind == "diagonal")
        self.shrinkage = 1.0 if kind == "shared" else settings["shrinkage"]
        least = self.spreads.variances.min(axis=1, initial=1)
        self.rescued = max(least.min(), self.shrinkage) < NO_SPREAD
        if self.rescued:
            self.shrinkage = HALFWAY
        self.gaussians = gaussians(self.spreads, self.shrinkage)
        self.notes = tuple(self._notes(int(least.argmin()), kind))

    def log_likelihoods(self, X: Floats) -> Floats:
        return np.array([gaussian.logs(X) for gaussian in self.gaussians])

    def with_gaussians(self, others: list[ClassGaussian]) -> "Qda":
        other = copy(self)
        other.gaussians = others
        return other

    def report(self) -> dict[str, Any]:
        return {
            **super().report(),
            "means": np.array([gaussian.mean for gaussian in self.gaussians]),
            "covariances": np.array([gaussian.covariance for gaussian in self.gaussians]),
            "shrinkage": float(self.shrinkage),
        }

    def _notes(self, flattest: int, kind: str) -> Iterator[Note]:
        labels, sizes = self.problem.labels, np.bincount(self.problem.y)
        whitening, inputs = self.spreads.whitening, self.spreads.T.shape[1]
        if self.rescued:
            text = N_(
                "Class {name} has no spread in some direction, so its covariance matrix has no "
                "inverse. Every class’s was moved halfway towards the shared one."
            )
            yield Note("singular-covariance", text, name=labels[flattest])
        elif kind == "separate" and not self.shrinkage and sizes.min() < FEW_POINTS * inputs:
            text = N_(
                "Class {name} has only {count} points for {inputs} inputs, so its covariance "
                "matrix is a poor guess."
            )
            note = Note(
                "few-points",
                text,
                name=labels[sizes.argmin()],
                count=int(sizes.min()),
                inputs=inputs,
            )
            yield note.with_remedy(Remedy(N_("Use shrinkage"), {"model.shrinkage": HALFWAY}))
        if whitening.singular and not whitening.regularised:
            text = N_(
                "Some inputs are constant or follow from the others. The directions in which "
                "nothing varies were left out."
            )
            yield Note("idle-directions", text)


def _check_size(problem: Problem) -> None:
    classes, inputs = len(problem.labels), len(problem.names)
    if classes * inputs**2 > MAX_CELLS:
        text = N_(
            "{classes} covariance matrices for {inputs:,} inputs would be too large. Use fewer "
            "features, or a lower degree."
        )
        raise Refusal(Note("too-many-covariances", text, classes=classes, inputs=inputs))

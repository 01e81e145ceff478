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
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Refusal, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.bayes.rule import LARGEST_SQUARE, BayesFit
from mlstudio.core.learning.fit import Problem
from mlstudio.core.numerics.whitening import Whitening, whiten

MAX_CELLS = 8_000_000  # in all the covariance matrices together
NO_SPREAD = 1e-12  # a class's variance, as a share of the pooled one, that is only rounding
HALFWAY = 0.5  # the shrinkage for a covariance that has no inverse
FEW_POINTS = 2  # for each input; with fewer, a class's covariance is a poor guess


@dataclass(frozen=True, eq=False)
class Gaussian:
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


class Spreads:
    """Each class's mean and covariance, also along axes in which the pooled covariance is I.

    There, no unit of an input matters, and shrinking only moves each variance towards 1.
    """

    def __init__(self, problem: Problem, diagonal: bool) -> None:
        # Measured from one point and in spans, constants are exactly 0 and no square overflows.
        origin, spans = problem.X[0], np.ptp(problem.X, axis=0)
        self.unit = unit = np.where(spans > 0, spans, 1)
        sizes, centres, residuals = np.bincount(problem.y, problem.weights), [], []
        for k, size in enumerate(sizes):
            own = problem.y == k
            Z, weights = problem.X.T.compress(own, axis=1), problem.row_weights[own]
            Z = (Z - origin[:, None]) / unit[:, None]
            centres.append(Z @ weights / size)
            Z -= centres[-1][:, None]
            Z *= np.sqrt(weights)
            residuals.append(np.diag(np.linalg.norm(Z, axis=1)) if diagonal else Z)
        self.means = origin + unit * np.array(centres)
        self.covariances = [R @ R.T / size for R, size in zip(residuals, sizes, strict=True)]
        self.pooled = np.average(self.covariances, axis=0, weights=sizes)
        self.whitening = _whitening(self.pooled, residuals, sizes, np.array(centres), origin / unit)
        self.T = self.whitening.T[:, self.whitening.T.any(axis=0)] * np.sqrt(sizes.sum())
        self.axes = []  # each class's variances, and their directions
        for R, size in zip(residuals, sizes, strict=True):
            checkpoint()
            whitened = self.T.T @ R
            self.axes.append(np.linalg.eigh(whitened @ whitened.T / size))

    def gaussians(self, shrinkage: float) -> Iterator[Gaussian]:
        stretch = np.abs(np.diag(np.linalg.qr(self.T, mode="r")))
        log_volume = np.log(self.unit).sum() - np.log(stretch).sum()  # ½ ln |Σ|
        for mean, own, (variances, axes) in zip(
            self.means, self.covariances, self.axes, strict=True
        ):
            variances = (1 - shrinkage) * variances.clip(0) + shrinkage
            covariance = (1 - shrinkage) * own + shrinkage * self.pooled
            yield Gaussian(
                mean,
                covariance * np.outer(self.unit, self.unit),
                self.T @ axes / np.sqrt(variances) / self.unit[:, None],
                float(-np.log(2 * np.pi * variances).sum() / 2 - log_volume),
            )


def _whitening(
    pooled: Floats, residuals: list[Floats], sizes: Floats, centres: Floats, origin: Floats
) -> Whitening:
    m, centre = sizes.sum(), sizes @ centres / sizes.sum()
    variances = np.diag(pooled) + sizes @ (centres - centre) ** 2 / m
    return whiten(m * pooled, np.hstack(residuals), m, variances, origin + centre, centres - centre)


class Qda(BayesFit):
    def __init__(self, problem: Problem, settings: Settings) -> None:
        _check_size(problem)
        self.problem = problem
        self.set_priors(settings)
        self.spreads = spreads = Spreads(problem, settings["covariance"] == "diagonal")
        self.shrinkage = 1.0 if settings["covariance"] == "shared" else settings["shrinkage"]
        least = [variances.min(initial=1) for variances, _axes in spreads.axes]
        self.rescued = max(min(least), self.shrinkage) < NO_SPREAD
        if self.rescued:
            self.shrinkage = HALFWAY
        self.gaussians = list(spreads.gaussians(self.shrinkage))
        self.notes = tuple(self._notes(int(np.argmin(least)), settings["covariance"]))

    def log_likelihoods(self, X: Floats) -> Floats:
        return np.array([gaussian.logs(X) for gaussian in self.gaussians])

    def with_gaussians(self, gaussians: list[Gaussian]) -> "Qda":
        other = copy(self)
        other.gaussians = gaussians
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

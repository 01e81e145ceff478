"""Linear discriminant analysis (Zhou, *Machine Learning*, §3.4).

    maximise  J(w) = wᵀS_b w / wᵀS_w w

X (m, d) holds the points and y (m,) their classes 0 … K − 1. S_w (d, d) is the scatter of the
points about their own class means μₖ, summed, and S_b the scatter of those means about μ, the mean
of all. The best directions solve S_b w = λ S_w w; for two classes, w = S_w⁻¹(μ₁ − μ₀).

A point is given the class whose projected mean is nearest, once the commoner classes have been
favoured by their priors. With equal priors, that is the book's rule.
"""

import numpy as np

from mlstudio.core.base.arrays import Floats, Ints
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.bayes.rule import priors_of
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.numerics.whitening import whiten

_NO_DIRECTION = 1e-12  # a √λ below this, or below this share of the largest, is only rounding
_NO_SPREAD = 1e-15  # and so is a scatter within the classes below this share of that between


class Scatter:
    """Fisher's scatter matrices: S_w is `within`, and S_b is `between`."""

    def __init__(self, X: Floats, y: Ints, weights: Floats | None = None) -> None:
        members = (y == np.arange(y.max() + 1)[:, None]).astype(float)  # (K, m)
        weighted = members if weights is None else members * weights
        self.counts = weighted.sum(axis=1)
        self.m = m = self.counts.sum()
        self.freedom = max(m - len(self.counts), 1.0)  # S_w over this is the pooled covariance

        # Measured from a point of the data, a constant input is exactly 0 and no digits cancel.
        residuals = (X - X[0]).T
        means = weighted @ residuals.T / self.counts[:, None]
        centre = self.counts @ means / m
        self.means, self.centre, self.offsets = X[0] + means, X[0] + centre, means - centre

        residuals -= np.matmul(means.T, members, out=np.empty_like(residuals))  # x − μₖ
        if weights is not None:
            residuals *= np.sqrt(weights)
        self.within = residuals @ residuals.T
        self.between = self.offsets.T * self.counts @ self.offsets

        variances = (np.diag(self.within) + np.diag(self.between)) / m
        # T, with S_w⁻¹ = TTᵀ, which is safer to compute than the inverse.
        self.whitening = whiten(self.within, residuals, m, variances, self.centre, self.offsets)

    def criterion(self, w: Floats) -> float | None:
        """J(w). None stands for no limit, or for 0 / 0."""
        between, within = w @ self.between @ w, w @ self.within @ w
        if not within > max(_NO_SPREAD * between, 0):
            return None
        return self.as_in_the_book(between / within)

    def as_in_the_book(self, ratio: float) -> float:
        """For two classes the book leaves their sizes out: S_b = (μ₁ − μ₀)(μ₁ − μ₀)ᵀ."""
        return float(ratio * (1 / self.counts).sum() if len(self.counts) == 2 else ratio)


def best_directions(scatter: Scatter) -> tuple[Floats, Floats]:
    """Solve S_b w = λ S_w w: each λ that is not 0, largest first, and their w as columns."""
    # Where S_w is the identity, the best directions are the principal axes of the means.
    T, counts = scatter.whitening.T, scatter.counts
    means = scatter.offsets @ T
    _u, roots, axes = np.linalg.svd(np.sqrt(counts)[:, None] * means, full_matrices=False)
    kept = np.flatnonzero(roots[: len(counts) - 1] > _NO_DIRECTION * roots.max(initial=1))
    # Each direction gives the classes a pooled variance of 1, and the last class the + side.
    signs = np.where(axes[kept] @ (means[-1] - means[0]) < 0, -1, 1)
    return roots[kept] ** 2, T @ axes[kept].T * signs * np.sqrt(scatter.freedom)


class LdaFit(Fit):
    class_lines: tuple[Floats, Floats]

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem = problem
        self.scatter = scatter = Scatter(problem.X, problem.y, problem.weights)
        self.eigenvalues, self.directions = best_directions(scatter)
        self.centres = scatter.offsets @ self.directions  # the projected means
        if not scatter.whitening.regularised:  # or else J has no limit
            self.objective = scatter.as_in_the_book(self.eigenvalues.max(initial=0))
        self.notes = self._notes()

        equal = settings["priors"] == "equal"
        self.priors = priors_of(scatter.counts, settings)
        log_priors = np.log(self.priors / self.priors.max())
        if len(self.priors) == 2:
            self._two_class_rule(log_priors)
        else:
            # Priors are weighed against the most likely covariance, S_w / m, as in scikit-learn.
            self._nearest_mean_rule(log_priors, 1 if equal else scatter.m / scatter.freedom)

    def _two_class_rule(self, log_priors: Floats) -> None:
        """w = S_w⁻¹(μ₁ − μ₀). With equal priors, the boundary lies midway between the means."""
        scatter, T = self.scatter, self.scatter.whitening.T
        gap = scatter.offsets[1] - scatter.offsets[0]
        w = T @ (gap @ T) if len(self.eigenvalues) else np.zeros_like(gap)
        # Times m, the score is the log-odds of two Gaussians with the covariance S_w / m.
        self.prior_terms = (log_priors[1] - log_priors[0]) / scatter.m
        b = -w @ scatter.means.mean(axis=0) + self.prior_terms
        self.linear, self.straight, self.odds_scale = (w, float(b)), True, float(scatter.m)
        self.score_scale = max(3 / scatter.freedom, float(w @ gap) / 8)

    def _nearest_mean_rule(self, log_priors: Floats, precision: float) -> None:
        """−½‖z − centreₖ‖² for the projection z, less the ½‖z‖² that every class shares."""
        W = self.centres @ self.directions.T
        b = -W @ self.scatter.centre - (self.centres**2).sum(axis=1) / 2
        self.class_lines = precision * W, precision * b + log_priors
        self.prior_terms, self.log_odds, self.score_scale = log_priors, True, 3.0

    def scores(self, X: Floats) -> Floats:
        if self.linear:
            return X @ self.linear[0] + self.linear[1]
        W, b = self.class_lines
        return (W @ X.T + b[:, None]).T

    def transform(self, X: Floats) -> Floats:
        return (X - self.scatter.centre) @ self.directions

    def report(self) -> dict[str, object]:
        units = self.problem.units
        return {
            "priors": self.priors,
            "means": self.scatter.means,
            "directions": (self.directions if units is None else units @ self.directions).T,
            "eigenvalues": self.eigenvalues,
            "proportion_of_trace": self.eigenvalues / (self.eigenvalues.sum() or 1),
            "regularised": self.scatter.whitening.regularised,
        }

    def _notes(self) -> tuple[Note, ...]:
        if not len(self.eigenvalues):
            text = N_(
                "The classes have the same mean, so no projection can tell them apart. "
                "Move some points, or raise the polynomial degree."
            )
            bend = Remedy(N_("Use degree 2"), {"model.degree": 2})
            return (Note("same-means", text).with_remedy(bend),)
        if self.scatter.whitening.regularised:
            text = N_(
                "In some direction no class has any spread, so the scatter matrix has no inverse. "
                "It was regularised by adding a tiny spread there. More points would mend it."
            )
        elif self.scatter.whitening.singular:
            text = N_(
                "Some inputs are constant or follow from the others, so the scatter matrix has no "
                "inverse. The directions in which nothing varies were left out."
            )
        else:
            return ()
        return (Note("singular-scatter", text),)

"""Generalised linear models (Zhou, *Machine Learning*, §3.2; McCullagh and Nelder, 1989).

The mean of y is μ = g⁻¹(z), where z = βᵀx̂, β = (w; b), x̂ = (x; 1) and g is the link. The family
gives V(μ), the variance of y round μ, and with it the objective:

    minimise  the deviance D(β), twice the log-likelihood lost against a perfect fit

Each function below gives, for the scores z (m,), every row's share of D, its slope in z, which is
−2(y − μ) / (V g′), and its curvature in z, which on average is 2 / (V g′²).
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.fit import Problem
from mlstudio.core.learning.linear.fit import STALLED, LinearFit, NoiseModel, rank_notes
from mlstudio.core.models.glm.checks import check_link, check_scatter, check_targets
from mlstudio.core.models.least_squares.algorithm import LeastSquaresFit, squared_loss
from mlstudio.core.models.logistic.algorithm import MISTAKE, SLACK, logistic_loss
from mlstudio.core.numerics.families import sigmoid
from mlstudio.core.numerics.likelihood import LikelihoodMaximum, maximise_likelihood
from mlstudio.core.numerics.objective import Losses, Objective, RowLoss

_ZERO_COUNT = 1e-3  # stands for y / μ where y = 0, which would leave that row with no curvature


class Link(NamedTuple):
    g: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # of the inverse, at z


def logit(p: Floats) -> Floats:
    return np.log(p) - np.log1p(-p)


def gaussian_log(z: Floats, y: Floats) -> Losses:
    mean = np.exp(z)
    return (mean - y) ** 2, 2 * (mean - y) * mean, 2 * mean**2


def poisson_deviance(mean: Floats, y: Floats) -> Floats:
    """2(y ln(y / μ) − (y − μ)), in a form that stays exact as μ nears y."""
    ratio = np.where(y > 0, mean / np.where(y > 0, y, 1), 1)
    return 2 * np.where(y > 0, y * (ratio - 1 - np.log(ratio)), mean)


def poisson_log(z: Floats, y: Floats) -> Losses:
    mean = np.exp(z)
    return poisson_deviance(mean, y), 2 * (mean - y), 2 * mean


def poisson_identity(z: Floats, y: Floats) -> Losses:
    """Here the curvature is the true one, 2y / μ². A mean below 0 is infinitely bad."""
    deviance = np.where(z > 0, poisson_deviance(np.abs(z), y), np.inf)
    return deviance, 2 * (1 - y / z), 2 * np.where(y > 0, y / z, _ZERO_COUNT) / z


def binomial_logit(z: Floats, y: Floats) -> Losses:
    """Twice the logistic loss, less the part that even μ = y would leave."""
    loss, slope, curvature = logistic_loss(z, y)
    shares = (y > 0) & (y < 1)
    p = y[shares]
    loss[shares] += p * np.log(p) + (1 - p) * np.log1p(-p)
    return 2 * loss, 2 * slope, 2 * curvature


LINKS = {
    "identity": Link(np.positive, np.positive, np.ones_like),
    "log": Link(np.log, np.exp, np.exp),
    "logit": Link(logit, sigmoid, lambda z: sigmoid(z) * sigmoid(-z)),
}
# Each family's deviance with each link that suits it. The usual link comes first.
DEVIANCES: dict[str, dict[str, RowLoss]] = {
    "gaussian": {"identity": squared_loss, "log": gaussian_log},
    "poisson": {"log": poisson_log, "identity": poisson_identity},
    "binomial": {"logit": binomial_logit},
}


def irls(problem: Problem, family: str, link: str) -> LikelihoodMaximum:
    """Iteratively reweighted least squares, which is Newton's method on D.

    With the rows' curvatures on the diagonal of W, the Hessian is X̂ᵀWX̂. So the step
    β ← β − H⁻¹∇D solves the normal equations, weighted by W, for the working targets
    z − slope / curvature. The next step has new weights.
    """
    y = problem.y
    if (family, link) == ("gaussian", "identity"):  # the weights are all alike: one step will do
        line = LeastSquaresFit(replace(problem, units=None))
        return LikelihoodMaximum(line.beta, line.lowest, line.lowest, "optimum", line.rank)
    deviance = Objective(DEVIANCES[family][link], problem.X, y)
    b = np.array(LINKS[link].g(np.maximum(y, 0).mean()))  # start with every μ at the mean of y
    if family != "binomial":
        return maximise_likelihood(deviance, b)
    # With only 0s and 1s this is logistic regression, whose classes may be separable.
    separable_below = 2 * MISTAKE if np.isin(y, (0, 1)).all() else 0
    return maximise_likelihood(deviance, b, separable_below, 2 * SLACK)


class LinkedFit(LinearFit):
    """It predicts g⁻¹(wᵀx + b)."""

    def __init__(self, problem: Problem, link: str, beta: Floats, objective: float) -> None:
        super().__init__(problem, beta, objective)
        self.link, self.straight = link, link == "identity"

    def scores(self, X: Floats) -> Floats:
        return LINKS[self.link].inverse(self.z(X))


class GlmFit(LinkedFit):
    def __init__(self, problem: Problem, family: str, link: str) -> None:
        found = irls(problem, family, link)
        super().__init__(problem, link, found.beta, found.value)
        self.family, self.converged = family, found.verdict == "optimum"
        self.rank, self.has_minimum = found.rank, link == "identity" or not found.runs_away
        if self.converged:
            self.notes = rank_notes(problem, found.rank, problem.units is not None)
        elif link == "identity":
            self.notes = (_FALLS_TO_ZERO,)
        else:
            self.notes = (_EVER_STEEPER if found.runs_away else STALLED,)

    def noise_model(self) -> NoiseModel:
        from scipy.special import gammaln, xlogy

        y, z, link = self.problem.y, self.z(self.problem.X), LINKS[self.link]
        mean, slope = link.inverse(z), link.slope(z)
        if self.family == "gaussian":
            total, plain = float(np.var(y - y[0]) * len(y)), self.link == "identity"
            noise = NoiseModel(slope**2, self.objective, total, gaussian=True, additive=plain)
            return noise._replace(curve=link.inverse)
        # `perfect` is each row's log-likelihood where μ = y.
        if self.family == "poisson":
            variance, perfect = mean, xlogy(y, y) - y - gammaln(y + 1)
        else:
            variance = slope
            perfect = xlogy(y, y) + xlogy(1 - y, 1 - y) - gammaln(y + 1) - gammaln(2 - y)
        variance, flat = np.maximum(variance, TINY), np.full(len(y), link.g(np.array(y.mean())))
        return NoiseModel(
            information=slope * (slope / variance),
            deviance=self.objective,
            null_deviance=float(DEVIANCES[self.family][self.link](flat, y)[0].sum()),
            log_likelihood=float(perfect.sum() - self.objective / 2),
            curve=link.inverse,
            odds=self.link == "logit",
            notes=check_scatter(self.problem, self.family, (y - mean) ** 2 / variance),
        )

    @cached_property
    def least_squares(self) -> LinearFit:
        """For comparison: least squares on y itself."""
        return LeastSquaresFit(self.problem)

    def log_linear(self) -> LinkedFit:
        """For comparison: least squares on ln y."""
        line = LeastSquaresFit(replace(self.problem, y=np.log(self.problem.y)))
        return LinkedFit(self.problem, "log", line.beta, line.objective)

    def report(self) -> dict[str, object]:
        return {"family": self.family, "link": self.link, "deviance": self.objective}


def fit(problem: Problem, settings: Settings) -> GlmFit:
    family, suitable = settings["family"], list(DEVIANCES[settings["family"]])
    link = suitable[0] if settings["link"] == "auto" else settings["link"]
    check_link(family, link, suitable)
    check_targets(problem, family, link)
    return GlmFit(problem, family, link)


_FALLS_TO_ZERO = Note(
    "not-converged",
    "The best line would fall to 0, and a Poisson mean must stay above it. Try the log link.",
).with_remedy(Remedy(N_("Use a log link"), {"model.link": "log"}))
_EVER_STEEPER = Note(
    "separable",
    "A steeper curve always fits these points better, so no optimum exists. The fit stops at "
    "finite weights. More points, or a lower degree, may settle it.",
)

"""What the fits of the form wᵀx + b have in common."""

from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.i18n import N_
from mlstudio.core.base.notes import Note, Remedy
from mlstudio.core.base.parameters import Settings
from mlstudio.core.learning.fit import Fit, Problem
from mlstudio.core.learning.linear.gradient_descent import DescentState, gradient_descent, safe_rate
from mlstudio.core.numerics.objective import Objective

RIDGE = Remedy(N_("Add a ridge penalty"), {"model.l2": 1.0})
STALLED = Note(
    "not-converged",
    "Newton’s method could get no further, so this may not be the best fit. Try fewer inputs.",
)
# A run that stops further above the minimum than these shares of it, and of the way there, failed.
_NEAR_LOWEST, _NEAR_ENOUGH = 0.25, 0.01


class NoiseModel(NamedTuple):
    """How a fit takes y to scatter round its score z. Its standard errors follow from this."""

    information: Floats  # (m,) how much each row tells of its z: 1 / (V(μ) g′(μ)²) in a GLM
    deviance: float  # for Gaussian noise, the sum of squared residuals
    null_deviance: float  # that of the intercept alone
    log_likelihood: float = np.nan
    gaussian: bool = False  # its variance is not fixed by the mean, and so has to be estimated
    additive: bool = False  # it is added to z, so a new row's y has an interval too
    curve: Callable[[Floats], Floats] = np.positive  # from z to the prediction
    odds: bool = False  # z is a log-odds
    notes: tuple[Note, ...] = ()  # signs that the data scatter in some other way


class LinearFit(Fit):
    """β = (w; b), or one such row for each class."""

    objective: float
    rank: int  # of the inputs
    link = "identity"  # or "log" or "logit": for a regression, what wᵀx + b is of the prediction
    has_minimum = True  # or else the objective falls for ever, and β is only where the fit stopped

    def __init__(self, problem: Problem, beta: Floats, objective: float) -> None:
        self.problem = problem
        self.move_to(beta, objective)

    def move_to(self, beta: Floats, objective: float) -> None:
        self.beta, self.objective = beta, objective
        self.linear = beta[..., :-1], float(beta[-1]) if beta.ndim == 1 else beta[:, -1]

    def z(self, X: Floats) -> Floats:
        return (self.beta[..., :-1] @ X.T + self.beta[..., -1:]).T

    def scores(self, X: Floats) -> Floats:
        return self.z(X)

    def noise_model(self) -> NoiseModel:
        """For a model that declares `inference`. It is asked only of an optimum with no penalty."""
        raise NotImplementedError


class DescentFit(LinearFit):
    """A fit whose objective can also be walked down, a step at a time."""

    loss: Objective  # as a function of β
    best: Floats  # the β at its minimum
    lowest: float  # that minimum, or the bound that it never reaches
    quadratic = False  # so one Newton step is the closed form
    row_curvature: float  # the most that a row's loss can curve, as a function of its score
    steps_taken: int | None = None  # by gradient descent

    def newton_run(self, start: Floats) -> Iterator[DescentState]:
        raise NotImplementedError

    def gradient_run(self, start: Floats, settings: Settings) -> Iterator[DescentState]:
        batch, steps = settings["batch"], settings["steps"]
        rate = settings["rate"] or safe_rate(self.loss, self.row_curvature, batch)
        return gradient_descent(
            self.loss, start, rate, batch, self.lowest, self.problem.seed, steps
        )

    def by_gradient_descent(self, settings: Settings) -> Self:
        """This fit as gradient descent leaves it, starting from β = 0."""
        start = np.zeros_like(self.best)
        last = deque(self.gradient_run(start, settings), maxlen=1).pop()
        fit = self.at(last, self.ending(last))
        fit.steps_taken, fit.converged = last.steps, self.converged and last.trouble is None
        if settings["steps"]:  # stopping short is what was asked for, but going uphill is not
            fit.failed |= last.value > self.loss.value(start)
        elif last.trouble and self.has_minimum:
            whole_way = self.loss.value(start) - self.lowest
            near = _NEAR_LOWEST * self.lowest + _NEAR_ENOUGH * whole_way
            fit.failed |= last.value - self.lowest > near
        return fit

    def ending(self, last: DescentState) -> tuple[Note, ...]:
        """What there is to say when a run stops at `last`."""
        return (last.trouble,) if last.trouble else ()

    def at(self, iterate: DescentState, notes: tuple[Note, ...] = ()) -> Self:
        fit = copy(self)
        fit.move_to(iterate.beta, iterate.value)
        fit.notes = notes
        fit.failed = iterate.trouble is not None and iterate.trouble.code == "diverged"
        return fit


def rank_notes(problem: Problem, rank: int, rescaled: bool = False) -> tuple[Note, ...]:
    """Says so if the inputs do not fix the weights. `rescaled` is how the smallest were chosen."""
    m, d = problem.X.shape
    if rank == d:
        return ()
    if rescaled:
        note = Note(
            "rank-deficient",
            "Many sets of weights fit equally well, as the points fix only {rank} of the "
            "{count}. Shown are the smallest once each feature is rescaled. Try a lower degree.",
            rank=rank + 1,
            count=d + 1,
        )
    elif m <= d:
        note = Note(
            "rank-deficient",
            "There are fewer points ({rows}) than weights ({count}), so many fits are equally "
            "good. The one with the smallest weights is shown. Add points to settle it.",
            rows=m,
            count=d + 1,
        )
    else:
        note = Note(
            "rank-deficient",
            "Some inputs are constant or follow from others (rank {rank} of {count}), so many "
            "sets of weights fit equally well. The smallest is shown.",
            rank=rank + 1,
            count=d + 1,
        )
    return (note.with_remedy(RIDGE),)

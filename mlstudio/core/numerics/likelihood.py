"""Maximum likelihood by Newton's method, with a verdict on whether there is a maximum at all.

There is none if some direction of β improves some rows and harms no other, as when the classes
are separable (Albert and Anderson, 1984). Newton's method shows which case it is in. If one of
its steps moves every score by less than 1, the equation H·step = −∇ gives each row a positive
weight at which all their gradients cancel, so no such direction exists. If instead the objective
stops falling while scores still move, the weights are running off to infinity.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.basis import Basis, intercept_only
from mlstudio.core.numerics.newton import NewtonStep, is_curved, newton
from mlstudio.core.numerics.objective import Objective, Taylor
from mlstudio.core.numerics.quasi_newton import SETTLED, quasi_newton

Verdict = Literal["optimum", "separable", "unbounded", "stalled"]
CLOSE = 1e-10  # a decrement below this share of the objective leaves one last step to take
_IDLE = 1e-3  # a decrement this far below what would matter shows that a run is over
_AS_GOOD_AS_ZERO = 1e-12  # an objective, as a share of its first value
_SCORE_DRIFT = 1e-4  # rounding alone can move a far row's score by this share of it
_SINGULAR = 1e-14  # for each parameter: the curvature that rounding alone can give a Hessian


@dataclass(frozen=True, eq=False)
class LikelihoodMaximum:
    beta: Floats
    value: float  # of the objective at β
    lowest: float  # its minimum, or the bound that it never reaches
    verdict: Verdict
    rank: int  # of the inputs
    quasi: bool = False  # it was the quasi-Newton method that got there

    @property
    def runs_away(self) -> bool:
        return self.verdict in ("separable", "unbounded")


def maximise_likelihood(
    objective: Objective, b: Floats, separable_below: float = 0.0, slack: float = 0.0
) -> LikelihoodMaximum:
    """Minimise from w = 0 and this b. A value under `separable_below` leaves no row misclassified.

    Where no weights are best, a `slack` asks for small ones that come so near the lowest value.
    """
    found = _minimise(objective, b, separable_below)
    if not (slack and found.runs_away):
        return found
    beta = _small_weights(objective, b, found, slack)
    return replace(found, beta=beta, value=objective.value(beta))


def _minimise(objective: Objective, b: Floats, separable_below: float) -> LikelihoodMaximum:
    if objective.X.shape[1] < 8:  # sums run several times faster down long columns
        objective = replace(objective, X=np.asfortranarray(objective.X))
    reached = quasi_newton(objective, intercept_only(b, objective.X.shape[1]), separable_below)
    if isinstance(reached, NewtonStep):
        return replace(_finish(reached), quasi=True)
    basis = Basis.of(objective, b)
    start = basis.start
    if reached and basis.T is None:
        near = objective.at(reached.beta)
        start = near if near.value < start.value / 100 else start
    found = _descend(basis.objective, start, separable_below)
    return replace(found, beta=basis.outward(found.beta), rank=basis.rank)


def _descend(objective: Objective, start: Taylor, separable_below: float) -> LikelihoodMaximum:
    verdict: Verdict = "stalled"
    idle_steps, inputs = 0, objective.X.shape[1]
    for step in newton(objective, start):
        here = step.start
        if objective.penalty is None and here.value < separable_below:
            return LikelihoodMaximum(here.beta, here.value, 0.0, "separable", inputs)
        close = CLOSE * (here.value + _AS_GOOD_AS_ZERO * start.value)
        if step.decrement <= close:
            if objective.penalty is not None or _has_optimum(objective, step):
                return _finish(step)
            verdict = "unbounded"
            if step.decrement <= _IDLE * close:
                idle_steps += 1
            if idle_steps == 3:
                break
    else:  # Where the lowest value is 0, rounding can end the run first.
        if step.decrement <= CLOSE * start.value and objective.penalty is None:
            verdict = "optimum" if _has_optimum(objective, step) else "unbounded"
    return LikelihoodMaximum(here.beta, here.value, here.value, verdict, inputs)


def _has_optimum(objective: Objective, step: NewtonStep) -> bool:
    here, direction = step.start, step.direction
    moved = np.abs(objective.scores(direction)) - _SCORE_DRIFT * np.abs(objective.scores(here.beta))
    return bool(moved.max() < SETTLED) and is_curved(here.hessian, _SINGULAR * direction.size)


def _finish(step: NewtonStep) -> LikelihoodMaximum:
    """So near the optimum the parabola is exact, and the last step needs no look at the data."""
    beta, value = step.start.beta + step.direction, max(step.start.value - step.decrement / 2, 0)
    return LikelihoodMaximum(beta, value, value, "optimum", beta.shape[-1] - 1)


def _small_weights(
    objective: Objective, b: Floats, runaway: LikelihoodMaximum, slack: float
) -> Floats:
    """A fading penalty on standardised weights finds them, and leads to the widest margin."""
    spread = np.ptp(objective.X, axis=0) / 4
    basis = Basis.of(replace(objective, penalty=np.diag(spread * slack**0.5 / 2)), b)
    penalised, here = basis.objective, basis.start
    if basis.T is None and runaway.verdict == "separable":
        here = min(here, penalised.at(runaway.beta), key=lambda start: start.value)
    for _round in range(25):
        settled = (step.start for step in newton(penalised, here) if step.decrement < _IDLE * slack)
        best = next(settled, None)
        if best is None or penalised.penalty is None:
            break
        excess = best.value - penalised.penalty_at(best.beta) - runaway.lowest
        if excess < slack:
            return basis.outward(best.beta, shortest=False)
        penalised = replace(penalised, penalty=penalised.penalty * (0.5 * slack / excess) ** 0.5)
        here = penalised.at(best.beta)
    return runaway.beta

"""Maximum likelihood by Newton's method, with a verdict on whether there is a maximum at all.

There is none if some direction of β improves some rows and harms no other, as when the classes
are separable (Albert and Anderson, 1984). Newton's method shows which case it is in. If one of
its steps moves every score by less than 1, the equation H·step = −∇ gives each row a positive
weight at which all their pulls cancel, so no such direction exists. If instead the objective
stops falling while scores still move, the weights are running off to infinity.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.basis import Basis, flat
from mlstudio.core.numerics.newton import Move, is_curved, newton
from mlstudio.core.numerics.objective import Objective, Place
from mlstudio.core.numerics.quasi_newton import quasi_newton

Verdict = Literal["optimum", "separable", "unbounded", "stalled"]
CLOSE = 1e-10  # a decrement below this share of the objective leaves one last step to take


@dataclass(frozen=True, eq=False)
class LikelihoodMaximum:
    beta: Floats
    value: float
    verdict: Verdict
    rank: int  # of the inputs
    solver: str = "newton"  # or "quasi_newton": the one that got there


def estimate(objective: Objective, level: Floats, perfect: float = 0.0) -> LikelihoodMaximum:
    """Minimise from the score `level`. Below the value `perfect`, no row can be misclassified."""
    if objective.X.shape[1] < 8:  # sums run several times faster down long columns
        objective = replace(objective, X=np.asfortranarray(objective.X))
    reached = quasi_newton(objective, flat(level, objective.X.shape[1]), perfect)
    if isinstance(reached, Move):
        return replace(_finish(reached), solver="quasi_newton")
    basis = Basis.of(objective, level)
    start = basis.start
    if (
        reached
        and basis.T is None
        and (near := objective.at(reached.beta)).value < start.value / 100
    ):
        start = near
    found = _descend(basis.objective, start, perfect)
    return replace(found, beta=basis.outward(found.beta), rank=basis.rank)


def _descend(objective: Objective, start: Place, perfect: float) -> LikelihoodMaximum:
    verdict: Verdict = "stalled"
    idle = 0
    for move in newton(objective, start):
        place, size = move.place, move.place.value + 1e-12 * start.value
        if objective.penalty is None and place.value < perfect:
            verdict = "separable"
            break
        if move.decrement <= CLOSE * size:
            if objective.penalty is not None or _has_optimum(objective, move):
                return _finish(move)
            verdict, idle = "unbounded", idle + (move.decrement <= 1e-3 * CLOSE * size)
            if idle == 3:
                break
    else:  # Where the lowest value is 0, rounding can end the run first.
        if move.decrement <= CLOSE * start.value and objective.penalty is None:
            verdict = "optimum" if _has_optimum(objective, move) else "unbounded"
    return LikelihoodMaximum(place.beta, place.value, verdict, objective.X.shape[1])


def _has_optimum(objective: Objective, move: Move) -> bool:
    scores = np.abs(objective.scores(move.place.beta))
    moved = np.abs(objective.scores(move.step)) - 1e-4 * scores
    return bool(moved.max() < 0.1) and is_curved(move.place.hessian, 1e-14 * move.step.size)


def _finish(move: Move) -> LikelihoodMaximum:
    """So near the optimum the parabola is exact, and the last step needs no look at the data."""
    beta, value = move.place.beta + move.step, max(move.place.value - move.decrement / 2, 0)
    return LikelihoodMaximum(beta, value, "optimum", beta.shape[-1] - 1)


def moderate(
    objective: Objective, level: Floats, runaway: LikelihoodMaximum, slack: float
) -> Floats:
    """Finite weights to show where none are best: small ones within `slack` of the lowest loss.

    A fading penalty on standardised weights finds them, and leads to the widest margin.
    """
    lowest = 0 if runaway.verdict == "separable" else runaway.value
    spread = np.ptp(objective.X, axis=0) / 4
    basis = Basis.of(replace(objective, penalty=np.diag(spread * slack**0.5 / 2)), level)
    gentle, place = basis.objective, basis.start
    if basis.T is None and runaway.verdict == "separable":
        place = min(place, gentle.at(runaway.beta), key=lambda start: start.value)
    for _round in range(25):
        settled = (move for move in newton(gentle, place) if move.decrement < 1e-3 * slack)
        if (move := next(settled, None)) is None or gentle.penalty is None:
            break
        excess = move.place.value - gentle.penalty_at(move.place.beta) - lowest
        if excess < slack:
            return basis.outward(move.place.beta, shortest=False)
        gentle = replace(gentle, penalty=gentle.penalty * (0.5 * slack / excess) ** 0.5)
        place = gentle.at(move.place.beta)
    return runaway.beta

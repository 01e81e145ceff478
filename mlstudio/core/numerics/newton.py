"""Newton's method with its safeguards: a line search, and a solve that no units can upset.

    β ← β − t H⁻¹∇, with t = 1 unless so long a step would fail to go down

Boyd and Vandenberghe, *Convex Optimization*, §9.5.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import TINY, Floats
from mlstudio.core.numerics.objective import Objective, Taylor

MAX_STEPS = 150
_ARMIJO = 1e-4  # a step must bring this share of the fall that the slope promises
_ROUNDING = 4e-16  # of an objective's value, as a share of it
_UNSEEN = 1e-3  # a fall this far below that rounding cannot be worth a step
_SHORT, _SHORTEST = 1e-3, 1e-30  # step sizes at which the search hurries, and gives up
_FLATTEST = 1e-40  # no diagonal entry is taken for less than this share of the largest
_DAMPING = 1e-15  # for each parameter: more than rounding can take from the diagonal


@dataclass(frozen=True, eq=False)
class NewtonStep:
    start: Taylor
    direction: Floats  # −H⁻¹∇

    @property
    def decrement(self) -> float:
        """Twice the fall that the parabola promises. Near the optimum it tells how near."""
        return -float(np.vdot(self.direction, self.start.gradient))


def newton(objective: Objective, here: Taylor) -> Iterator[NewtonStep]:
    """Steps from `here`, for as long as they go down. The caller stops when it is content."""
    for _count in range(MAX_STEPS):
        step = NewtonStep(here, -solve(here.hessian, here.gradient))
        yield step
        here, t = line_search(objective, step)
        if not t:
            return


def line_search(
    objective: Objective, step: NewtonStep, curved: bool = True
) -> tuple[Taylor, float]:
    """Halve t until the objective falls, and give where that leads. t = 0 if it will not fall."""
    here, t = step.start, 1.0
    rounding = _ROUNDING * abs(here.value)
    while _UNSEEN * rounding < t * step.decrement < np.inf and t > _SHORTEST:
        there = objective.at(here.beta + t * step.direction, curved)
        if there.value < here.value - _ARMIJO * t * step.decrement + rounding:
            return there, t
        t /= 2 if t > _SHORT else 16
    return here, 0.0


def balanced(hessian: Floats) -> tuple[Floats, Floats]:
    """The Hessian in the units that make its diagonal 1, and those units."""
    scale = 1 / np.sqrt(np.maximum(hessian.diagonal(), _FLATTEST * hessian.max()) + TINY)
    return scale * hessian * scale[:, None], scale


def solve(hessian: Floats, gradient: Floats) -> Floats:
    """H⁻¹∇, without forming an inverse."""
    H, scale = balanced(hessian)
    np.fill_diagonal(H, 1 + _DAMPING * len(H))
    return (scale * np.linalg.solve(H, scale * gradient.ravel())).reshape(gradient.shape)


def is_curved(hessian: Floats, least: float) -> bool:
    """Whether the balanced Hessian curves up by more than `least` in every direction."""
    H = balanced(hessian)[0]
    try:
        return bool(np.isfinite(np.linalg.cholesky(H - least * np.eye(len(H)))).all())
    except np.linalg.LinAlgError:
        return False

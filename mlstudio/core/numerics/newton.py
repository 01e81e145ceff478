"""Newton's method: go to the bottom of the parabola that matches the objective where we stand.

    β ← β − t H⁻¹∇, with t = 1 unless so long a step would fail to go down

Zhou, *Machine Learning*, equation 3.29; Boyd and Vandenberghe, *Convex Optimization*, §9.5.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.objective import Objective, Place

MAX_STEPS = 150


@dataclass(frozen=True, eq=False)
class Move:
    """Where the method stands, and where it means to go."""

    place: Place
    length: float  # the t of the step that led here
    step: Floats  # −H⁻¹∇

    @property
    def decrement(self) -> float:
        """Twice the fall that the parabola promises. Near the optimum it tells how near."""
        return -float(np.vdot(self.step, self.place.gradient))


def newton(objective: Objective, place: Place) -> Iterator[Move]:
    """Moves from `place`, for as long as they go down. The caller stops when it is content."""
    length = 0.0
    for _step in range(MAX_STEPS):
        move = Move(place, length, -solve(place.hessian, place.gradient))
        yield move
        place, length = line_search(objective, move)
        if not length:
            return


def line_search(objective: Objective, move: Move, curved: bool = True) -> tuple[Place, float]:
    """Halve the step until the objective falls. A length of 0 means that it will not."""
    here, length = move.place, 1.0
    rounding = 4e-16 * abs(here.value)
    while np.inf > length * move.decrement > 1e-3 * rounding and length > 1e-30:
        there = objective.at(here.beta + length * move.step, curved)
        if there.value < here.value - 1e-4 * length * move.decrement + rounding:
            return there, length
        length /= 2 if length > 1e-3 else 16
    return here, 0.0


def balanced(hessian: Floats) -> tuple[Floats, Floats]:
    """The Hessian in the units that make its diagonal 1, and those units."""
    scale = 1 / np.sqrt(np.maximum(hessian.diagonal(), 1e-40 * hessian.max()) + 1e-300)
    return scale * hessian * scale[:, None], scale


def solve(hessian: Floats, gradient: Floats) -> Floats:
    """H⁻¹∇, without forming an inverse."""
    H, scale = balanced(hessian)
    H.flat[:: len(H) + 1] = 1 + 1e-15 * len(H)  # more than rounding can take away, so not singular
    return (scale * np.linalg.solve(H, scale * gradient.ravel())).reshape(gradient.shape)


def is_curved(hessian: Floats, least: float) -> bool:
    """Whether the balanced Hessian curves up by more than `least` in every direction."""
    H = balanced(hessian)[0]
    try:
        return bool(np.isfinite(np.linalg.cholesky(H - least * np.eye(len(H)))).all())
    except np.linalg.LinAlgError:
        return False

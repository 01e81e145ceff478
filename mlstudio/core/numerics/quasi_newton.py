"""Newton's optimum, sooner, for many rows or inputs.

The Hessian is the dear part of a step, and it only steers: the gradient alone decides where the
run ends. So take it from a few rows, and correct it by how the gradient changes (BFGS; Nocedal and
Wright, *Numerical Optimization*, §6.1).
"""

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.basis import WELL_CONDITIONED
from mlstudio.core.numerics.newton import NewtonStep, balanced, is_curved, line_search, solve
from mlstudio.core.numerics.objective import Objective, Taylor

SETTLED = 0.1  # a step that moves no score by this much proves an optimum: see likelihood.py
_MAX_STEPS = 25
_WORTHWHILE = 20_000  # with less arithmetic in a step than this, Newton's method is as quick
_ROUGH, _FINE = 3e-3, 2e-11  # the decrements, as shares of the objective, that end the two runs
_SAMPLE_CURVES = 1e-9  # the least curvature of a sample's Hessian that is taken for real


def quasi_newton(
    objective: Objective, beta: Floats, separable_below: float
) -> NewtonStep | Taylor | None:
    """The last step to the optimum. Failing that, Newton's method itself has to take over.

    It is then given a good start, if some rows turned out to be separable.
    """
    m, size = len(objective.y), beta.size
    if m * (size + 10) < _WORTHWHILE or m < 6 * size:
        return None
    few = _sample(objective, max(m // 64, 6 * size, 400))
    many = _sample(objective, max(m // 10, 80 * size))
    rough, start = many if m > 3 * len(many.y) else objective, few.at(beta)
    here = start if rough is few else rough.at(beta, curved=False)
    near = _bfgs(rough, here, start.hessian, _ROUGH, separable_below)
    if not isinstance(near, NewtonStep):
        return near
    there = many.at(near.start.beta + near.direction)
    here = there if many is objective else objective.at(there.beta, curved=False)
    last = _bfgs(objective, here, there.hessian, _FINE, separable_below)
    if not isinstance(last, NewtonStep) or objective.penalty is not None:
        return last
    # If a few rows can cancel what is left of the gradient, there is an optimum.
    for rows in (few, many):
        hessian = rows.at(last.start.beta).hessian * len(rows.y) / m
        moved = np.abs(rows.scores(solve(hessian, last.start.gradient))).max()
        if moved < SETTLED and is_curved(hessian, _SAMPLE_CURVES):
            return last
    return None


def _sample(objective: Objective, count: int) -> Objective:
    """Rows that are evenly spread, but by the golden ratio, whose period no order can share."""
    m, turns = len(objective.y), np.arange(count)
    if 3 * count > 2 * m:
        return objective
    return objective.sampled(((turns + turns * 0.6180339887 % 1) * (m / count)).astype(int))


def _bfgs(
    objective: Objective, here: Taylor, hessian: Floats, tolerance: float, separable_below: float
) -> NewtonStep | Taylor | None:
    if not is_curved(hessian, WELL_CONDITIONED):
        return None
    H, scale = balanced(hessian)
    first = inverse = scale * np.linalg.inv(H) * scale[:, None]  # harmless, as it only steers
    for _count in range(_MAX_STEPS):
        gradient = here.gradient.ravel()
        step = NewtonStep(here, -(inverse @ gradient).reshape(here.beta.shape))
        close = tolerance * here.value
        if step.decrement <= close and gradient @ first @ gradient <= close:
            return step
        here, t = line_search(objective, step, curved=False)
        if objective.penalty is None and here.value < separable_below:
            return here
        s, y = t * step.direction.ravel(), here.gradient.ravel() - gradient  # the book's symbols
        curvature, Hy = s @ y, inverse @ y
        if not curvature > 0:
            return None
        update = s[:, None] * (((0.5 + y @ Hy / (2 * curvature)) * s - Hy) / curvature)
        inverse = inverse + update + update.T
    return None

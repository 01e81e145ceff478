"""Newton's optimum, sooner, for many rows or inputs.

The Hessian is the dear part of a step, and it only steers: the gradient alone decides where the
run ends. So take it from a few rows, and correct it by how the gradient turns (BFGS; Nocedal and
Wright, *Numerical Optimization*, §6.1).
"""

import numpy as np

from mlstudio.core.arrays import Floats
from mlstudio.core.models.solvers.basis import CLEAR
from mlstudio.core.models.solvers.newton import Move, balanced, is_curved, line_search, solve
from mlstudio.core.models.solvers.objective import Objective, Place

_MAX_STEPS = 25


def quasi_newton(objective: Objective, beta: Floats, perfect: float) -> Move | None:
    """The last move to the optimum, or None if this problem needs Newton's method itself."""
    m, size = len(objective.y), beta.size
    if m * (size + 10) < 20_000 or m < 6 * size:
        return None
    few = _some(objective, max(m // 24, 6 * size, 400))
    rough = few if len(few.y) >= 16 * size and m > 6 * len(few.y) else objective
    near = _run(rough, rough.at(beta, curved=False), few.at(beta).hessian, 3e-3, perfect)
    if near is None:
        return None
    beta, many = near.place.beta + near.step, _some(objective, max(m // 8, 60 * size))
    there = many.at(beta)
    here = there if many is objective else objective.at(beta, curved=False)
    move = _run(objective, here, there.hessian, 1e-11, perfect)
    if move is None or objective.penalty is not None:
        return move
    # If a few rows can cancel what is left of the gradient, there is an optimum: see likelihood.py.
    hessian = few.at(move.place.beta).hessian * len(few.y) / m
    moved = np.abs(few.scores(solve(hessian, move.place.gradient))).max()
    return move if moved < 0.1 and is_curved(hessian, 1e-9) else None


def _some(objective: Objective, count: int) -> Objective:
    """Rows that are evenly spread, but with no period that their order could share."""
    m, turns = len(objective.y), np.arange(count)
    if 3 * count > 2 * m:
        return objective
    return objective.sampled(((turns + turns * 0.6180339887 % 1) * (m / count)).astype(int))


def _run(
    objective: Objective, here: Place, hessian: Floats, tolerance: float, perfect: float
) -> Move | None:
    if not is_curved(hessian, CLEAR):
        return None
    H, scale = balanced(hessian)
    first = inverse = scale * np.linalg.inv(H) * scale[:, None]  # harmless, as it only steers
    for _step in range(_MAX_STEPS):
        gradient = here.gradient.ravel()
        move = Move(here, 1.0, -(inverse @ gradient).reshape(here.beta.shape))
        if max(move.decrement, gradient @ first @ gradient) <= tolerance * here.value:
            return move
        here, length = line_search(objective, move, curved=False)
        step, turn = length * move.step.ravel(), here.gradient.ravel() - gradient
        if not (bend := step @ turn) > 0 or (objective.penalty is None and here.value < perfect):
            return None
        guess = inverse @ turn
        change = step[:, None] * ((0.5 + turn @ guess / (2 * bend)) * step - guess) / bend
        inverse = inverse + change + change.T
    return None

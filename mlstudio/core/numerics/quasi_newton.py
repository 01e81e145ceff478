"""Newton's optimum, sooner, for many rows or inputs.

The Hessian is the dear part of a step, and it only steers: the gradient alone decides where the
run ends. So take it from a few rows, and correct it by how the gradient turns (BFGS; Nocedal and
Wright, *Numerical Optimization*, §6.1).
"""

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.numerics.basis import CLEAR
from mlstudio.core.numerics.newton import Move, balanced, is_curved, line_search, solve
from mlstudio.core.numerics.objective import Objective, Place

_MAX_STEPS = 25


def quasi_newton(objective: Objective, beta: Floats, perfect: float) -> Move | Place | None:
    """The last move to the optimum. Failing that, Newton's method itself has to take over.

    It is then given a good start, if some rows turned out to be separable.
    """
    m, size = len(objective.y), beta.size
    if m * (size + 10) < 20_000 or m < 6 * size:
        return None
    few = _some(objective, max(m // 64, 6 * size, 400))
    many = _some(objective, max(m // 10, 80 * size))
    rough, start = many if m > 3 * len(many.y) else objective, few.at(beta)
    near = _run(
        rough, start if rough is few else rough.at(beta, False), start.hessian, 3e-3, perfect
    )
    if not isinstance(near, Move):
        return near
    there = many.at(near.place.beta + near.step)
    here = there if many is objective else objective.at(there.beta, curved=False)
    move = _run(objective, here, there.hessian, 2e-11, perfect)
    if not isinstance(move, Move) or objective.penalty is not None:
        return move
    # If a few rows can cancel what is left of the gradient, there is an optimum: see likelihood.py.
    for rows in (few, many):
        hessian = rows.at(move.place.beta).hessian * len(rows.y) / m
        moved = np.abs(rows.scores(solve(hessian, move.place.gradient))).max()
        if moved < 0.1 and is_curved(hessian, 1e-9):
            return move
    return None


def _some(objective: Objective, count: int) -> Objective:
    """Rows that are evenly spread, but with no period that their order could share."""
    m, turns = len(objective.y), np.arange(count)
    if 3 * count > 2 * m:
        return objective
    return objective.sampled(((turns + turns * 0.6180339887 % 1) * (m / count)).astype(int))


def _run(
    objective: Objective, here: Place, hessian: Floats, tolerance: float, perfect: float
) -> Move | Place | None:
    if not is_curved(hessian, CLEAR):
        return None
    H, scale = balanced(hessian)
    first = inverse = scale * np.linalg.inv(H) * scale[:, None]  # harmless, as it only steers
    for _step in range(_MAX_STEPS):
        gradient = here.gradient.ravel()
        move = Move(here, 1.0, -(inverse @ gradient).reshape(here.beta.shape))
        close = tolerance * here.value
        if move.decrement <= close and gradient @ first @ gradient <= close:
            return move
        here, length = line_search(objective, move, curved=False)
        if objective.penalty is None and here.value < perfect:
            return here
        step, turn = length * move.step.ravel(), here.gradient.ravel() - gradient
        if not (bend := step @ turn) > 0:
            return None
        guess = inverse @ turn
        change = step[:, None] * (((0.5 + turn @ guess / (2 * bend)) * step - guess) / bend)
        inverse = inverse + change + change.T
    return None

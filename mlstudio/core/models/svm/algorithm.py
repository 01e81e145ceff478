"""Sequential minimal optimisation (Platt, 1998; Zhou, §6.2).

    maximise Σᵢ αᵢ − ½ ΣᵢΣⱼ αᵢαⱼyᵢyⱼκ(xᵢ, xⱼ)   subject to   Σᵢ αᵢyᵢ = 0,   0 ≤ αᵢ ≤ Cᵢ

The equality lets no multiplier move alone, so each step moves two. Along their line the objective
is a parabola: go to its top, or as far as the box allows.
The pair is chosen as in Fan, Chen and Lin, "Working set selection…" (2005).
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.numerics.kernels import Kernel
from mlstudio.core.numerics.svm.solution import Solution, solution_of

TOLERANCE = 1e-8


class Move(NamedTuple):
    """αᵢ changed by yᵢt, and αⱼ by −yⱼt."""

    i: int
    j: int
    before: tuple[float, float]
    violation: float  # Eⱼ − Eᵢ, where E = f(x) − y
    eta: float  # κᵢᵢ + κⱼⱼ − 2κᵢⱼ, the curvature along the line
    t: float
    clipped: bool


class State(NamedTuple):
    alpha: Floats
    projections: Floats  # wᵀφ(xᵢ), which is f(xᵢ) − b
    move: Move | None  # that led here
    last: bool


def step_limit(rows: int) -> int:
    return max(1_000, min(50_000, 300_000_000 // rows))


def states(kernel: Kernel, X: Floats, y: Floats, C: Floats) -> Iterator[State]:
    """From α = 0 until the KKT conditions hold, or the steps run out."""
    alpha, projections, move = np.zeros(len(y)), np.zeros(len(y)), None
    X = X - _origin(kernel, X)
    diagonal = kernel.diagonal(X)
    top, bottom = np.where(y > 0, C, 0), np.where(y > 0, 0, C)  # the α that make αy most and least

    @lru_cache(maxsize=1 + 2_000_000 // len(y))
    def column(i: int) -> Floats:
        return kernel(X, X[[i]])[:, 0]

    for steps_left in reversed(range(1 + step_limit(len(y)))):
        checkpoint()
        # At the optimum, no row whose αy can rise has a lower error than one whose αy can fall.
        errors = projections - y  # b is left out, since only differences matter
        i = int(np.where(alpha != top, errors, np.inf).argmin())
        violations = np.where(alpha != bottom, errors - errors[i], 0).clip(0)
        last = not (violations.max() > TOLERANCE and steps_left)
        yield State(alpha, projections, move, last)
        if last:
            return
        # The partner is the row that promises the largest gain.
        etas = np.maximum(diagonal[i] + diagonal - 2 * column(i), 1e-15 * diagonal[i] + 1e-200)
        j = int((violations**2 / etas).argmax())
        room_i, room_j = abs(top[i] - alpha[i]), abs(bottom[j] - alpha[j])
        best = violations[j] / etas[j]
        t = min(best, room_i, room_j)
        move = Move(i, j, (alpha[i], alpha[j]), violations[j], etas[j], t, t < best)
        alpha = alpha.copy()
        alpha[i] = top[i] if t >= room_i * (1 - 1e-12) else alpha[i] + y[i] * t
        alpha[j] = bottom[j] if t >= room_j * (1 - 1e-12) else alpha[j] - y[j] * t
        projections = projections + t * (column(i) - column(j))


def solution(state: State, kernel: Kernel, X: Floats, y: Floats, C: Floats) -> Solution:
    found = solution_of(state.alpha, state.projections, y, C, 2 * TOLERANCE)
    if not kernel.linear:
        return found
    origin = _origin(kernel, X)
    w = state.alpha * y @ (X - origin)
    return replace(found, w=w, b=float(found.b - w @ origin))


def _origin(kernel: Kernel, X: Floats) -> Floats:
    """Moving the origin to the data saves digits, and with the linear kernel changes only b."""
    return X[0] * kernel.linear

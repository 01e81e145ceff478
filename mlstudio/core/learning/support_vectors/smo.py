"""Sequential minimal optimisation (Platt, 1998; Zhou, *Machine Learning*, §6.2).

Each constraint yᵢf(xᵢ) ≥ rᵢ − ξᵢ has a multiplier αᵢ. A classifier has labels y = ±1 and r = 1;
`Constraints` says what they are for a regression. The dual problem gives w = Σᵢ αᵢyᵢφ(xᵢ):

    maximise Σᵢ αᵢrᵢ − ½ ΣᵢΣⱼ αᵢαⱼyᵢyⱼκ(xᵢ, xⱼ)   subject to   Σᵢ αᵢyᵢ = 0,   0 ≤ αᵢ ≤ Cᵢ

The equality lets no multiplier move alone, so SMO moves two at a time. They are chosen as in Fan,
Chen and Lin, "Working set selection…" (2005).
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlstudio.core.base.arrays import Floats, Mask
from mlstudio.core.base.cancel import checkpoint
from mlstudio.core.numerics.kernels import Kernel
from mlstudio.core.numerics.svm.constraints import Constraints
from mlstudio.core.numerics.svm.solution import NEARLY_ALL, Solution, solution_of

CACHED_CELLS = 2_000_000  # of the kernel matrix, since the same rows are chosen again and again
KKT_TOLERANCE = 1e-8  # errors that are this close count as equal
ETA_ROUNDING, LEAST_ETA = 1e-15, 1e-200  # η's floor, as a share of κᵢᵢ and outright: it divides


class PairUpdate(NamedTuple):
    """αᵢ changed by yᵢt, and αⱼ by −yⱼt."""

    i: int
    j: int
    before: tuple[float, float]  # αᵢ and αⱼ
    violation: float  # Eⱼ − Eᵢ, where E = f(x) − yr
    eta: float  # κᵢᵢ + κⱼⱼ − 2κᵢⱼ, the dual's curvature along their line
    t: float

    @property
    def clipped(self) -> bool:
        return self.t < self.violation / self.eta


class SmoState(NamedTuple):
    alpha: Floats  # (m,)
    projections: Floats  # (m,) wᵀφ(xᵢ), which is f(xᵢ) − b
    steps: int
    update: PairUpdate | None  # that led here
    last: bool


def smo(kernel: Kernel, X: Floats, constraints: Constraints) -> Iterator[SmoState]:
    """From α = 0 until the KKT conditions hold, or the steps run out."""
    X, y, C, goals = X[constraints.rows], constraints.y, constraints.C, constraints.goals
    if kernel.linear:
        X = X - X[0]  # an origin among the data saves digits, and changes only b
    alpha, projections, update = np.zeros(len(y)), np.zeros(len(y)), None
    top, bottom = np.where(y > 0, C, 0), np.where(y > 0, 0, C)  # the α that make αy most and least
    diagonal, limit = kernel.diagonal(X), step_limit(len(y))

    @lru_cache(maxsize=1 + CACHED_CELLS // len(y))
    def column(i: int) -> Floats:
        return kernel(X, X[[i]])[:, 0]

    for steps in range(limit + 1):
        checkpoint()
        errors = projections - goals  # b is left out, since only their differences matter
        i, violations = choose_first(errors, can_rise=alpha != top, can_fall=alpha != bottom)
        last = steps == limit or not violations.max() > KKT_TOLERANCE * constraints.unit
        yield SmoState(alpha, projections, steps, update, last)
        if last:
            return
        j, eta = choose_second(i, violations, diagonal, column(i))
        # Along the pair's line the dual is a parabola. Go to its top, or as far as the box allows.
        t = min(violations[j] / eta, abs(top[i] - alpha[i]), abs(bottom[j] - alpha[j]))
        update = PairUpdate(i, j, (alpha[i], alpha[j]), violations[j], eta, t)
        alpha = alpha.copy()
        alpha[i], alpha[j] = moved(alpha[i], top[i], t), moved(alpha[j], bottom[j], t)
        projections = projections + t * (column(i) - column(j))


def choose_first(errors: Floats, can_rise: Mask, can_fall: Mask) -> tuple[int, Floats]:
    """Row i, and by how much each row would break the KKT conditions as its partner.

    At the optimum, no row whose αy can rise has a lower error than one whose αy can fall.
    """
    i = int(np.where(can_rise, errors, np.inf).argmin())
    return i, np.maximum(np.where(can_fall, errors - errors[i], 0), 0)


def choose_second(
    i: int, violations: Floats, diagonal: Floats, column: Floats
) -> tuple[int, float]:
    """The partner j that promises the dual the largest gain, violation² / 2η, and its η."""
    etas = np.maximum(diagonal[i] + diagonal - 2 * column, ETA_ROUNDING * diagonal[i] + LEAST_ETA)
    j = int((violations**2 / etas).argmax())
    return j, etas[j]


def moved(alpha: float, wall: float, t: float) -> float:
    """α after a step of t towards a wall of the box. If it gets there, it lands on it exactly."""
    if t >= NEARLY_ALL * abs(wall - alpha):
        return wall
    return alpha + t if wall > alpha else alpha - t


def step_limit(rows: int) -> int:
    """Each step reads every row, so a large table gets fewer."""
    return max(1_000, min(50_000, 300_000_000 // rows))


def solution_at(state: SmoState, kernel: Kernel, X: Floats, constraints: Constraints) -> Solution:
    """f as it stands at one moment of SMO."""
    tolerance = 2 * KKT_TOLERANCE * constraints.unit
    solution = solution_of(state.alpha, state.projections, constraints, tolerance)
    if not kernel.linear:
        return solution
    w = state.alpha * constraints.y @ (X - X[0])[constraints.rows]
    return replace(solution, w=w, b=float(solution.b - w @ X[0]))
